"""The limits on input are those that the manual promises."""

import re

from scorer import limits
from scorer.document import MAX_DECIMAL, decimal_of, empty_node

from ..support import ROOT


def test_the_manual_lists_each_limit():
    manual = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
    section = manual.partition("## Limits")[2].partition("\n## ")[0]
    listed = set(re.findall(r"\d[\d,]*\d", section))
    assert {f"{value:,}" for name, value in vars(limits).items() if name.isupper()} <= listed


def test_empty_nodes_stay_apart_in_the_longest_document():
    for word in 0, limits.DOCUMENT_LINES:
        for decimal in 1, 2, MAX_DECIMAL:
            closing, opening = (empty_node(word, decimal, opens) for opens in (False, True))
            assert word < closing < opening < word + 1
            assert decimal_of(closing) == decimal_of(opening) == decimal
