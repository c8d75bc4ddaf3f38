"""Baselines: scores pinned in a JSON file for each corpus, which `harness check` compares with."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from math import isclose
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from scorer.files import atomic_write
from scorer.formats.lines import BYTE_ORDER_MARK, read_lines
from scorer.formats.names import stem
from scorer.guard import allow_new_version
from scorer.problems import Place
from scorer.result import metrics_to_dict
from scorer.schema import Proportion, StoredFormat

from ..corpora.named import is_named, name_of, names_by_file
from .comparison import Comparison

VERSION = 1
_FORMAT = StoredFormat("baseline", VERSION, "Restore or remove it.")
_TOLERANCE = 1e-9
_INPUTS = {"key": "the corpus", "trees": "the tree file"}


class _StoredPin(Struct):
    name: str
    signature: str
    metrics: dict[str, dict[str, Proportion]]
    links: str | None = None

    def __post_init__(self) -> None:
        if "f1" not in self.metrics.get("conll", {}):
            raise ValueError("the CoNLL score is missing")


class _StoredBaseline(Struct):
    """The schema of a baseline's file."""

    corpus: str
    trees: str | None
    systems: list[_StoredPin]


class Pin(NamedTuple):
    """One system's pinned scores."""

    signature: str
    metrics: Mapping[str, Mapping[str, float]]
    # See `Evaluator.links_hash`. Pins from before such links were scored lack it.
    links: str | None


class Baseline(NamedTuple):
    """One corpus's pins. Paths start at the working directory here, and at its folder on disk."""

    path: Path
    corpus: str
    trees: str | None
    systems: Mapping[str, Pin]


class Difference(NamedTuple):
    """A figure that is no longer the pinned one."""

    system: str
    figure: str
    pinned: float
    found: float | None


def baseline_for(folder: Path, corpus: str, trees: str | None, update: bool) -> Baseline:
    """Return this corpus's baseline. To update, another corpus of that name gets a new file."""
    name = names_by_file().get(Path(corpus).name) or stem(corpus)
    name += f"+{stem(trees)}" if trees else ""
    candidates = [path for path in sorted(folder.glob("*.json")) if path.stem.startswith(name)]
    for stored in map(read, candidates):
        if _identity(stored.corpus, stored.trees) == _identity(corpus, trees):
            return stored._replace(corpus=corpus, trees=trees)
    paths = (folder / f"{name}{end}.json" for end in chain([""], (f"-{n}" for n in count(2))))
    # A check may use a copy of the corpus at another path. The signature shows if it differs.
    path = next(path for path in paths if not (update and path.exists()))
    return Baseline(path, corpus, trees, read(path).systems if path.exists() else {})


def _identity(corpus: str, trees: str | None) -> tuple[object, object]:
    """Return a value that is equal for all spellings of the same corpus and tree file."""
    name = corpus if is_named(corpus) else name_of(Path(corpus)) or Path(corpus).resolve()
    return name, trees and Path(trees).resolve()


def read(path: Path) -> Baseline:
    """Read a baseline's file."""
    text = "".join(read_lines(path)).removeprefix(BYTE_ORDER_MARK)
    stored = _FORMAT.parse(text, _StoredBaseline, Place(str(path)))
    return Baseline(
        path,
        stored.corpus if is_named(stored.corpus) else os.path.normpath(path.parent / stored.corpus),
        os.path.normpath(path.parent / stored.trees) if stored.trees else None,
        {pin.name: Pin(pin.signature, pin.metrics, pin.links) for pin in stored.systems},
    )


def write(baseline: Baseline) -> None:
    """Write a baseline's file."""

    def relative(path: str) -> str:
        return "./" + Path(os.path.relpath(path, baseline.path.parent)).as_posix()

    stored = {
        "version": VERSION,
        "corpus": baseline.corpus if is_named(baseline.corpus) else relative(baseline.corpus),
        "trees": baseline.trees and relative(baseline.trees),
        "systems": [{"name": name, **pin._asdict()} for name, pin in baseline.systems.items()],
    }
    baseline.path.parent.mkdir(parents=True, exist_ok=True)
    allow_new_version(baseline.path)
    with atomic_write(baseline.path) as stream:
        stream.write(json.dumps(stored, indent=1).encode() + b"\n")


def pins_of(comparison: Comparison, names: Sequence[str], links: str) -> dict[str, Pin]:
    """Return the scores of a comparison's systems, under the given names."""
    return {
        name: Pin(
            system.result.signature,
            metrics_to_dict(system.result.metrics)
            | {"conll_with_singletons": {"f1": system.conll_other_singletons}},
            links,
        )
        for name, system in zip(names, comparison.systems, strict=True)
    }


def changed_conditions(pinned: Pin, found: Pin) -> Iterator[str]:
    """Describe each difference between two pins' conditions, apart from the package's version."""
    before, after = (
        dict(part.partition(":")[::2] for part in pin.signature.split("|"))
        for pin in (pinned, found)
    )
    for name in dict.fromkeys([*before, *after]):
        if name != "version" and before.get(name) != after.get(name):
            values = f"{after.get(name)}, not {before.get(name)}"
            if name in _INPUTS:
                yield f"{_INPUTS[name]} is not the pinned one: its hash is {values}"
            else:
                yield f"the signature's {name} is {values}"
    if before.get("key") == after.get("key") and pinned.links not in (None, found.links):
        yield "the corpus's bridges or non-referring expressions are not the pinned ones"


def differences(system: str, pinned: Pin, found: Pin) -> Iterator[Difference]:
    """Yield each pinned figure that has changed. Metrics newer than the pin are ignored."""
    for metric, parts in pinned.metrics.items():
        for part, value in parts.items():
            now = found.metrics.get(metric, {}).get(part)
            if now is None or not isclose(now, value, abs_tol=_TOLERANCE):
                yield Difference(system, f"{metric} {part}", value, now)
