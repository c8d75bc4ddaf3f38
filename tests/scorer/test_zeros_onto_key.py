"""Which empty nodes a mention holds once it is written onto a key's lines."""

import pytest

import scorer
from scorer.conversion import Conversion
from scorer.document import empty_node
from scorer.problems import Log

from ..support import conllu_text, parse

ZERO = empty_node(0, 1)


@pytest.mark.parametrize(
    ("response", "nodes"),
    [
        # It cannot know the key's empty nodes, so its span takes them in.
        ("a=(e1--1 b=e1) c", (0, ZERO, 1)),
        ("a=(e1--1 b=e1) c #3:obj", (0, ZERO, 1)),
        # It has the same ones, so it has left this one out on purpose.
        ("a=(e1[1/2]--1) #1:obj b=(e1[2/2]--1) c", (0, 1)),
    ],
)
def test_a_span_takes_in_the_keys_empty_nodes_unless_the_response_has_them(
    response, nodes, tmp_path
):
    key, path = parse(conllu_text("a #1:obj b c")), tmp_path / "out.conllu"
    Conversion("conllu").write([parse(conllu_text(response))], path, Log(), [key])
    assert [mention.nodes for mention in next(scorer.read(path)).annotations] == [nodes]
