"""Sentences as the parser's networks take them: in padded batches, with tags for their words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..features import Array, hash_of, shape_of


def word_tags(form: str) -> list[int]:
    """Hash the word's shape and its last one, two and three letters."""
    suffixes = (f"{length} {form.lower()[-length:]}" for length in (1, 2, 3))
    return [hash_of(tag) for tag in (f"shape {shape_of(form)}", *suffixes)]


def batches_by_length(lengths: Sequence[int], max_words: int) -> Iterator[list[int]]:
    """Group sentences' indices by length, into batches of `max_words` with the padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > max_words:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


class Layout(NamedTuple):
    """A batch's words in a grid with a row for each sentence, which starts with the root."""

    lengths: Array  # [sentences]
    grid: Array  # [sentences, 1 + longest]: each word's number, from 1. All else is 0.
    places: Array  # [words]: where each is in the flattened grid

    @classmethod
    def of(cls, lengths: Sequence[int]) -> "Layout":
        sizes, positions = np.array(lengths, np.int64), np.arange(1 + max(lengths))
        places = np.flatnonzero((positions > 0) & (positions <= sizes[:, None]))
        grid = np.zeros((len(sizes), len(positions)), np.int64)
        grid.flat[places] = 1 + np.arange(len(places))
        return cls(sizes, grid, places)

    def places_of(self, heads: ArrayLike) -> Array:
        """Return the place of each word's head, given its number in the sentence."""
        places: Array = self.places - self.places % self.grid.shape[1] + np.asarray(heads)
        return places
