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
    pairs = []
    for component in _components(weights):
        pairs += _match_among(component, weights) if component[1:] else component
    return pairs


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


def best_total(weights: Weights) -> float:
    """Ties do not matter to a total, so the pairs are solved in whichever way is quickest."""
    in_row, in_column = Counter(map(itemgetter(0), weights)), Counter(map(itemgetter(1), weights))
    matched, contested = [], {}
    for pair, weight in weights.items():
        if in_row[pair[0]] == 1 == in_column[pair[1]]:
            matched.append(weight)
        else:
            contested[pair] = weight
    is_small = 0 < len(contested) <= _PAIRS_AT_ONCE
    pairs = _match_among(list(contested), weights) if is_small else match_by_component(contested)
    return fsum(matched + [weights[pair] for pair in pairs])


def _components(weights: Weights) -> Iterator[Pairs]:
    # scipy's connected_components would cost a third of a second in imports.
    columns_of: dict[int, list[int]] = {}
    rows_of: dict[int, list[int]] = {}
    for row, column in weights:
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
