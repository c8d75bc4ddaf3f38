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
from scorer.problems import Log, Place, quoted
from scorer.result import JSON_VERSION

from ..pipeline.settings import RunSettings
from . import options
from .accounts import report_dry_run
from .lifecycle import print_json, running, show, warn

if TYPE_CHECKING:
    from ..corpora.sources import Source
    from ..pipeline.run import Run

_Written: TypeAlias = Literal["conllu", "jsonl", "conll-2012", "html", "csv", "text"]
_BY_EXTENSION: dict[str | None, str] = {
    "conllu": "conllu",
    "json": "jsonl",
    "conll-2012": "conll-2012",
}
# These hold less than the input, so they never replace it.
_FOR_READERS = {".html": "html", ".htm": "html", ".csv": "csv", ".txt": "text"}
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
    threshold: Annotated[
        float | None,
        Option(min=0, max=1, metavar="P", help="In text, follow only links of this probability."),
    ] = None,
    dry_run: options.DryRunOption = False,
) -> None:
    """Find the entities of each document, and write them out.

    html is a page to read, csv a row per entity, and text the text with names for pronouns.

    \b
    Examples:
      harness resolve parsed.conllu -o out.conllu
      harness resolve story.txt --resolver learned -o story.html
    """
    from ..pipeline.writers import rendered
    from ..plugins.systems import resolver_named
    from .outputs import writer_for

    chosen = format or _format_for(output)
    if threshold is not None and chosen != "text":
        raise InputError("--threshold is for --format text. Otherwise, use learned:threshold=P.")
    if output and chosen in _FOR_READERS.values():
        _refuse_to_replace(inputs, Path(output))
    writer = writer_for(chosen, threshold)

    def texts(run: "Run", sources: "Iterable[Source | InputError]") -> Iterable[str]:
        named = resolver_named(resolver)
        return writer.whole(run.over(sources, [named], partial(rendered, writer.each, named)))

    if dry_run:
        run = _write(inputs, os.devnull, replace(settings, dry_run=True), texts)
        report_dry_run(run.usage, as_json=False)
    else:
        _write(inputs, output, settings, texts)


def _refuse_to_replace(inputs: Sequence[str], output: Path) -> None:
    from ..corpora.sources import files_of

    present = [one for one in inputs if os.path.exists(one)]  # noqa: PTH110
    if output.exists() and any(map(output.samefile, files_of(present, Log()))):
        raise InputError("this is an input, which would be lost. Name another.", Place(str(output)))


def _format_for(output: str | None) -> str:
    suffix = Path(unpacked_name(output or "")).suffix.lower()
    if format := _BY_EXTENSION.get(format_by_name(output or "")) or _FOR_READERS.get(suffix):
        return format
    if suffix:
        cause = "this extension names no format that is written here."
        remedy = "Use .conllu, .jsonl, .conll, .html, .csv or .txt, or add --format."
        raise InputError(f"{cause} {remedy}", Place(str(output)))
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
