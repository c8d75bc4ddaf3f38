"""What a SYSTEM of `compare` names: one run or many, on each corpus, or stored counts."""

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

from ..evaluation.stored_runs import StoredSystem, is_stored_run, systems_in
from ..plugins.discovery import is_resolver
from ..plugins.systems import Predictions, Spec, System, split_label, systems_named

CORPUS = "{corpus}"
# In a resolver's options, the path that holds the stars.
_STARRED_VALUE = re.compile(r"(?<==)[^,=]*\*[^,]*")


class RunnableSystem(NamedTuple):
    name: str
    # For each run, a system for each corpus.
    systems: Sequence[Sequence[System]]
    run_names: Sequence[str] = ()


Contender: TypeAlias = RunnableSystem | StoredSystem


def contenders_named(
    specs: Iterable[Spec] | Mapping[str, Spec], corpora: Sequence[str]
) -> list[Contender]:
    if isinstance(specs, Mapping):
        labelled = [(str(label), specs[label]) for label in specs]
        return [one for label, spec in labelled for one in _contenders(label, spec, corpora)]
    split = (split_label(spec) if isinstance(spec, str) else (None, spec) for spec in specs)
    return [one for label, spec in split for one in _contenders(label, spec, corpora)]


def _contenders(label: str | None, spec: Spec, corpora: Sequence[str]) -> Iterator[Contender]:
    text = os.fspath(spec) if isinstance(spec, str | os.PathLike) else ""
    if is_stored_run(text):
        stored = systems_in(text)
        for one in stored:
            name = one.name if not label else f"{label}/{one.name}" if stored[1:] else label
            yield one._replace(name=name)
    elif _is_pattern(text, label):
        yield _from_pattern(label or text, text, corpora)
    else:
        (system,) = systems_named({label: spec} if label else [spec])
        yield RunnableSystem(
            system.name, [[_for_corpus(system, name, corpora) for name in corpora]]
        )


def _is_pattern(text: str, label: str | None) -> bool:
    """Without a label, a resolver's options mean just what they say."""
    has_marks = ("*" in text or CORPUS in text) and not os.path.lexists(text)
    return has_marks and bool(label or not is_resolver(text.partition(":")[0]))


def _from_pattern(name: str, pattern: str, corpora: Sequence[str]) -> RunnableSystem:
    found = {corpus: _matches(pattern.replace(CORPUS, corpus)) for corpus in corpora}
    runs = sorted({run for matches in found.values() for run in matches}, key=_naturally)
    if not runs:
        raise InputError(f"nothing matches {quoted(pattern, 200)}, the pattern of {quoted(name)}.")
    if missing := [(run, corpus) for run in runs for corpus in corpora if run not in found[corpus]]:
        listed = "; ".join(f"{f'run {run} on ' * bool(run)}{corpus}" for run, corpus in missing)
        cause = f"{quoted(name)} lacks {listed}. Each run needs a match of {quoted(pattern, 200)}"
        raise InputError(f"{cause} for each corpus.")
    systems = []
    for run in runs:
        label = f"{name} ({run})" if run else name
        named = systems_named({label: found[corpora[0]][run]}) if CORPUS not in pattern else []
        each = (named or systems_named({label: found[corpus][run]}) for corpus in corpora)
        systems.append(
            [
                _for_corpus(one, c, corpora, CORPUS in pattern)
                for (one,), c in zip(each, corpora, strict=True)
            ]
        )
    return RunnableSystem(name, systems, runs if "*" in pattern else ())


def _matches(pattern: str) -> dict[str, str]:
    """From each run's name, which is what the stars stand for, to the pattern filled in."""
    has_options = is_resolver(pattern.partition(":")[0]) and ":" in pattern
    if has_options and "*" not in pattern:
        return {"": pattern}
    value = _STARRED_VALUE.search(pattern) if has_options else None
    start, end = value.span() if value else (0, len(pattern))
    parts = os.path.expanduser(pattern[start:end]).split("*")  # noqa: PTH111
    shape = re.compile("([^/]*)".join(map(re.escape, parts)))
    paths = glob.glob("*".join(map(glob.escape, parts)))  # noqa: PTH207 (it may be absolute)
    return {
        "/".join(found.groups()): pattern[:start] + path + pattern[end:]
        for path in paths
        if (found := shape.fullmatch(path))
    }


def _naturally(name: str) -> list[tuple[int, str]]:
    return [(len(part) * part.isdecimal(), part) for part in re.split("([0-9]+)", name)]


def _for_corpus(
    system: System, corpus: str, corpora: Sequence[str], is_own: bool = False
) -> System:
    """A folder of predictions may hold a file or folder for each corpus, under its name."""
    if not isinstance(system, Predictions) or is_own:
        return system
    folder = Path(system.path)
    if folder.is_dir():
        named = [
            path for path in visible_files(folder) if path.parent == folder and stem(path) == corpus
        ]
        named += [folder / corpus] * (folder / corpus).is_dir()
        if named[1:]:
            raise InputError(
                f"{named[1].name} is for {corpus} too. Remove one.", Place(str(named[0]))
            )
        if named:
            return Predictions(str(named[0]), system.name)
    if corpora[1:]:
        cause = f"there are no predictions here for the corpus {quoted(corpus)}."
        remedy = f"Give a folder with a file of that name, or LABEL=PATTERN with {CORPUS} in it."
        raise InputError(f"{cause} {remedy}", Place(system.path))
    return system
