"""What was changed in an answer before it was scored."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

# Kinds of repair that more than one module reports or looks for.
DROPPED, EXTRA_TEXT, CUT_OFF = "dropped word", "text around the answer", "cut-off answer"


class Repair(NamedTuple):
    # A noun phrase for the fault, such as "dropped word".
    kind: str
    # The position of the word at which it was found.
    word: int
    detail: str = ""


def summary(repairs: Iterable[Repair]) -> str:
    counts = Counter(repair.kind for repair in repairs)
    kinds = ", ".join(f"{kind} {count:,}" for kind, count in counts.most_common())
    return f"{counts.total():,} repair{'s' * (counts.total() != 1)} ({kinds})"
