import pytest

from resolvers.llm.windows import Windows
from scorer import Document


def windows_of(lengths, size, overlap):
    """The bounds of the windows over sentences of these lengths, if each is answered in full."""
    windows = Windows(Document.from_words([["word"] * n for n in lengths]), size, overlap)
    found = [windows.after(0)]
    while found[-1].stop < sum(lengths):
        found.append(windows.after(found[-1].stop, found[-1].start))
    return [(window.start, window.stop) for window in found]


@pytest.mark.parametrize(
    ("lengths", "size", "overlap", "expected"),
    [
        ([10] * 5, None, None, [(0, 50)]),
        ([10] * 5, 50, 10, [(0, 50)]),
        ([10] * 5, 25, 0, [(0, 20), (20, 40), (40, 50)]),
        ([10] * 5, 30, 15, [(0, 30), (20, 50)]),
        # A window ends with a sentence only if it then keeps half of its new words.
        ([10, 20], 20, 0, [(0, 10), (10, 30)]),
        ([9, 21], 20, 0, [(0, 20), (20, 30)]),
        # The default overlap is a sixth of the window, up to 100 words.
        ([50], 30, None, [(0, 30), (25, 50)]),
        ([1000], 900, None, [(0, 900), (800, 1000)]),
    ],
)
def test_windows(lengths, size, overlap, expected):
    assert windows_of(lengths, size, overlap) == expected


def test_a_window_starts_after_the_last_even_if_little_was_answered():
    assert Windows(Document.from_words([["word"] * 50]), 20, 10).after(3, 0) == range(1, 21)
