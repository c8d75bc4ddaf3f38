"""The commands `resolve` and `explain`."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

from typer import Argument, Option

from scorer import InputError
from scorer.formats import format_by_name
from scorer.problems import Log, quoted
from scorer.result import JSON_VERSION

from . import options
from .lifecycle import print_json, show, warn, working

if TYPE_CHECKING:
    from ..inputs import Item

_Written: TypeAlias = Literal["conllu", "jsonl", "conll-2012"]
_BY_EXTENSION: dict[str | None, _Written] = {"json": "jsonl", "conll-2012": "conll-2012"}
_INPUT = "CoNLL-U, plain text with --parser, a folder or a corpus name; - is stdin."


def resolve(
    inputs: Annotated[list[str], Argument(metavar="INPUT", help=_INPUT)],
    resolver: options.ResolverOption = "sieve",
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help="It may be the input.  [default: stdout]"),
    ] = None,
    format: Annotated[
        _Written | None, Option(help="[default: by the extension of -o, or else conllu]")
    ] = None,
    trees: options.TreesOption = None,
    parser: options.ParserOption = None,
    mentions: options.MentionsOption = "detected",
    strict: options.StrictOption = False,
    jobs: options.JobsOption = 1,
) -> None:
    """Find the entities of each document, and write them out.

    \b
    Examples:
      harness resolve parsed.conllu -o out.conllu
      harness resolve story.txt --parser english.udpipe --format jsonl
    """
    from ..files import replacing
    from ..parallel import processes
    from ..resolving import Job
    from ..systems import resolver_named
    from ..writers import WRITERS, joined_conllu

    format = format or _BY_EXTENSION.get(format_by_name(output or ""), "conllu")
    log = Log(strict)
    job = Job(resolver_named(resolver), WRITERS[format], parser, mentions == "gold")
    items = _items(inputs, trees, parser, log)
    with (
        replacing(output) as stream,
        working(shows_progress=not stream.isatty()) as progress,
        processes(jobs) as executor,
    ):
        documents = job.over(items, log, executor)
        for document in joined_conllu(documents) if format == "conllu" else documents:
            stream.write(document.encode())
            progress()
    warn(log.warnings)


def explain(
    input: Annotated[str, Argument(metavar="INPUT", help=_INPUT)],
    document: Annotated[
        str | None, Argument(metavar="DOC", help="A document's id.  [default: all]")
    ] = None,
    resolver: options.ResolverOption = "sieve",
    mention: Annotated[
        str | None,
        Option(metavar="SENT_ID:WORD", help="Explain one word's mention, by its number or form."),
    ] = None,
    format: options.FormatOption = "table",
    trees: options.TreesOption = None,
    parser: options.ParserOption = None,
    mentions: options.MentionsOption = "detected",
    strict: options.StrictOption = False,
) -> None:
    """Show each entity, and the reason for every link.

    If the input has gold annotation, each link is marked right or wrong.

    \b
    Examples:
      harness explain sample
      harness explain story.txt --parser english.udpipe --mention story-2:She
    """
    from ..analysis import explanation
    from ..resolving import Job
    from ..systems import resolver_named
    from ..tables.explanations import explanation_sheet, outline

    log = Log(strict)
    render = partial(explanation.explain, mention)
    job = Job(resolver_named(resolver), render, parser, mentions == "gold")
    items = _items([input], trees, parser, log)
    with working() as progress:
        records = []
        for record in job.over(items if document is None else _only(document, items), log):
            records += [record] if mention is None or record["word"] else []
            progress()
    if not records:
        cause = f"there is no word {quoted(mention or '', 200)}."
        raise InputError(f"{cause} Give SENT_ID:WORD, as `harness explain` prints it.")
    warn(log.warnings)
    if format == "table":
        for record in records:
            print(*outline(record), sep="\n")
    elif format == "json":
        print_json({"version": JSON_VERSION, "warnings": log.warnings, "documents": records})
    else:
        show(explanation_sheet(records), format)


def _items(inputs: list[str], trees: str | None, parser: str | None, log: Log) -> "Iterator[Item]":
    from ..corpora import locate
    from ..inputs import read_sources, with_tree_file

    if trees and parser:
        raise InputError("give --trees or --parser, not both.")
    return with_tree_file(read_sources(map(locate, inputs), bool(parser), log), trees, log)


def _only(wanted: str, items: "Iterable[Item]") -> "list[Item]":
    from resolvers._discovery import suggestion

    from ..inputs import id_of

    names = []
    for item in items:
        names.append(id_of(item.source) or "")
        if names[-1] == wanted:
            return [item]
    hint = suggestion(wanted, filter(None, names)) if any(names) else "The documents have no ids."
    raise InputError(f"there is no document {quoted(wanted, 200)}. {hint}")
