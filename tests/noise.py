"""Gold annotation as a model would write it, with faults."""

import random

from scorer.spacing import with_no_break_spaces


def tagged(document, window=None, label=lambda number: f"e{number + 1}"):
    """A token for each word, with the tags of the mentions that lie within the window."""
    window, tags = window or range(len(document.forms)), {}
    spans = {(m.start, m.end): at for at, entity in enumerate(document.entities) for m in entity}
    for (start, end), number in sorted(spans.items()):
        if window.start <= start < end <= window.stop:
            name = label(number)
            tags.setdefault(start, []).append(f"[{name}" + "]" * (end == start + 1))
            if end > start + 1:
                tags.setdefault(end - 1, []).append(f"{name}]")
    return [
        with_no_break_spaces(document.forms[at]) + ("|" + ",".join(tags[at]) if at in tags else "")
        for at in window
    ]


def garbled(tokens, share, kinds=("drop", "add", "change"), seed=0):
    """A dropped word takes its tags with it."""
    chance, result = random.Random(f"{seed} {len(tokens)}"), []
    for token in tokens:
        kind = chance.choice(kinds) if chance.random() < share else None
        other = chance.choice(["the", "very", "of", "zebra", ",", "said"])
        _, bar, tags = token.partition("|")
        result += {"drop": [], "add": [other, token], "change": [other + bar + tags]}.get(
            kind, [token]
        )
    return result
