"""The command `list`."""

from scorer import InputError

from ..tables.model import Column, Sheet, Table
from . import options
from .lifecycle import show, working


def _joined(defaults: dict[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in defaults.items())


def _resolver_row(name: str) -> list[str]:
    from ..systems import Resolver

    resolver = Resolver(name)
    try:
        description = (resolver.module.__doc__ or "").strip().partition("\n")[0]
        return [name, description, _joined(resolver.option_defaults)]
    except InputError as error:
        return [name, f"Broken: {error}", ""]


def list_all(format: options.FormatOption = "table") -> None:
    """List the resolvers with their options, and the corpora.

    \b
    Example:
      harness list
    """
    from resolvers._discovery import available
    from resolvers._options import defaults
    from resolvers.english.detection import MentionOptions

    from ..corpora import CORPORA, SAMPLE, SAMPLE_DESCRIPTION

    with working(shows_progress=False):
        resolvers = [_resolver_row(name) for name in available()]
    settable = [[name, text] for name, _, text in resolvers if text]
    settable.append(["(any)", _joined(defaults(MentionOptions))])
    corpora = [
        [SAMPLE, SAMPLE_DESCRIPTION],
        *([name, c.description] for name, c in CORPORA.items()),
    ]
    name, described = Column("name", "name", "text"), Column("description", "description", "text")
    tables = [
        Table("resolvers", [name, described], [row[:2] for row in resolvers], "Resolvers"),
        Table("options", [name, Column("defaults", "defaults", "text")], settable, "Options"),
        Table("corpora", [name, described], corpora, "Corpora"),
    ]
    show(Sheet(tables, notes=["Set options as in sieve:window=2,deixis=on."]), format)
