"""The commands `resolve`, `parse` and `explain`."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

from typer import Argument, Option

from scorer import InputError
from scorer.formats.names import format_by_name, unpacked_name
from scorer.problems import Place, quoted
from scorer.result import JSON_VERSION

from ..pipeline.settings import RunSettings
from . import options
from .accounts import report_dry_run
from .lifecycle import print_json, running, show, warn

if TYPE_CHECKING:
    from ..corpora.sources import Source
    from ..pipeline.run import Run

_Written: TypeAlias = Literal["conllu", "jsonl", "conll-2012"]
_BY_EXTENSION: dict[str | None, str] = {
    "conllu": "conllu",
    "json": "jsonl",
    "conll-2012": "conll-2012",
}
_INPUT = "Plain text, CoNLL-U or another format; a folder or a corpus name; - is stdin."
_Inputs = Annotated[list[str], Argument(metavar="INPUT", help=_INPUT)]


@options.for_resolving
def resolve(
    inputs: _Inputs,
    settings: RunSettings,
    resolver: options.ResolverOption = "sieve",
    output: options.OutputOption = None,
    format: Annotated[
        _Written | None, Option(help="[default: by the extension of -o, or else conllu]")
    ] = None,
    dry_run: options.DryRunOption = False,
) -> None:
    """Find the entities of each document, and write them out.

    \b
    Examples:
      harness resolve parsed.conllu -o out.conllu
      harness resolve story.txt --resolver learned --format jsonl
    """
    from scorer.formats.conllu_writer import joined

    from ..pipeline.writers import WRITERS, rendered
    from ..plugins.systems import resolver_named

    chosen = format or _format_for(output)

    def texts(run: "Run", sources: "Iterable[Source | InputError]") -> Iterable[str]:
        named = resolver_named(resolver)
        documents = run.over(sources, [named], partial(rendered, WRITERS[chosen], named))
        return joined(documents) if chosen == "conllu" else documents

    if dry_run:
        run = _write(inputs, os.devnull, replace(settings, dry_run=True), texts)
        report_dry_run(run.usage, as_json=False)
    else:
        _write(inputs, output, settings, texts)


def _format_for(output: str | None) -> str:
    if format := _BY_EXTENSION.get(format_by_name(output or "")):
        return format
    if Path(unpacked_name(output or "")).suffix:
        cause = "this extension names no format that is written here. Use .conllu, .jsonl or .conll"
        raise InputError(f"{cause}, or add --format.", Place(str(output)))
    return "conllu"


def parse(
    inputs: _Inputs,
    parser: Annotated[
        str,
        Option(
            "--parser",
            metavar="PARSER",
            help="english, a trained parser's folder or a UDPipe 1 model.",
        ),
    ] = "english",
    output: options.OutputOption = None,
    strict: options.StrictOption = False,
    cache: options.CacheOption = None,
    keep_going: options.KeepGoingOption = False,
    jobs: options.JobsOption = 1,
) -> None:
    """Write CoNLL-U with lemmas, tags and trees.

    A corpus keeps its words, sentences and entities.

    \b
    Example:
      harness parse story.txt -o story.conllu
    """
    from scorer.formats.conllu_writer import joined

    from ..pipeline.writers import with_new_trees

    def texts(run: "Run", sources: "Iterable[Source | InputError]") -> Iterable[str]:
        return joined(run.over(sources, [], with_new_trees, wants_trees=True))

    if _format_for(output) != "conllu":
        raise InputError("a parse is written as CoNLL-U. Use .conllu.", Place(str(output)))
    settings = RunSettings(
        parser=parser, strict=strict, cache=cache, keep_going=keep_going, jobs=jobs
    )
    _write(inputs, output, settings, texts)


def _write(
    inputs: Sequence[str],
    output: str | None,
    settings: RunSettings,
    texts: "Callable[[Run, Iterable[Source | InputError]], Iterable[str]]",
) -> "Run":
    from scorer.files import replacing

    from ..corpora.named import locate
    from ..corpora.sources import read_sources

    paths = [locate(one) for one in inputs]
    with replacing(output) as stream, running([] if stream.isatty() else paths, settings) as run:
        for text in texts(run, read_sources(paths, run.log)):
            stream.write(text.encode())
        for error in run.skipped:
            if (
                output
                and error.place
                and Path(error.place.path).resolve() == Path(output).resolve()
            ):
                raise InputError(f"{error.message} Writing here would lose it.", error.place)
    warn(run.log.warnings)
    return run


@options.for_resolving
def explain(
    input: Annotated[str, Argument(metavar="INPUT", help=_INPUT)],
    settings: RunSettings,
    document: Annotated[
        str | None, Argument(metavar="DOC", help="A document's id.  [default: all]")
    ] = None,
    resolver: options.ResolverOption = "sieve",
    mention: Annotated[
        str | None,
        Option(metavar="SENT_ID:WORD", help="Explain one word's mention, by its number or form."),
    ] = None,
    format: options.FormatOption = "table",
) -> None:
    """Show each entity, and the reason for every link.

    If the input has gold annotation, each link is marked right or wrong.

    \b
    Examples:
      harness explain sample
      harness explain story.txt --mention story-2:She
    """
    from ..analysis import explanation
    from ..corpora.named import locate
    from ..corpora.sources import read_sources
    from ..pipeline.writers import rendered
    from ..plugins.systems import resolver_named
    from ..tables.explanations import explanation_sheet, outline

    path = locate(input)
    with running([path] * (document is None), settings) as run:
        named = resolver_named(resolver)
        examine = partial(rendered, partial(explanation.explain, mention), named)
        sources = read_sources([path], run.log)
        found = run.over(sources, [named], examine, only=document)
        records = [record for record in found if mention is None or record["word"]]
    if not records:
        cause = f"there is no word {quoted(mention or '', 200)}."
        raise InputError(f"{cause} Give SENT_ID:WORD, as `harness explain` prints it.")
    warn(run.log.warnings)
    if format == "table":
        for record in records:
            print(*outline(record), sep="\n")
    elif format == "json":
        print_json({"version": JSON_VERSION, "warnings": run.log.warnings, "documents": records})
    else:
        show(explanation_sheet(records), format)
