"""Find the one-to-one matching with the greatest total weight, using scipy."""

import importlib.util
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib.machinery import PathFinder
from math import fsum
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

# Positive weights by (row, column). A pair that is absent cannot be matched.
Weights: TypeAlias = Mapping[tuple[int, int], float]
Pairs: TypeAlias = list[tuple[int, int]]
# The most cells that a dense matrix may have: 128 MB.
LARGEST_MATRIX = 16_000_000
# Up to this many pairs, solving one matrix is quicker than solving its components one by one.
_PAIRS_AT_ONCE = 300


@cache
def linear_sum_assignment() -> Callable[[Any], Any]:
    """Return scipy's solver, loaded straight from its extension module if that can be found.

    Importing all of `scipy.optimize` takes longer than scoring a whole test set.
    """
    scipy = importlib.util.find_spec("scipy")
    roots = (scipy and scipy.submodule_search_locations) or ()
    folders = [str(Path(root, "optimize")) for root in roots]
    spec = PathFinder.find_spec("scipy.optimize._lsap", folders)
    if spec and spec.loader and not str(spec.origin).endswith(".py"):
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    else:
        module = importlib.import_module("scipy.optimize")
    solver: Callable[[Any], Any] = module.linear_sum_assignment
    return solver


def match_whole(weights: Weights, rows: int, columns: int) -> Pairs:
    """Solve one matrix of this shape. Empty rows and columns affect how ties are broken."""
    if len(weights) == len({row for row, _ in weights}) == len({column for _, column in weights}):
        return list(weights)
    costs = np.zeros((rows, columns))
    costs[tuple(zip(*weights, strict=True))] = [-weight for weight in weights.values()]
    return _weighted_pairs(linear_sum_assignment()(costs), weights)


def _weighted_pairs(solution: Any, weights: Weights) -> Pairs:
    """Turn a solver's arrays of rows and columns into pairs, without those that have no weight."""
    pairs = zip(solution[0].tolist(), solution[1].tolist(), strict=True)
    return [pair for pair in pairs if pair in weights]


def match_by_component(weights: Weights) -> Pairs:
    """Solve each connected component by itself, which takes far less memory than one matrix."""
    pairs, contested = _split_uncontested(weights)
    for component in _components(contested):
        pairs += _match_among(component, weights)
    return pairs


def best_total(weights: Weights) -> float:
    """Return the total weight of the best matching."""
    pairs, contested = _split_uncontested(weights)
    for batch in _batches(contested):
        pairs += _match_among(batch, weights)
    return fsum(map(weights.__getitem__, pairs))


def _split_uncontested(weights: Weights) -> tuple[Pairs, Pairs]:
    """Separate the pairs that are alone in both their row and their column from the others."""
    in_row, in_column = Counter(map(itemgetter(0), weights)), Counter(map(itemgetter(1), weights))
    if len(in_row) == len(in_column) == len(weights):
        return list(weights), []
    alone: Pairs = []
    contested: Pairs = []
    for pair in weights:
        (alone if in_row[pair[0]] == 1 == in_column[pair[1]] else contested).append(pair)
    return alone, contested


def _batches(pairs: Pairs) -> Iterator[Pairs]:
    """Yield the connected components, with small ones joined into batches."""
    batch: Pairs = []
    for component in _components(pairs) if len(pairs) > _PAIRS_AT_ONCE else [pairs]:
        if batch and len(batch) + len(component) > _PAIRS_AT_ONCE:
            yield batch
            batch = []
        batch += component
    if batch:
        yield batch


def _match_among(pairs: Pairs, weights: Weights) -> Pairs:
    """Solve the smallest matrix that holds these pairs."""
    rows = sorted({row for row, _ in pairs})
    columns = sorted({column for _, column in pairs})
    if len(rows) == 1 or len(columns) == 1:
        return [max(sorted(pairs), key=weights.__getitem__)]
    row_ix = {row: i for i, row in enumerate(rows)}
    column_ix = {column: j for j, column in enumerate(columns)}
    local = {(row_ix[row], column_ix[column]): weights[row, column] for row, column in pairs}
    solve = match_whole if len(rows) * len(columns) <= LARGEST_MATRIX else _match_sparse
    return [(rows[row], columns[column]) for row, column in solve(local, len(rows), len(columns))]


def _components(pairs: Pairs) -> Iterator[Pairs]:
    """Yield the groups of pairs that are connected through shared rows or columns."""
    if len({column for _, column in pairs}) == 1:
        # A shortcut for a response that is one giant entity.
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
    """Solve a component that is too large for a dense matrix."""
    # Imported here for speed: see `scorer.lazy`.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # The solver matches every row and takes no zero weights, so each row gets a spare column,
    # and all weights are raised by one.
    edges = {pair: weight + 1 for pair, weight in weights.items()}
    edges |= {(row, columns + row): 1 for row in range(rows)}
    where = [row for row, _ in edges], [column for _, column in edges]
    graph = csr_array((list(edges.values()), where), shape=(rows, columns + rows))
    return _weighted_pairs(min_weight_full_bipartite_matching(graph, maximize=True), weights)
