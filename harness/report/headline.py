"""The report's headline: which system is ahead, and whether its lead is significant."""

from collections.abc import Sequence

from ..evaluation.comparison import SIGNIFICANCE_LEVEL, Comparison


def headline(comparisons: Sequence[Comparison], reference: int) -> str:
    """Return the headline for one reference. `comparisons` has an entry for each reference."""
    systems = comparisons[reference].systems
    scores = [100 * system.metrics["conll"].f1 for system in systems]
    best, *others = sorted(range(len(systems)), key=lambda index: -scores[index])
    name, mean = systems[best].name, "mean " * bool(comparisons[reference].corpora)
    if not others:
        return f"{name} has a {mean}CoNLL score of {scores[best]:.2f}."
    second = others[0]
    if (lead := scores[best] - scores[second]) == 0:
        return f"{name} and {systems[second].name} are level, at {mean}CoNLL {scores[best]:.2f}."
    # If either of the two is the reference, quote the same test as the table.
    against, tested = (second, best) if reference == second else (best, second)
    row = comparisons[against].systems[tested]
    ahead = f"{name} is ahead with {mean}CoNLL {scores[best]:.2f}"
    ahead += f", {lead:.2f} above {systems[second].name}"
    if row.p_value is None:
        return f"{ahead}. The lead was not tested."
    if row.differs:
        return f"{ahead}, and the lead is significant (p\u00a0<\u00a0{SIGNIFICANCE_LEVEL})."
    return f"{ahead}, but the lead is not significant (p\u00a0=\u00a0{row.p_value:.3f})."
