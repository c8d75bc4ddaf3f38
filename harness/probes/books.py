"""Whole novels: whether a system keeps characters apart, and knows who speaks."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from scorer import InputError
from scorer.formats.folders import files_in, is_folder
from scorer.formats.reading import read_annotated
from scorer.problems import Log, Place, quoted

from ..corpora.sources import Text
from ..pipeline.inputs import PreparedDocument
from ..plugins.output import Output
from ..plugins.resolver import Resolver
from ..plugins.stored_output import stored_output
from ..plugins.systems import Predictions, System
from .novel_scores import Answer, Letters, NovelScore, score_novel
from .novels import read_novels
from .suite import ProbeContext

CITATION = (
    "Vishnubhotla, Hammond and Hirst (2022). The Project Dialogism Novel Corpus: A Dataset for "
    "Quotation Attribution in Literary Texts. LREC."
)
_QUOTED_LETTERS = 30


class Books:
    def __init__(self, folder: Path) -> None:
        self._novels = read_novels(folder)

    def evaluate(self, system: System, context: ProbeContext) -> list[NovelScore]:
        """Return the system's score on each novel."""
        if isinstance(system, Predictions):
            answers = list(self._stored_answers(system, context.log))
        else:
            with context.open_run(len(self._novels)) as run:
                texts = (Text(novel.text, novel.name, novel.place) for novel in self._novels)
                found = dict(run.over(texts, [system], partial(_resolve, system)))
            answers = [found.get(novel.name, Answer()) for novel in self._novels]
        return list(map(score_novel, self._novels, answers))

    def _stored_answers(self, system: Predictions, log: Log) -> Iterator[Answer]:
        """A document is known by its text, since every novel's file has the same name."""
        names = {Letters(novel.text).text: novel.name for novel in self._novels}
        answers: dict[str, Answer] = {}
        for path in files_in(system.path, log) if is_folder(system.path) else [system.path]:
            for document in read_annotated(path, log, is_key=False):
                letters = Letters(document.text)
                if (name := names.get(letters.text)) is None:
                    cause = _difference(letters.text, names)
                    log.warn(document.place, f"{cause} It is left out.", kind="unknown texts")
                elif name in answers:
                    raise InputError(f"{name} is answered twice.", document.place)
                else:
                    answers[name] = _answer(stored_output(document), letters)
        if not answers:
            cause = " ".join(["no document has the text of one of the novels.", *log.warnings[-1:]])
            raise InputError(cause, Place(system.path))
        for novel in self._novels:
            if novel.name not in answers:
                cause = f"no document has the text of {novel.name}, which scores 0."
                log.warn(Place(system.path), cause, kind="unanswered novels")
            yield answers.get(novel.name, Answer())


def _difference(letters: str, names: dict[str, str]) -> str:
    same, novel = max((_common_length(letters, novel), novel) for novel in names)
    found, wanted = (quoted(text[same : same + _QUOTED_LETTERS]) for text in (letters, novel))
    return f"after {same:,} letters, this text has {found} where {names[novel]} has {wanted}."


def _common_length(text: str, other: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(text, other, strict=False)) if a != b)
    return next(differing, min(len(text), len(other)))


def _resolve(resolver: Resolver, prepared: PreparedDocument) -> tuple[str, Answer]:
    output = prepared.output(resolver)
    return prepared.name, _answer(output, Letters(output.response.text))


def _answer(output: Output, letters: Letters) -> Answer:
    offsets = output.response.offsets

    def letters_of(start: int, end: int) -> range:
        return letters.within((offsets[start][0], offsets[end - 1][1]))

    mentions = [
        (letters_of(mention.start, mention.end), number)
        for number, entity in enumerate(output.entities)
        for mention in entity
        if mention.start < mention.end
    ]
    return Answer(mentions, [(letters_of(q.start, q.end), q.speaker) for q in output.quotations])


def mean_accuracy(scores: Sequence[NovelScore], figure: str) -> float | None:
    """Return the mean over the novels that have such items, or None if the system gives none."""
    if all(score.accuracy(figure) is None for score in scores):
        return None
    return fmean(score.accuracy(figure) or 0 for score in scores if score.totals[figure])
