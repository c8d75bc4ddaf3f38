"""The command `list`."""

from resolvers.english.detection import MentionOptions
from scorer import InputError
from scorer.problems import Log

from ..corpora.catalogue import catalogue
from ..corpora.named import SAMPLE, SAMPLE_DESCRIPTION
from ..plugins.discovery import available, note_hidden
from ..plugins.options import as_text, defaults
from ..plugins.resolver import Resolver
from ..tables.model import Table, TableSet, text_columns
from . import options
from .command import stdout_to_stderr
from .printing import show


def _format_options(defaults: dict[str, str]) -> str:

    return as_text(defaults.items(), separator=" ")


def _resolver_row(name: str) -> list[str]:

    resolver = Resolver(name)
    try:
        description = (resolver.module.__doc__ or "").strip().partition("\n")[0]
        return [name, description, _format_options(resolver.option_defaults)]
    except InputError as error:
        return [name, f"Broken: {error}", ""]


def list_all(format: options.FormatOption = "table") -> None:
    """List the resolvers with their options, and the corpora.

    \b
    Example:
      harness list
    """

    with stdout_to_stderr():
        resolvers = [_resolver_row(name) for name in available()]
    settable = [[name, text] for name, _, text in resolvers if text]
    settable.append(["(any)", _format_options(defaults(MentionOptions))])
    corpora, probes = [[SAMPLE, SAMPLE_DESCRIPTION, "MIT", ""]], list[list[str]]()
    for name, corpus in catalogue().items():
        release = corpus.release
        row = [name, corpus.description, release.licence, release.citation]
        (probes if release.is_probe else corpora).append(row)
    described, credits = text_columns("name", "description"), text_columns("licence", "citation")
    tables = [
        Table("resolvers", described, [row[:2] for row in resolvers], "Resolvers"),
        Table("options", text_columns("name", "defaults"), settable, "Options"),
        Table("corpora", [*described, *credits], corpora, "Corpora"),
        Table("probes", [*described, *credits], probes, "Probes"),
    ]
    note_hidden(available(), log := Log())
    show(
        TableSet(tables, "", ["Set options as in sieve:window=2,deixis=on."], log.warnings), format
    )
