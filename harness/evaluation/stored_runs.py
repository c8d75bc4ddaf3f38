"""Save a comparison's counts, without any text, so that they can be systems in a later one."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from io import BufferedIOBase
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from scorer import InputError, Result
from scorer.counts import Counts
from scorer.files import atomic_write
from scorer.formats.lines import BYTE_ORDER_MARK, FilePath, read_lines
from scorer.formats.names import JSON
from scorer.formats.table import format_by_name
from scorer.metrics import COUNTED
from scorer.problems import Place, quoted
from scorer.repair.record import Repair
from scorer.result import DocumentScore
from scorer.schema import StoredFormat
from scorer.settings import EXTENSIONS

from .evaluator import Evaluator
from .run_schema import StoredCorpus, StoredResult, StoredRun
from .summary import RunResult, SystemRuns

VERSION = 1
_KIND = "coref-harness run"
_KIND_FIELD = re.compile(rf'"kind"\s*:\s*"{_KIND}"')
_FORMAT = StoredFormat("stored run", VERSION, "Save it again.")


def _conditions(evaluator: Evaluator) -> dict[str, str]:
    """Return every option that the counts depend on."""
    scoring, inputs = evaluator.scoring, evaluator.inputs
    return {
        "match": scoring.match or "exact",
        "singletons": "yes" if scoring.singletons else "no",
        **{name: getattr(scoring, name) for name in ("zeros", "heads", "average")},
        "mentions": inputs.get("mentions", "detected"),
        "trees": inputs.get("trees", "none"),
        "parser": inputs.get("parser", "none") if evaluator.settings.parser else "none",
        **scoring.extensions,
    }


def open_for_saving(path: FilePath) -> AbstractContextManager[BinaryIO | BufferedIOBase]:
    """Open the file of a stored run, which is written whole or not at all."""
    if format_by_name(path) != JSON:
        raise InputError("a stored run's name must end in .json.", Place(str(path)))
    return atomic_write(path)


def serialise(
    systems: Sequence[SystemRuns], evaluators: Mapping[str, Evaluator], signature: str
) -> bytes:
    """Return the content of a stored run. `evaluators` has one evaluator for each corpus."""
    stored: dict[str, Any] = {"kind": _KIND, "version": VERSION, "signature": signature}
    stored["corpora"] = [
        {
            "name": name,
            "key": evaluator.inputs["key"],
            "links": evaluator.links_hash,
            "conditions": _conditions(evaluator),
        }
        for name, evaluator in evaluators.items()
    ]
    stored["systems"] = [
        {"name": name, "run_names": run_names, "runs": [list(map(_to_dict, run)) for run in runs]}
        for name, runs, run_names in systems
    ]
    return json.dumps(stored, separators=(",", ":")).encode() + b"\n"


def _to_dict(run: RunResult) -> dict[str, Any]:
    documents = [
        {name: getattr(document, name) for name in ("id", "genre", "words", "counts", "failed")}
        | {"heads": sorted(document.head_sources), "by_component": document.by_component}
        # A repair's details are left out, because they quote the text.
        | ({"repairs": [repair[:2] for repair in document.repairs]} if document.repairs else {})
        for document in run.result.documents
    ]
    conll = run.conll_other_singletons
    return {"inputs": run.result.inputs, "conll_other_singletons": conll, "documents": documents}


def _run_result(stored: StoredResult, evaluator: Evaluator) -> RunResult:
    documents = [
        DocumentScore(
            document.id,
            document.genre,
            {key: Counts(*document.counts[key]) for key in COUNTED if key in document.counts},
            document.heads,
            document.by_component,
            document.failed,
            words=document.words,
            repairs=[Repair(*repair) for repair in document.repairs],
        )
        for document in stored.documents
    ]
    result = Result(evaluator.scoring, documents, stored.inputs, notes=evaluator.notes)
    return RunResult(result, stored.conll_other_singletons, None)


class StoredSystem(NamedTuple):
    """One system of a stored run. `corpora` and `runs` are as the file has them."""

    path: str
    name: str
    run_names: Sequence[str]
    corpora: Sequence[StoredCorpus]
    runs: Sequence[Sequence[StoredResult]]

    def results(self, corpus: str, evaluator: Evaluator) -> list[RunResult]:
        """Return each run's result on the corpus of this name, which the evaluator has read."""
        if by := evaluator.scoring.by:
            cause = f"a stored run has no mentions, so it cannot be broken down by {by}."
            raise InputError(cause, Place(self.path))
        conditions = _conditions(evaluator)
        # These come first, since they change the key's hash too.
        self._check_conditions(self.corpora[0], conditions, EXTENSIONS)
        index = self._corpus_index(corpus, evaluator)
        self._check_conditions(self.corpora[index], conditions, conditions)
        if self.corpora[index].links not in (None, evaluator.links_hash):
            cause = "the key's bridges or non-referring expressions were other ones when this run"
            raise InputError(f"{cause} was stored. Save it again.", Place(self.path))
        for run in self.runs:
            if (count := len(run[index].documents)) != evaluator.documents:
                cause = f"it has {count} documents of {evaluator.documents}"
                raise _FORMAT.damaged(cause, Place(self.path))
        return [_run_result(run[index], evaluator) for run in self.runs]

    def _check_conditions(
        self, corpus: StoredCorpus, conditions: Mapping[str, str], names: Iterable[str]
    ) -> None:
        for name in names:
            stored, value = corpus.conditions.get(name, "no"), conditions.get(name, "no")
            if stored != value:
                cause = f"this run was stored with other settings: {name} {stored}, not {value}."
                raise InputError(f"{cause} Give the same options.", Place(self.path))

    def _corpus_index(self, name: str, evaluator: Evaluator) -> int:
        """Find the stored corpus with the evaluator's key. If several have it, the name decides."""
        key = evaluator.inputs["key"]
        indices = {c.name: index for index, c in enumerate(self.corpora) if c.key == key}
        if not indices:
            names = ", ".join(f"{quoted(c.name)} ({c.key})" for c in self.corpora)
            cause = f"this run was stored for another key: {names}, not {evaluator.corpus} ({key})."
            raise InputError(f"{cause} Give that with --corpus.", Place(self.path))
        if len(indices) > 1 and name not in indices:
            names = " and ".join(map(quoted, indices))
            cause = f"this run's corpora {names} have the same key as {quoted(name)}."
            raise InputError(f"{cause} Give it one of those names.", Place(self.path))
        return indices.get(name, min(indices.values()))


def is_stored_run(path: str) -> bool:
    """Tell a stored run from a JSON file of predictions."""
    is_json = format_by_name(path) == JSON and Path(path).is_file()
    return is_json and any(map(_KIND_FIELD.search, read_lines(path)))


def read_systems(path: str) -> list[StoredSystem]:
    """Return the systems of a stored run."""
    text = "".join(read_lines(path)).removeprefix(BYTE_ORDER_MARK)
    stored = _FORMAT.parse(text, StoredRun, Place(path))
    return [StoredSystem(path, s.name, s.run_names, stored.corpora, s.runs) for s in stored.systems]
