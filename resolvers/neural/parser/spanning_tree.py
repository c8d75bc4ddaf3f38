"""The best tree under a sentence's arc scores."""

import networkx
import numpy as np

from ..features import Array

# The spanning tree is sought among each word's likeliest heads.
_HEADS_TRIED = 6
_MIN_LOG_PROBABILITY = -50
# More than a tree can lose in any other way, so that only one word becomes a root.
_ROOT_COST = 1e4


def best_heads(arcs: Array) -> list[int]:
    """Return each word's head, from scores of [words, 1 + words]. The root's head is 0."""
    heads: list[int] = arcs.argmax(1).tolist()
    return heads if _is_tree(heads) else _spanning_tree(arcs)


def _is_tree(heads: list[int]) -> bool:
    # Each round doubles the steps taken upward. Only a word in or under a cycle never reaches 0.
    ancestors = [0, *heads]
    for _ in range(len(ancestors).bit_length()):
        ancestors = [ancestors[head] for head in ancestors]
    return heads.count(0) == 1 and not any(ancestors)


def _spanning_tree(arcs: Array) -> list[int]:
    graph: networkx.DiGraph[int] = networkx.DiGraph()
    likeliest = np.argsort(-arcs)[:, : min(_HEADS_TRIED, len(arcs))].tolist()
    log_probabilities = arcs - np.logaddexp.reduce(arcs, 1, keepdims=True)
    for word, scores in enumerate(log_probabilities.clip(min=_MIN_LOG_PROBABILITY).tolist(), 1):
        # Adding the previous word guarantees that some tree with one root exists.
        for head in sorted({0, word - 1, *likeliest[word - 1]} - {word}):
            graph.add_edge(head, word, weight=scores[head] - _ROOT_COST * (head == 0))
    tree = networkx.maximum_spanning_arborescence(graph)
    return [next(tree.predecessors(word)) for word in range(1, len(arcs) + 1)]
