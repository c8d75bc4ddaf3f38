"""Stanza's `coref_chains` attribute, which marks every word of a mention."""

import re

from ..problems import Log, Place, quoted
from .brackets import Brackets

ATTRIBUTE = "coref_chains="
_VALUE = re.compile(r"(?:^|\|) *coref_chains=([^|]*)")
_MARK = re.compile(r"(unit|start|middle|end)-(?:repr-)?(id[0-9]+)")
# On one word, a mention ends before the next of its chain starts.
_ORDER = ("end", "middle", "start", "unit")


def read_chains(
    brackets: Brackets, log: Log, document: Place, misc: str, offset: int, line: int
) -> None:
    marks, place = [], document.at(line)
    for mark in (item for value in _VALUE.findall(misc) for item in value.strip().split(",")):
        if found := _MARK.fullmatch(mark):
            marks.append((_ORDER.index(found[1]), found[1], found[2]))
        else:
            log.error(place, f"{quoted(mark)} in coref_chains is no mark such as start-id0.")
    for _, position, chain in sorted(marks):
        if position == "unit":
            brackets.add(chain, offset, offset, line)
        elif position == "start":
            brackets.open(chain, offset, line)
        elif position == "end":
            brackets.close(chain, offset, line)
        elif not brackets.is_open(chain):
            log.error(
                place, f"this word is in the middle of a mention of {chain} that has no start."
            )
