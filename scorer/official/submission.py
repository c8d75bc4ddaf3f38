"""Checking a response against its key and, if asked, against the needs of the official run."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from ..document import Document
from ..formats.lines import STDIN, FilePath, display_name
from ..formats.names import CONLLU, stem
from ..formats.reading import read_documents
from ..heads import CYCLE
from ..pairing import MissingDocument, Pair, align_words, pair_allowing_missing
from ..problems import CollectingLog, InputError, Place, Problem
from ..result import Result
from ..scoring import score
from ..settings import Heads, Match
from . import scorer_rules
from .archives import Member, members, paired_files
from .faults import MEND, Fault, problems_of
from .heads import other_head, with_other_heads
from .validator_rules import validator_faults

# The four ways in which CRAC reports CoNLL F1: the matching, and whether singletons count.
COLUMNS: Mapping[str, tuple[Match, bool]] = {
    "head": ("head", False),
    "partial": ("partial", False),
    "exact": ("exact", False),
    "singletons": ("head", True),
}
_MEND_KEY = "`harness convert KEY --key KEY` mends the key."


class Submission(NamedTuple):
    problems: Sequence[Problem]
    # By corpus, the official CoNLL F1 in each of `COLUMNS`. Empty for a corpus that has an error,
    # or whose key has no mentions.
    scores: Mapping[str, Mapping[str, float]]


def check_submission(
    response: FilePath, key: FilePath, official: bool, format: str | None = None
) -> Submission:
    """Find every problem of a submission.

    Args:
        response: A file, a folder or a zip.
        key: The same. Files are paired by name.
        official: Whether to add what would make the official run fail or give other figures.
        format: The response's format. By default it is detected.
    """
    if response == key == STDIN:
        raise InputError("only one of the key and the response can come from stdin.")
    log, scores = CollectingLog(), dict[str, Mapping[str, float]]()
    with ExitStack() as stack:
        sides = members(key, stack), members(response, stack)
        for key_file, response_file in paired_files(*sides, display_name(response), log):
            corpus = scores[stem(key_file.name)] = {}
            if response_file:
                check = _Check(key_file, response_file)
                corpus.update(check.run(official, format))
                log.problems += check.problems()
    return Submission(log.problems, scores)


class _Check:
    """The check of one response file."""

    def __init__(self, key: Member, response: Member) -> None:
        self._files = key, response
        self._log = CollectingLog()

    def problems(self) -> list[Problem]:
        """Return the problems by file and line, with the user's names for unpacked files."""

        def named(text: str) -> str:
            for file in self._files:
                text = text.replace(display_name(file.path), file.name)
            return text

        found = (
            Problem(place._replace(path=named(place.path)), named(message), is_error)
            for place, message, is_error in dict.fromkeys(self._log.problems)
        )
        return sorted(found, key=lambda problem: (problem.place.path, problem.place.line or 0))

    def _has_errors(self) -> bool:
        return any(problem.is_error for problem in self._log.problems)

    def run(self, official: bool, format: str | None) -> dict[str, float]:
        """Look for problems. Return the official figures if they are wanted and can be given."""
        log = self._log
        try:
            keys = list(read_documents(self._files[0].path, log))
            responses = list(read_documents(self._files[1].path, log, format, is_key=False))
            is_conllu = official and self._check_formats(keys[0], responses[0])
            if is_conllu:
                self._check_files(keys, responses)
            if not any(response.annotations for response in responses):
                cause = "the file has no mentions, so it scores 0."
                log.warn(Place(responses[0].place.path), cause, kind="files without mentions")
            pairs = self._pairs(keys, responses)
            if is_conllu:
                self._check_pairs(pairs, responses)
            if is_conllu and not self._has_errors() and any(key.annotations for key in keys):
                return self._figures(keys, responses)
        except InputError as error:
            log.report(error)
        return {}

    def _pairs(self, keys: Sequence[Document], responses: Sequence[Document]) -> list[Pair]:
        """Return the pairs of documents that have the same words, and report the others."""
        pairs = []
        for key, response in pair_allowing_missing(keys, responses):
            if isinstance(response, MissingDocument):
                self._log.report(response.error)
                continue
            try:
                align_words(key, response, self._log)
                pairs.append((key, response))
            except InputError as error:
                self._log.report(error)
        return pairs

    def _check_formats(self, key: Document, response: Document) -> bool:
        for document, remedy in (key, ""), (response, f" {MEND}"):
            if document.format != CONLLU:
                cause = f"this is {document.format}, and the official scorer reads only CoNLL-U."
                self._log.error(Place(document.place.path), cause + remedy)
        return key.format == response.format == CONLLU

    def _check_files(self, keys: Sequence[Document], responses: Sequence[Document]) -> None:
        log, path = self._log, responses[0].place.path
        # The one warning of our reader is of a span annotated twice, which the validator refuses.
        log.problems = [
            problem._replace(message=f"{problem.message} {MEND}", is_error=True)
            if problem.place.path == path and not problem.is_error
            else problem
            for problem in log.problems
        ]
        for document in (*keys, *responses):
            try:
                for word in document.tree.cuts:
                    log.error(document.place_of(word), f"{CYCLE} The official scorer fails on it.")
            except InputError as error:
                log.report(error)
        log.problems += problems_of(scorer_rules.file_faults(keys), "Correct the key.")
        log.problems += problems_of(scorer_rules.file_faults(responses))
        # A submission must copy the key's lines, so it cannot be blamed for their faults.
        excused = {fault.kind for fault in validator_faults(keys)}
        log.problems += problems_of(f for f in validator_faults(responses) if f.kind not in excused)

    def _check_pairs(self, pairs: Sequence[Pair], responses: Sequence[Document]) -> None:
        faults = [fault for pair in pairs for fault in scorer_rules.pair_faults(*pair)]
        paired = {id(response) for _, response in pairs}
        in_file = [response for response in responses if id(response) in paired]
        faults += scorer_rules.order_faults(in_file, [response for _, response in pairs])
        self._log.problems += problems_of(faults)
        can_score = not self._has_errors()
        for side, remedy in (0, _MEND_KEY), (1, MEND):
            faults = [
                Fault("other head", pair[side].place.at(mention.line), other_head(mention))
                for pair in pairs
                for mention in with_other_heads(pair[side], pair[0])
            ]
            if faults and can_score and any(key.annotations for key, _ in pairs):
                theirs, ours = (_percent(pairs, heads) for heads in ("declared", "auto"))
                remedy = f"Its CoNLL score is {theirs}, and ours is {ours}. {remedy}"
            self._log.problems += problems_of(faults, remedy)

    def _figures(self, keys: Sequence[Document], responses: Sequence[Document]) -> dict[str, float]:
        results = {
            name: score(keys, responses, match, singletons, heads="declared")
            for name, (match, singletons) in COLUMNS.items()
        }
        faults = [
            Fault("renumbered zeros", response.place, _RENUMBERED)
            for response, *scores in zip(
                responses, *(result.documents for result in results.values()), strict=True
            )
            if any(scored.zeros_renumbered for scored in scores)
        ]
        self._log.problems += problems_of(faults)
        return {} if faults else {name: _conll(result) for name, result in results.items()}


_RENUMBERED = (
    "the empty nodes are numbered otherwise than in the key. The official scorer confuses zeros "
    "that share a number, so its figures may differ from ours."
)


def _conll(result: Result) -> float:
    return result.metrics["conll"].f1


def _percent(pairs: Sequence[Pair], heads: Heads) -> str:
    keys, responses = zip(*pairs, strict=True)
    return f"{100 * _conll(score(keys, responses, 'head', heads=heads)):.2f}"
