"""The command `check`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from scorer import InputError
from scorer.exits import CHECK_FAILED
from scorer.problems import Place

from ..corpora.named import SAMPLE
from ..evaluation import baselines
from ..evaluation.baselines import Baseline, Pin, baseline_for, pins_of, read
from ..evaluation.summary import SignificanceConfig, score_systems, summarise_one_corpus
from ..pipeline.settings import RunSettings
from ..plugins.discovery import self_contained
from ..plugins.systems import systems_named
from ..tables.model import Column, Table, TableSet, text_columns
from . import options
from .printing import show
from .runs import open_evaluator

_LABELS = text_columns("baseline", "system")
_FIGURES = Column("pinned", "pinned"), Column("found", "now")


def check(
    folder: Annotated[Path, Argument(help="The folder of baselines.")] = Path("baselines"),
    corpus: Annotated[
        str | None,
        Option(metavar="FILE|NAME", help="Only this corpus.  [default: each pinned one]"),
    ] = None,
    trees: options.TreesOption = None,
    system: Annotated[
        list[str] | None,
        Option("--system", metavar="SYSTEM", help="Only this system. May be repeated."),
    ] = None,
    update: Annotated[
        bool, Option("--update", help="Pin the current scores as the baseline.")
    ] = False,
    format: options.FormatOption = "table",
    jobs: options.JobsOption = 1,
) -> None:
    """Check that scores still equal their pinned baselines. If not, the exit status is 1.

    \b
    Examples:
      harness check --update --corpus dev.conllu --system mine.py
      harness check
    """

    summary, moved, notes, warnings, updated = [], [], [], [], []
    for baseline in _select_baselines(folder, corpus, trees, update):
        pins, run_warnings = _measure(baseline, _select_systems(baseline, system, update), jobs)
        warnings += run_warnings
        updated.append(baseline._replace(systems={**baseline.systems, **pins}))
        for name, now in pins.items():
            pinned = baseline.systems.get(name)
            changed = list(baselines.changed_conditions(pinned, now)) if pinned else []
            differing = list(baselines.differences(name, pinned, now)) if pinned else []
            state = "not comparable" if changed else "moved" if differing else "same"
            before = pinned.metrics["conll"]["f1"] if pinned else None
            after = now.metrics["conll"]["f1"]
            summary.append([baseline.path.stem, name, before, after, state if pinned else "new"])
            notes += [f"{baseline.path}: {cause}." for cause in changed]
            moved += [] if changed else [[baseline.path.stem, *row] for row in differing]
    for baseline in updated if update else ():
        baselines.write(baseline)
        notes.append(f"Wrote {baseline.path}.")
    failed = not update and any(row[-1] != "same" for row in summary)
    if failed:
        notes.append("If this is intended, run `harness check --update`.")
    show(TableSet(_tables(summary, moved), "", list(dict.fromkeys(notes)), warnings), format)
    if failed:
        raise Exit(CHECK_FAILED)


def _select_baselines(
    folder: Path, corpus: str | None, trees: str | None, update: bool
) -> list[Baseline]:

    paths = sorted(folder.glob("*.json"))
    if paths and not corpus and not trees:
        return [read(path) for path in paths]
    baseline = baseline_for(folder, corpus or SAMPLE, trees, update)
    if not baseline.path.exists() and not update:
        cause = "nothing is pinned here. Add --update to pin today's scores."
        raise InputError(cause, Place(str(baseline.path if paths else folder)))
    return [baseline]


def _select_systems(baseline: Baseline, requested: list[str] | None, update: bool) -> list[str]:

    names = list(dict.fromkeys(requested or baseline.systems or self_contained()))
    for name in () if update else names:
        if name not in baseline.systems:
            cause = f"{name} is not pinned here. Add --update to pin it."
            raise InputError(cause, Place(str(baseline.path)))
    return names


def _measure(baseline: Baseline, names: list[str], jobs: int) -> tuple[dict[str, Pin], list[str]]:

    with open_evaluator(baseline.corpus, RunSettings(trees=baseline.trees, jobs=jobs)) as run:
        systems = systems_named(names)
        comparison = summarise_one_corpus(
            systems, score_systems(run, systems), SignificanceConfig(seed=None)
        )
    return pins_of(comparison, names, run.links_hash), list(comparison.warnings)


def _tables(summary: Sequence[Sequence[object]], moved: Sequence[Sequence[object]]) -> list[Table]:
    state, figure = text_columns("state", "figure")
    tables = [Table("systems", [*_LABELS, *_FIGURES, state], summary, "CoNLL", labels=2)]
    if moved:
        tables.append(Table("moved", [*_LABELS, figure, *_FIGURES], moved, "Moved", labels=3))
    return tables
