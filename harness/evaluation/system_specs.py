"""Interpret a SYSTEM of `compare`: a resolver, predictions, a pattern of runs, or a stored run."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from scorer import InputError
from scorer.formats.folders import visible_files
from scorer.formats.names import stem
from scorer.problems import Place, quoted

from ..plugins.discovery import is_resolver
from ..plugins.systems import (
    Predictions,
    Spec,
    System,
    refuse_repeated_labels,
    split_label,
    systems_named,
)
from .stored_runs import StoredSystem, is_stored_run, read_systems

CORPUS_PLACEHOLDER = "{corpus}"
# The value of a resolver's option, if it has a star in it.
_STARRED_VALUE = re.compile(r"(?<==)[^,=]*\*[^,]*")


class RunnableSystem(NamedTuple):
    """A system whose output is still to be scored, unlike a `StoredSystem`."""

    name: str
    # By run and then by corpus.
    systems: Sequence[Sequence[System]]
    run_names: Sequence[str] = ()


ComparedSystem: TypeAlias = RunnableSystem | StoredSystem


def parse_specs(
    specs: Iterable[Spec] | Mapping[str, Spec], corpora: Sequence[str]
) -> list[ComparedSystem]:
    """Return the systems that `specs` name. A mapping's keys are their labels."""
    labelled: Iterable[tuple[str | None, Spec]]
    if isinstance(specs, Mapping):
        labelled = ((str(label), specs[label]) for label in specs)
    else:
        labelled = (split_label(spec) if isinstance(spec, str) else (None, spec) for spec in specs)
    found = [
        (label, system) for label, spec in labelled for system in _parse_spec(label, spec, corpora)
    ]
    labels = (system.name for label, system in found if label)
    refuse_repeated_labels(labels, [system.name for _, system in found])
    return [system for _, system in found]


def _parse_spec(label: str | None, spec: Spec, corpora: Sequence[str]) -> Iterator[ComparedSystem]:
    text = os.fspath(spec) if isinstance(spec, str | os.PathLike) else ""
    if is_stored_run(text):
        stored_systems = read_systems(text)
        for stored in stored_systems:
            name = f"{label}/{stored.name}" if len(stored_systems) > 1 else label
            yield stored._replace(name=name) if label and name else stored
    elif _is_pattern(text, label):
        yield _from_pattern(label or text, text, corpora)
    else:
        (system,) = systems_named({label: spec} if label else [spec])
        yield RunnableSystem(system.name, [_for_each_corpus(system, corpora)])


def _is_pattern(text: str, label: str | None) -> bool:
    """A star in a resolver's options is a wildcard only if the system has a label."""
    has_wildcard = ("*" in text or CORPUS_PLACEHOLDER in text) and not os.path.lexists(text)
    return has_wildcard and bool(label or not is_resolver(text.partition(":")[0]))


def _from_pattern(name: str, pattern: str, corpora: Sequence[str]) -> RunnableSystem:
    specs = {corpus: _matches(pattern.replace(CORPUS_PLACEHOLDER, corpus)) for corpus in corpora}
    runs = sorted({run for matches in specs.values() for run in matches}, key=_natural_order)
    if not runs:
        raise InputError(f"nothing matches {quoted(pattern, 200)}, the pattern of {quoted(name)}.")
    if missing := [(run, corpus) for run in runs for corpus in corpora if run not in specs[corpus]]:
        listed = "; ".join(f"run {run} on {corpus}" if run else corpus for run, corpus in missing)
        cause = f"{quoted(name)} lacks {listed}. Each run needs a match of {quoted(pattern, 200)}"
        raise InputError(f"{cause} for each corpus.")
    systems: list[Sequence[System]] = []
    for run in runs:
        label = f"{name} ({run})" if run else name
        if CORPUS_PLACEHOLDER in pattern:
            systems.append([systems_named({label: specs[corpus][run]})[0] for corpus in corpora])
        else:
            (system,) = systems_named({label: specs[corpora[0]][run]})
            systems.append(_for_each_corpus(system, corpora))
    return RunnableSystem(name, systems, runs if "*" in pattern else ())


def _matches(pattern: str) -> dict[str, str]:
    """Map each run's name, which is the text that the stars match, to the filled-in pattern."""
    has_options = is_resolver(pattern.partition(":")[0]) and ":" in pattern
    if has_options and "*" not in pattern:
        return {"": pattern}
    value = _STARRED_VALUE.search(pattern) if has_options else None
    start, end = value.span() if value else (0, len(pattern))
    # `glob` would drop a doubled slash from the paths that it returns.
    parts = re.sub("(?<=.)//+", "/", os.path.expanduser(pattern[start:end])).split("*")  # noqa: PTH111
    regex = re.compile("([^/]*)".join(map(re.escape, parts)))
    paths = glob.glob("*".join(map(glob.escape, parts)))  # noqa: PTH207 (it may be absolute)
    return {
        "/".join(match.groups()): pattern[:start] + path + pattern[end:]
        for path in paths
        if (match := regex.fullmatch(path))
    }


def _natural_order(name: str) -> list[tuple[int, str]]:
    """Sort key that puts "seed-2" before "seed-10"."""
    return [(len(part) if part.isdecimal() else 0, part) for part in re.split("([0-9]+)", name)]


def _for_each_corpus(system: System, corpora: Sequence[str]) -> list[System]:
    if not isinstance(system, Predictions):
        return [system] * len(corpora)
    return [_predictions_for(system, corpus, len(corpora) > 1) for corpus in corpora]


def _predictions_for(system: Predictions, corpus: str, required: bool) -> Predictions:
    """In a folder of predictions, find the file or folder that is named after a corpus."""
    folder = Path(system.path)
    files = visible_files(folder) if folder.is_dir() else []
    paths = [path for path in files if path.parent == folder and stem(path) == corpus]
    if (folder / corpus).is_dir():
        paths.append(folder / corpus)
    if len(paths) > 1:
        raise InputError(f"{paths[1].name} is for {corpus} too. Remove one.", Place(str(paths[0])))
    if required and not paths:
        cause = f"there are no predictions here for the corpus {quoted(corpus)}."
        remedy = "Give a folder with a file of that name, or LABEL=PATTERN with {corpus} in it."
        raise InputError(f"{cause} {remedy}", Place(system.path))
    return Predictions(str(paths[0]), system.name) if paths else system
