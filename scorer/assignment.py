"""One-to-one matching of greatest total weight, by scipy."""

import importlib.util
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib.machinery import PathFinder
from math import fsum
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeAlias

# Positive weights by (row, column). A pair that is absent cannot be matched.
Weights: TypeAlias = Mapping[tuple[int, int], float]
Pairs: TypeAlias = list[tuple[int, int]]
# The most cells that a dense matrix may have: 128 MB.
LARGEST_MATRIX = 16_000_000
# Up to here, one matrix takes less time than finding its components.
_PAIRS_AT_ONCE = 300


@cache
def linear_sum_assignment() -> Callable[[Any], Any]:
    """scipy's solver, loaded from its own extension module where that can be found.

    Importing all of `scipy.optimize` takes longer than scoring a whole test set.
    """
    scipy = importlib.util.find_spec("scipy")
    folders = (
        [str(Path(root, "optimize")) for root in scipy.submodule_search_locations or ()]
        if scipy
        else []
    )
    spec = PathFinder.find_spec("scipy.optimize._lsap", folders)
    if spec and spec.loader and not str(spec.origin).endswith(".py"):
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    else:
        module = importlib.import_module("scipy.optimize")
    solver: Callable[[Any], Any] = module.linear_sum_assignment
    return solver


def match_whole(weights: Weights, rows: int, columns: int) -> Pairs:
    """Solve one matrix of this shape. Rows and columns without weights affect how ties fall."""
    if len(weights) == len({row for row, _ in weights}) == len({column for _, column in weights}):
        return list(weights)
    import numpy as np

    costs = np.zeros((rows, columns))
    costs[tuple(zip(*weights, strict=True))] = [-weight for weight in weights.values()]
    found = linear_sum_assignment()(costs)
    pairs = zip(found[0].tolist(), found[1].tolist(), strict=True)
    return [pair for pair in pairs if pair in weights]


def match_by_component(weights: Weights) -> Pairs:
    pairs, contested = _apart(weights)
    for component in _components(contested):
        pairs += _match_among(component, weights)
    return pairs


def best_total(weights: Weights) -> float:
    """Ties do not matter to a total, so the pairs are solved in whichever way is quickest."""
    pairs, contested = _apart(weights)
    for batch in _batches(contested):
        pairs += _match_among(batch, weights)
    return fsum(map(weights.__getitem__, pairs))


def _apart(weights: Weights) -> tuple[Pairs, Pairs]:
    """The pairs that have their row and column to themselves, and the others."""
    in_row, in_column = Counter(map(itemgetter(0), weights)), Counter(map(itemgetter(1), weights))
    if len(in_row) == len(in_column) == len(weights):
        return list(weights), []
    alone: Pairs = []
    contested: Pairs = []
    for pair in weights:
        (alone if in_row[pair[0]] == 1 == in_column[pair[1]] else contested).append(pair)
    return alone, contested


def _batches(pairs: Pairs) -> Iterator[Pairs]:
    """Whole components, the small ones together."""
    batch: Pairs = []
    for component in _components(pairs) if len(pairs) > _PAIRS_AT_ONCE else [pairs]:
        if batch and len(batch) + len(component) > _PAIRS_AT_ONCE:
            yield batch
            batch = []
        batch += component
    if batch:
        yield batch


def _match_among(pairs: Pairs, weights: Weights) -> Pairs:
    rows = sorted({row for row, _ in pairs})
    columns = sorted({column for _, column in pairs})
    if len(rows) == 1 or len(columns) == 1:
        return [max(sorted(pairs), key=weights.__getitem__)]
    row_at = {row: at for at, row in enumerate(rows)}
    column_at = {column: at for at, column in enumerate(columns)}
    local = {(row_at[row], column_at[column]): weights[row, column] for row, column in pairs}
    solve = match_whole if len(rows) * len(columns) <= LARGEST_MATRIX else _match_sparse
    return [(rows[row], columns[column]) for row, column in solve(local, len(rows), len(columns))]


def _components(pairs: Pairs) -> Iterator[Pairs]:
    if len({column for _, column in pairs}) == 1:
        # As from a response that is one entity.
        yield pairs
        return
    # scipy's connected_components would cost a third of a second in imports.
    columns_of: dict[int, list[int]] = {}
    rows_of: dict[int, list[int]] = {}
    for row, column in pairs:
        columns_of.setdefault(row, []).append(column)
        rows_of.setdefault(column, []).append(row)
    for start in list(columns_of):
        component = []
        frontier = [start]
        for row in frontier:
            for column in columns_of.pop(row, ()):
                component.append((row, column))
                frontier += rows_of.pop(column, ())
        if component:
            yield component


def _match_sparse(weights: Weights, rows: int, columns: int) -> Pairs:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # The solver matches every row and takes no zero weights, so each row gets a spare column,
    # and all weights are raised by one.
    edges = {pair: weight + 1 for pair, weight in weights.items()}
    edges |= {(row, columns + row): 1 for row in range(rows)}
    where = [row for row, _ in edges], [column for _, column in edges]
    graph = csr_array((list(edges.values()), where), shape=(rows, columns + rows))
    found = min_weight_full_bipartite_matching(graph, maximize=True)
    pairs = zip(found[0].tolist(), found[1].tolist(), strict=True)
    return [pair for pair in pairs if pair in weights]
