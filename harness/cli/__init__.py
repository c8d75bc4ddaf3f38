"""The command line.

Only the module of the command that runs is imported. That spares `score` the pipeline, which would
add a third to its start-up.
"""

from importlib import import_module
from typing import Annotated

import typer

from scorer import __version__

from .command import NoRepeatsCommand, with_exit_status

# Each command's module and function, in the order in which the help lists them.
_COMMANDS = {
    "score": "scoring.score",
    "compare": "comparing.compare",
    "errors": "analysing.errors",
    "mentions": "analysing.mentions",
    "ablate": "analysing.ablate",
    "probe": "probing.probe",
    "report": "comparing.report",
    "check": "checking.check",
    "resolve": "resolving.resolve",
    "explain": "resolving.explain",
    "parse": "resolving.parse",
    "train": "training.train",
    "export": "exporting.export",
    "validate": "validating.validate",
    "convert": "converting.convert",
    "stats": "converting.stats",
    "agree": "annotating.agree",
    "diff": "annotating.diff",
    "list": "listing.list_all",
}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"coref-harness {__version__}")
        raise typer.Exit


def _harness(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Score, compare and explain coreference resolvers.

    \b
    Example:
      harness compare sieve recency
    """


def app_for(command: str) -> typer.Typer:
    """Return an app with only this command, or with every command if there is no such name."""
    app = typer.Typer(
        callback=_harness,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [command] if command in _COMMANDS else _COMMANDS:
        module, function = _COMMANDS[name].split(".")
        callback = getattr(import_module(f".{module}", __name__), function)
        app.command(name, cls=NoRepeatsCommand)(with_exit_status(callback))
    return app


def __getattr__(name: str) -> typer.Typer:
    if name == "app":
        return app_for("")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
