"""The command line. Only the command that is asked for is imported, so that it starts quickly."""

from importlib import import_module
from typing import Annotated

import typer

from scorer import __version__

from .lifecycle import guarded
from .repeats import StrictCommand

# In the order of the help.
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
    "validate": "scoring.validate",
    "convert": "annotating.convert",
    "stats": "annotating.stats",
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
    """With that command alone or, if there is none of the name, with all."""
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
        own = getattr(import_module(f".{module}", __name__), function)
        app.command(name, cls=StrictCommand)(guarded(own))
    return app


def __getattr__(name: str) -> typer.Typer:
    if name == "app":
        return app_for("")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
