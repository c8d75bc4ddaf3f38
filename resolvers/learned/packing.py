"""The networks' output as bytes for the cache: a compressed NumPy archive, without pickle."""

import io
from collections.abc import Sequence
from itertools import chain, pairwise
from zipfile import BadZipFile

import numpy as np

from .. import Mention
from ..neural.features import Array
from .scored import ScoredMention

VERSION = 1


def pack(mentions: Sequence[ScoredMention]) -> bytes:
    """Keep exactly what decides the entities, and three digits of what only words the reasons."""
    arrays = _arrays(mentions) if mentions else {}
    stream = io.BytesIO()
    np.savez_compressed(stream, version=VERSION, size=len(mentions), **arrays)  # type: ignore[arg-type]
    return stream.getvalue()


def _arrays(mentions: Sequence[ScoredMention]) -> dict[str, Array]:
    rows = [
        (len(m.mention.nodes), len(m.antecedents), m.mention.head, m.is_likely, m.is_name, m.gender)
        for m in mentions
    ]
    # As logarithms, small probabilities survive in half precision.
    with np.errstate(divide="ignore"):
        ablations = [np.log(m.probabilities[1:]).astype(np.float16) for m in mentions]
    return {
        "mentions": np.array(rows, np.int32),
        "nodes": np.fromiter(chain.from_iterable(m.mention.nodes for m in mentions), np.int32),
        "antecedents": np.fromiter(chain.from_iterable(m.antecedents for m in mentions), np.int32),
        "probabilities": np.concatenate([m.probabilities[0] for m in mentions]),
        "ablations": np.concatenate(ablations, axis=1),
        "pair_features": np.concatenate([m.pair_features for m in mentions]),
        "types": np.stack([m.types for m in mentions]),
    }


def unpack(packed: bytes) -> list[ScoredMention]:
    """The inverse of `pack`. It raises ValueError for another version or a damaged archive."""
    try:
        with np.load(io.BytesIO(packed), allow_pickle=False) as archive:
            if archive["version"] != VERSION:
                raise ValueError("the scores are in another version's format")
            return _mentions(dict(archive)) if archive["size"] else []
    except (KeyError, BadZipFile, EOFError) as error:
        raise ValueError("the scores are damaged") from error


def _mentions(arrays: dict[str, Array]) -> list[ScoredMention]:
    lengths, widths, *_ = arrays["mentions"].T
    first = arrays["probabilities"]
    probabilities = np.vstack([first, np.exp(arrays["ablations"], dtype=first.dtype)])
    nodes, antecedents = arrays["nodes"].tolist(), arrays["antecedents"].tolist()
    slices = _slices(lengths), _slices(widths), _slices(widths + 1)
    return [
        ScoredMention(
            Mention(tuple(nodes[words]), head),
            bool(is_likely),
            bool(is_name),
            gender,
            antecedents[pairs],
            probabilities[:, columns],
            arrays["pair_features"][pairs],
            types,
        )
        for (_, _, head, is_likely, is_name, gender), words, pairs, columns, types in zip(
            arrays["mentions"].tolist(), *slices, arrays["types"], strict=True
        )
    ]


def _slices(lengths: Array) -> list[slice]:
    return [slice(*ends) for ends in pairwise([0, *np.cumsum(lengths).tolist()])]
