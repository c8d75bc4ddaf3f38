"""Resolving documents one after another, for the command and for the library."""

import io
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from scorer import InputError
from scorer.formats.lines import FilePath
from scorer.problems import Log, Place, Relay, quoted

from .blindness import headed_gold
from .inputs import (
    Item,
    Prepared,
    Source,
    chunks_of,
    id_of,
    plain_text,
    prepare,
    read_sources,
    with_tree_file,
)
from .parallel import in_order
from .raw_text import Text
from .running import Output, Stage
from .systems import Resolver, resolver_named
from .writers import as_record

if TYPE_CHECKING:
    from conllu import TokenList

R = TypeVar("R")


@dataclass(frozen=True)
class Job(Generic[R]):
    """All that a worker needs to turn a document into its output."""

    resolver: Resolver
    render: Callable[[Prepared, Output], R]
    parser: str | None = None
    gold_mentions: bool = False

    def __call__(self, numbered: tuple[int, Item]) -> tuple[R, bool, Relay]:
        number, item = numbered
        log = Relay()
        prepared = prepare(item, self.parser, log)
        document = prepared.document
        gold = headed_gold(document, prepared.parsed, log) if self.gold_mentions else None
        output = Stage(document, prepared.parsed, gold, number).run(self.resolver)
        return self.render(prepared, output), bool(gold), log

    def over(
        self, items: Iterable[Item], log: Log, executor: Executor | None = None
    ) -> Iterator[R]:
        had_gold = False
        numbered = enumerate(_noting_repeats(items, log), 1)
        for rendered, has_gold, relay in in_order(self, numbered, executor):
            relay.pass_to(log)
            had_gold = had_gold or has_gold
            yield rendered
        if self.gold_mentions and not had_gold:
            raise InputError("--mentions gold needs annotated input, and this has no mentions.")


def _noting_repeats(items: Iterable[Item], log: Log) -> Iterator[Item]:
    seen = set()
    for item in items:
        source, name = item.source, id_of(item.source)
        if name in seen:
            place = Place(source.path) if isinstance(source, Text) else source.place
            cause = (
                f"the document id {quoted(name or '')} is repeated, so the output cannot be scored."
            )
            log.warn(place, cause, kind="repeated ids")
        elif name is not None:
            seen.add(name)
        yield item


def resolve(
    source: "str | os.PathLike[str] | Iterable[os.PathLike[str]] | TokenList | Iterable[TokenList]",
    resolver: str = "sieve",
    *,
    parser: FilePath | None = None,
    executor: Executor | None = None,
) -> Iterator[dict[str, Any]]:
    """Yield for each document what `harness resolve --format jsonl` writes as a line.

    `source` is a string, a path or several, or `conllu` token lists. A string is the content
    itself: plain text if `parser` names a UDPipe model, and otherwise CoNLL-U.
    """
    log = Log()
    model = None if parser is None else os.path.abspath(parser)  # noqa: PTH100
    job = Job(resolver_named(resolver), as_record, model)
    yield from job.over(
        with_tree_file(_sources(source, bool(model), log), None, log), log, executor
    )
    for warning in log.warnings:
        warnings.warn(warning, stacklevel=2)


def _sources(source: Any, has_parser: bool, log: Log) -> Iterable[Source]:
    if isinstance(source, str):
        if has_parser:
            return [plain_text(Text(source, "text", "<string>"), has_parser)]
        if "\t" not in source:
            raise InputError(
                "this string is not CoNLL-U. For plain text, give parser='MODEL.udpipe'; "
                "for a file, give a pathlib.Path."
            )
        return chunks_of(io.StringIO(source, newline=""), "<string>")
    is_one = isinstance(source, os.PathLike) or hasattr(source, "serialize")
    parts = iter([source] if is_one else source)
    if (first := next(parts, None)) is None:
        return []
    if not hasattr(first, "serialize"):
        return read_sources([first, *parts], has_parser, log)
    sentences = cast("Iterable[TokenList]", chain([first], parts))
    lines = chain.from_iterable(io.StringIO(sentence.serialize()) for sentence in sentences)
    return chunks_of(lines, "<token lists>")
