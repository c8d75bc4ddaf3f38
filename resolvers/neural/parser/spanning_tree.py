"""The best tree under a sentence's arc scores (Chu and Liu 1965, Edmonds 1967)."""

import numpy as np

from ..features import Array

# More than a tree can lose in any other way, so that only one word becomes a root.
_ROOT_COST = 1e7


def best_heads(arcs: Array) -> list[int]:
    """Return each word's head, from scores of [words, 1 + words]. The root's head is 0."""
    heads: list[int] = arcs.argmax(1).tolist()
    if heads.count(0) == 1 and not _cycle([0, *heads]):
        return heads
    scores = np.pad(arcs.astype(np.float64), ((1, 0), (0, 0)))
    scores[1:, 0] -= _ROOT_COST
    return list(map(int, _spanning_tree(scores)[1:]))


def _cycle(heads: list[int]) -> list[int]:
    """Return the nodes of some cycle, or none. Node 0 is the root."""
    reached_from = [0] * len(heads)
    for start in range(1, len(heads)):
        path, node = [], start
        while node and not reached_from[node]:
            reached_from[node] = start
            path.append(node)
            node = heads[node]
        if reached_from[node] == start:
            return path[path.index(node) :]
    return []


def _spanning_tree(scores: Array) -> Array:
    """Return each node's head, from scores of [dependents, heads], by contracting a cycle."""
    np.fill_diagonal(scores, -np.inf)
    heads: Array = scores.argmax(1)
    if not (nodes := _cycle(heads.tolist())):
        return heads
    cycle, others = np.array(nodes), np.delete(np.arange(len(heads)), nodes)
    # An arc into the cycle replaces one of the cycle's own.
    into = scores[cycle][:, others] - scores[cycle, heads[cycle], None]
    out_of = scores[others][:, cycle]
    # The cycle becomes the last node.
    contracted = np.zeros((len(others) + 1, len(others) + 1))
    contracted[:-1, :-1] = scores[others][:, others]
    contracted[-1, :-1], contracted[:-1, -1] = into.max(0), out_of.max(1)
    found = _spanning_tree(contracted)
    outer, cycle_head = found[:-1], found[-1]
    from_cycle = cycle[out_of.argmax(1)]
    heads[others] = np.where(outer == len(others), from_cycle, others.take(outer, mode="clip"))
    heads[cycle[into[:, cycle_head].argmax()]] = others[cycle_head]
    return heads
