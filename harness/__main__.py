"""The `harness` command."""

from scorer.exits import run


def _start() -> None:
    from .cli import app

    app(prog_name="harness")


def main() -> None:
    run(_start)


if __name__ == "__main__":
    main()
