"""The tables of `compare`."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from scorer.metrics import METRICS, OPTIONAL
from scorer.significance import MIN_DOCUMENTS

from ..evaluation.comparison import SIGNIFICANCE_LEVEL, Comparison, LinkTest, Pair, SystemResult
from .model import Column, Estimate, Table, TableSet, count_columns
from .scores import DIFFERENCE, column_value, failure_notes, metric_columns

_SYSTEM = Column("system", "system", "text")
_TIME = Column("seconds", "time", "seconds")
_P = Column("p_value", "p", "p")
_INTERVAL = Column("interval", "CoNLL\n95% interval", "interval", opens_block=True)
_DIFFERENCE_INTERVAL = Column("difference_interval", "Δ\n95% interval", "difference interval")
_OUTCOMES = count_columns("wins", "ties", "losses")


def comparison_tables(
    comparison: Comparison, chosen: Sequence[str] = (), with_pairs: bool = False
) -> TableSet:
    tables, notes = [_systems_table(comparison, chosen)], list(_notes(comparison))
    if with_pairs and comparison.pairs:
        tables.append(_pairs_table(comparison))
        notes += significance_notes(comparison.pairs)
    if comparison.link_tests and (with_pairs or not set(chosen).isdisjoint(OPTIONAL)):
        tables.append(_links_table(comparison.link_tests))
    return TableSet(tables, comparison.signature, notes, comparison.warnings)


def _systems_table(comparison: Comparison, chosen: Sequence[str]) -> Table:
    systems = comparison.systems
    first = systems[0]

    columns: list[tuple[Column, list[Any]]] = [(_SYSTEM, [system.name for system in systems])]
    for column, part in zip(_corpus_columns(comparison), comparison.corpora.values(), strict=True):
        columns.append((column, _scores(part, "conll_f1")))
    metrics = metric_columns(chosen, marks_best=True)
    if comparison.corpora:
        metrics[-1] = metrics[-1]._replace(title="mean")
    shown = metrics[-1:] if comparison.corpora and not chosen else metrics
    columns += [(column, _scores(comparison, column.name)) for column in shown]
    other = "without" if first.results[0][0].settings.singletons else "with"
    singletons = Column(f"conll_{other}_singletons", f"{other}\nsingletons", marks_best=True)
    columns.append((singletons, [system.conll_other_singletons for system in systems]))
    # Each of these is named after a field of the system's result.
    intervals = _TIME, _INTERVAL, _DIFFERENCE_INTERVAL, _P
    for column in DIFFERENCE, *(intervals if first.interval else (_P, _TIME)):
        values = [getattr(system, column.name) for system in systems]
        if any(value is not None for value in values):
            columns.append((column, values))
    if any(system.run_names for system in systems):
        columns.append((Column("runs", "runs", "count"), [len(s.results) for s in systems]))
    if any(system.failed for system in systems):
        columns.append((Column("failed", "failed", "count"), [len(s.failed) for s in systems]))
    headers, cells = zip(*columns, strict=True)
    return Table("systems", headers, list(zip(*cells, strict=True)))


def _corpus_columns(comparison: Comparison) -> Iterator[Column]:
    """Yield a column for each corpus, under a name that no other column has."""
    # With several runs, CSV adds a column for each deviation.
    suffixes = ("", "_sd") if any(system.sd for system in comparison.systems) else ("",)
    taken = {f"conll_f1{suffix}" for suffix in suffixes}
    taken |= {"conll_with_singletons", "conll_without_singletons"}
    for corpus in comparison.corpora:
        name = f"conll_{corpus}"
        while any(name + suffix in taken for suffix in suffixes):
            name += "_corpus"
        taken |= {name + suffix for suffix in suffixes}
        yield Column(name, corpus, marks_best=True)


def _scores(comparison: Comparison, name: str) -> list[Estimate | None]:
    metric, _, part = name.rpartition("_")

    def estimate(system: SystemResult) -> Estimate | None:
        if (mean := column_value(system.metrics, name)) is None:
            return None
        is_significant = name == "conll_f1" and system.differs
        return Estimate(mean, system.sd[metric][part] if system.sd else None, is_significant)

    return list(map(estimate, comparison.systems))


def _pairs_table(comparison: Comparison) -> Table:
    first = comparison.pairs[0]
    columns = [_SYSTEM, Column("reference", "against", "text"), DIFFERENCE, *_OUTCOMES]
    columns += [
        test for test in (_DIFFERENCE_INTERVAL, _P) if getattr(first, test.name) is not None
    ]
    rows = [[getattr(pair, column.name) for column in columns] for pair in comparison.pairs]
    units = "Pools" if _across(comparison) else "Documents"
    return Table("pairs", columns, rows, f"{units} won, tied and lost", labels=2)


def _across(comparison: Comparison) -> str | None:
    return comparison.systems[0].results[0][0].settings.across_documents


def _links_table(tests: Sequence[LinkTest]) -> Table:
    interval = _INTERVAL._replace(title="95% interval", opens_block=False)
    figures = [
        column
        for column in (Column("f1", "F1"), interval, DIFFERENCE, _P)
        if any(getattr(test, column.name) is not None for test in tests)
    ]
    rows = [
        [METRICS[test.metric].title, test.system, *(getattr(test, c.name) for c in figures)]
        for test in tests
    ]
    columns = [Column("metric", "metric", "text"), _SYSTEM, *figures]
    return Table("link_tests", columns, rows, "Beyond identity", labels=2)


def significance_notes(pairs: Sequence[Pair]) -> list[str]:
    """Say in words which differences are significant."""
    beaten: dict[str, list[str]] = {}
    for pair in (pair for pair in pairs if pair.holds):
        better, worse = (pair.system, pair.reference)[:: 1 if pair.difference > 0 else -1]
        beaten.setdefault(better, []).append(worse)
    sentences = [
        f"{name} is better than {_listed(others)} (p < {SIGNIFICANCE_LEVEL})."
        for name, others in beaten.items()
    ]
    if unsure := [pair for pair in pairs if pair.p_value is not None and not pair.holds]:
        apart = ", or ".join(f"{pair.system} from {pair.reference}" for pair in unsure)
        sentences.append(f"The test cannot tell {apart}.")
    return [" ".join(sentences)] if sentences else []


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _notes(comparison: Comparison) -> Iterator[str]:
    systems, first = comparison.systems, comparison.systems[0]
    for system in systems:
        for result in chain(*system.results):
            yield from failure_notes(system.name, result)
    yield from comparison.notes
    if _across(comparison) == "all":
        yield "No intervals or tests: documents that share entities cannot be resampled."
    if comparison.corpora:
        yield "Each corpus's column is CoNLL. The others are plain means over the corpora."
    if any(system.sd for system in systems):
        yield "± is the standard deviation over runs, which the significance tests allow for."
    if comparison.pairs:
        reference = "the first row" if first.difference is None else comparison.pairs[0].reference
        tested = "; p is Holm-corrected" * (comparison.pairs[0].p_value is not None)
        yield f"Δ is CoNLL minus {reference}'s{tested}. The best is marked."
    if "|seed:" in comparison.signature and first.interval is None:
        sizes = ", ".join(str(len(result.documents)) for result in first.results[0])
        rest = "2 in each corpus. They have" if comparison.corpora else "the corpus has"
        units = "topics" if _across(comparison) else "documents"
        need = f"resampling needs {MIN_DOCUMENTS} {units} to be trusted, and {rest} {sizes}"
        yield f"No intervals: {need}."
