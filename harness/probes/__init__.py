"""Probes: test sets of ambiguous pronouns, each scored as in its paper."""
