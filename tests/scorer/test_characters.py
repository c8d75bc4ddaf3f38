"""Moving mentions from one tokenisation of a text to another."""

import pytest

from scorer import Document, InputError
from scorer.characters import project_mentions
from scorer.problems import Log

SOURCE = Document.from_words([["Ada", "Berg's", "boat"]], [[(0, 2)], [(2, 3)]])


@pytest.mark.parametrize(
    ("words", "nodes", "warnings"),
    [("Ada Berg 's boat", [(0, 1, 2), (3,)], 0), ("Ada Berg 'sboat", [(0, 1, 2), (2,)], 2)],
)
def test_a_mention_takes_the_words_that_it_touches(words, nodes, warnings):
    log = Log()
    moved = project_mentions(SOURCE, Document.from_words([words.split()]), log)
    assert ([a.nodes for a in moved.annotations], len(log.warnings)) == (nodes, warnings)


def test_another_text_is_refused_where_it_differs():
    with pytest.raises(InputError, match=r"goes on 'boat' where .* has 'ship'"):
        project_mentions(SOURCE, Document.from_words([["Ada", "Berg's", "ship"]]), Log())
