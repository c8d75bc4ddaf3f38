"""The command `list`."""

from scorer import InputError
from scorer.problems import Log

from ..tables.model import Column, Sheet, Table
from . import options
from .lifecycle import aside, show


def _joined(defaults: dict[str, str]) -> str:
    from ..plugins.options import as_text

    return as_text(defaults.items(), separator=" ")


def _resolver_row(name: str) -> list[str]:
    from ..plugins.resolver import Resolver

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
    from resolvers.english.detection import MentionOptions

    from ..corpora.catalogue import catalogue
    from ..corpora.named import SAMPLE, SAMPLE_DESCRIPTION
    from ..plugins.discovery import available, note_hidden
    from ..plugins.options import defaults

    with aside():
        resolvers = [_resolver_row(name) for name in available()]
    settable = [[name, text] for name, _, text in resolvers if text]
    settable.append(["(any)", _joined(defaults(MentionOptions))])
    corpora, probes = [[SAMPLE, SAMPLE_DESCRIPTION, "MIT", ""]], list[list[str]]()
    for known, corpus in catalogue().items():
        release = corpus.release
        row = [known, corpus.description, release.licence, release.citation]
        (probes if release.is_probe else corpora).append(row)
    credits = [Column(title, title, "text") for title in ("licence", "citation")]
    name, described = Column("name", "name", "text"), Column("description", "description", "text")
    tables = [
        Table("resolvers", [name, described], [row[:2] for row in resolvers], "Resolvers"),
        Table("options", [name, Column("defaults", "defaults", "text")], settable, "Options"),
        Table("corpora", [name, described, *credits], corpora, "Corpora"),
        Table("probes", [name, described, *credits], probes, "Probes"),
    ]
    note_hidden(available(), log := Log())
    show(Sheet(tables, "", ["Set options as in sieve:window=2,deixis=on."], log.warnings), format)
