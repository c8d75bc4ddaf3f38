"""The tables of `compare`."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

from ..evaluation.comparison import SIGNIFICANCE_LEVEL, Comparison, Pair, SystemResult
from .model import Column, Estimate, Table, TableSet
from .scores import DIFFERENCE, failure_notes, metric_columns, value_of

_SYSTEM = Column("system", "system", "text")
_TIME = Column("seconds", "time", "seconds")
_P = Column("p_value", "p", "p")
_INTERVAL = Column("interval", "CoNLL\n95% interval", "interval", opens_block=True)
_GAP_INTERVAL = Column("difference_interval", "Δ\n95% interval", "difference interval")
_OUTCOMES = [Column(name, name, "count") for name in ("wins", "ties", "losses")]
# A column, with a value for each system.
_Filled = tuple[Column, list[Any]]


def comparison_tables(
    comparison: Comparison, chosen: Sequence[str] = (), with_pairs: bool = False
) -> TableSet:
    tables, notes = [_systems_table(comparison, chosen)], list(_notes(comparison))
    if with_pairs and comparison.pairs:
        tables.append(_pairs_table(comparison))
        notes += verdict(comparison.pairs)
    return TableSet(tables, comparison.signature, notes, comparison.warnings)


def _systems_table(comparison: Comparison, chosen: Sequence[str]) -> Table:
    systems = comparison.systems
    first = systems[0]

    def filled(column: Column, value: Callable[[SystemResult], object]) -> _Filled:
        return column, list(map(value, systems))

    columns = [filled(_SYSTEM, lambda one: one.name)]
    for name, own in comparison.corpora.items():
        columns.append((Column(f"conll_{name}", name, marks_best=True), _scores(own, "conll_f1")))
    metrics = metric_columns(chosen, marks_best=True)
    if comparison.corpora:
        metrics[-1] = metrics[-1]._replace(title="mean")
    shown = metrics[-1:] if comparison.corpora and not chosen else metrics
    columns += [(column, _scores(comparison, column.name)) for column in shown]
    other = "without" if first.results[0][0].settings.singletons else "with"
    singletons = Column(f"conll_{other}_singletons", f"{other}\nsingletons", marks_best=True)
    columns.append(filled(singletons, lambda one: one.conll_other_singletons))
    # Each of these is named after a field of the system's result.
    intervals = _TIME, _INTERVAL, _GAP_INTERVAL, _P
    for column in DIFFERENCE, *(intervals if first.interval else (_P, _TIME)):
        values = [getattr(one, column.name) for one in systems]
        columns += [(column, values)] * any(value is not None for value in values)
    if any(one.run_names for one in systems):
        columns.append(filled(Column("runs", "runs", "count"), lambda one: len(one.results)))
    if any(one.failed for one in systems):
        columns.append(filled(Column("failed", "failed", "count"), lambda one: len(one.failed)))
    heads, cells = zip(*columns, strict=True)
    return Table("systems", heads, list(zip(*cells, strict=True)))


def _scores(comparison: Comparison, name: str) -> list[Estimate | None]:
    metric, _, part = name.partition("_")

    def estimate(system: SystemResult) -> Estimate | None:
        if (mean := value_of(system.metrics, name)) is None:
            return None
        holds = name == "conll_f1" and system.differs
        return Estimate(mean, system.sd[metric][part] if system.sd else None, holds)

    return list(map(estimate, comparison.systems))


def _pairs_table(comparison: Comparison) -> Table:
    first = comparison.pairs[0]
    columns = [_SYSTEM, Column("reference", "against", "text"), DIFFERENCE, *_OUTCOMES]
    columns += [one for one in (_GAP_INTERVAL, _P) if getattr(first, one.name) is not None]
    rows = [[getattr(pair, column.name) for column in columns] for pair in comparison.pairs]
    return Table("pairs", columns, rows, "Documents won, tied and lost", labels=2)


def verdict(pairs: Sequence[Pair]) -> list[str]:
    """Which differences hold, in plain sentences."""
    beaten: dict[str, list[str]] = {}
    for pair in (one for one in pairs if one.holds):
        better, worse = (pair.system, pair.reference)[:: 1 if pair.difference > 0 else -1]
        beaten.setdefault(better, []).append(worse)
    sentences = [
        f"{name} is better than {_listed(others)} (p < {SIGNIFICANCE_LEVEL})."
        for name, others in beaten.items()
    ]
    if unsure := [one for one in pairs if one.p_value is not None and not one.holds]:
        apart = ", or ".join(f"{one.system} from {one.reference}" for one in unsure)
        sentences.append(f"The test cannot tell {apart}.")
    return [" ".join(sentences)] if sentences else []


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _notes(comparison: Comparison) -> Iterator[str]:
    systems, first = comparison.systems, comparison.systems[0]
    for system in systems:
        for result in chain(*system.results):
            yield from failure_notes(system.name, result)
    if comparison.corpora:
        yield "Each corpus's column is CoNLL. The others are plain means over the corpora."
    if any(system.sd for system in systems):
        yield "± is the standard deviation over runs, whose option_group the tests take in."
    if comparison.pairs:
        reference = "the first row" if first.difference is None else comparison.pairs[0].reference
        tested = "; p is Holm-corrected" * (comparison.pairs[0].p_value is not None)
        yield f"Δ is CoNLL minus {reference}'s{tested}. The best is marked."
    if "|seed:" in comparison.signature and first.interval is None:
        from scorer.significance import MIN_DOCUMENTS

        sizes = ", ".join(str(len(result.documents)) for result in first.results[0])
        rest = "2 in each corpus. They have" if comparison.corpora else "the corpus has"
        need = f"resampling needs {MIN_DOCUMENTS} documents to be trusted, and {rest} {sizes}"
        yield f"No intervals: {need}."
