"""A comparison's counts in a file, which holds no text and can be a system in a later one."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from scorer import InputError, Result
from scorer.counts import Counts
from scorer.files import replacing
from scorer.formats.lines import BYTE_ORDER_MARK, FilePath, read_lines
from scorer.formats.names import JSON, format_by_name
from scorer.metrics import COUNTED
from scorer.problems import Place, quoted
from scorer.repair.record import Repair
from scorer.result import DocumentScore

from .evaluator import Evaluator
from .summary import RunResult, SystemRuns

VERSION = 1
_KIND = "coref-harness run"
_MARK = re.compile(rf'"kind"\s*:\s*"{_KIND}"')


def conditions_of(run: Evaluator) -> dict[str, str]:
    """All that the user chose and that the counts depend on."""
    scoring, inputs = run.scoring, run.inputs
    return {
        "match": scoring.match or "exact",
        "singletons": "yes" if scoring.singletons else "no",
        **{name: getattr(scoring, name) for name in ("zeros", "heads", "average")},
        "mentions": inputs.get("mentions", "detected"),
        "trees": inputs.get("trees", "none"),
        "parser": inputs.get("parser", "none") if run.settings.parser else "none",
    }


def opened_for_saving(path: FilePath) -> AbstractContextManager[BinaryIO | BufferedIOBase]:
    if format_by_name(path) != JSON:
        raise InputError("a stored run's name must end in .json.", Place(str(path)))
    return replacing(path)


def as_stored(
    entries: Sequence[SystemRuns], corpora: Mapping[str, Evaluator], signature: str
) -> bytes:
    stored = {
        "kind": _KIND,
        "version": VERSION,
        "signature": signature,
        "corpora": [
            {"name": name, "key": run.inputs["key"], "conditions": conditions_of(run)}
            for name, run in corpora.items()
        ],
        "systems": [
            {
                "name": entry.name,
                "run_names": entry.run_names,
                "runs": [[_cell_data(cell) for cell in run] for run in entry.cells],
            }
            for entry in entries
        ],
    }
    return json.dumps(stored, separators=(",", ":")).encode() + b"\n"


def _cell_data(cell: RunResult) -> dict[str, Any]:
    documents = [
        {name: getattr(one, name) for name in ("id", "genre", "words", "counts", "failed")}
        | {"heads": sorted(one.head_sources), "by_component": one.by_component}
        # Without their details, which quote the text.
        | ({"repairs": [repair[:2] for repair in one.repairs]} if one.repairs else {})
        for one in cell.result.documents
    ]
    other = cell.conll_other_singletons
    return {"inputs": cell.result.inputs, "conll_other_singletons": other, "documents": documents}


def is_stored_run(path: str) -> bool:
    if format_by_name(path) != JSON or not Path(path).is_file():
        return False
    return any(map(_MARK.search, read_lines(path)))


@contextmanager
def _blaming(path: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        cause = f"this stored run is damaged ({type(error).__name__}: {error}). Save it again."
        raise InputError(cause, Place(path)) from None


class StoredSystem(NamedTuple):
    path: str
    name: str
    run_names: Sequence[str]
    corpora: Sequence[Mapping[str, Any]]
    runs: Sequence[Sequence[Mapping[str, Any]]]

    def cells(self, run: Evaluator) -> list[RunResult]:
        """One for each of its runs, on the corpus that has just been read."""
        if run.scoring.by:
            cause = (
                f"a stored run has no mentions, so it cannot be broken down by {run.scoring.by}."
            )
            raise InputError(cause, Place(self.path))
        with _blaming(self.path):
            at = self._corpus_like(run)
            return [_cell(own[at], run) for own in self.runs]

    def _corpus_like(self, run: Evaluator) -> int:
        keys, key = [corpus["key"] for corpus in self.corpora], run.inputs["key"]
        if key not in keys:
            names = ", ".join(f"{quoted(one['name'])} ({one['key']})" for one in self.corpora)
            cause = f"this run was stored for another key: {names}, not {run.corpus} ({key})."
            raise InputError(f"{cause} Give that with --corpus.", Place(self.path))
        stored = self.corpora[keys.index(key)]["conditions"]
        for name, value in conditions_of(run).items():
            if stored[name] != value:
                cause = (
                    f"this run was stored with other settings: {name} {stored[name]}, not {value}."
                )
                raise InputError(f"{cause} Give the same options.", Place(self.path))
        return keys.index(key)


def _cell(data: Mapping[str, Any], run: Evaluator) -> RunResult:
    documents = [
        DocumentScore(
            one["id"],
            one["genre"],
            {n: Counts(*map(float, one["counts"][n])) for n in COUNTED},
            frozenset(one["heads"]),
            bool(one["by_component"]),
            bool(one["failed"]),
            words=int(one["words"]),
            repairs=[Repair(str(kind), int(word)) for kind, word in one.get("repairs", ())],
        )
        for one in data["documents"]
    ]
    if len(documents) != run.documents:
        raise ValueError(f"it has {len(documents)} documents of {run.documents}")
    result = Result(run.scoring, documents, dict(data["inputs"]))
    return RunResult(result, float(data["conll_other_singletons"]), None)


def systems_in(path: str) -> list[StoredSystem]:
    with _blaming(path):
        stored = json.loads("".join(read_lines(path)).removeprefix(BYTE_ORDER_MARK))
        if stored["version"] != VERSION:
            cause = f"this stored run is of format {stored['version']!r}. Upgrade coref-harness."
            raise InputError(cause, Place(path))
        return [
            StoredSystem(path, str(one["name"]), one["run_names"], stored["corpora"], one["runs"])
            for one in stored["systems"]
        ]
