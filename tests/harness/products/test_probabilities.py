"""A reader sees an entity's probability: the sum over its mentions, not their maximum."""

import json
import re

import pytest

from tests.support import run

TEXT = "Ada met Eva . Ada sang . She left ."
# The real decoder, on fixed probabilities for having no antecedent and for each earlier mention.
# *She* gives Eva 0.35, and each of Ada's two mentions 0.3.
RESOLVER = """
from types import SimpleNamespace
import numpy as np
from resolvers import Mention
from resolvers.learned import Options
from resolvers.learned.decoding import decode
from resolvers.learned.scored import ScoredMention
NEEDS = set()
ROWS = {0: [1.0], 2: [1.0, 0.0], 4: [0.05, 0.95, 0.0], 7: [0.05, 0.3, 0.35, 0.3]}
def resolve(document, mentions):
    scored = [
        ScoredMention(Mention((at,), at), True, False, 0, range(k), np.array([row]), np.zeros(k))
        for k, (at, row) in enumerate(ROWS.items())
    ]
    return decode(document, scored, SimpleNamespace(has_singletons=True, has_heads=True), Options())
"""


@pytest.fixture
def resolve(write):
    def output(*options):
        files = write("story.txt", TEXT), "--resolver", write("fixed.py", RESOLVER)
        done = run("resolve", *files, *options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return output


def test_the_cast_gives_the_pronoun_to_the_entity_with_the_larger_sum(resolve):
    assert resolve("--format", "csv").splitlines()[1].startswith('story,Ada,"",person,she,3,')


@pytest.mark.parametrize(("threshold", "subject"), [("0.585", "Ada"), ("0.59", "She")])
def test_the_threshold_is_compared_with_the_sum_over_every_way(resolve, threshold, subject):
    # The second *Ada* is herself 0.95 sure, so *She* is 0.3 + 0.3 * 0.95.
    text = resolve("--format", "text", "--threshold", threshold)
    assert text == TEXT.replace("She", subject)


def test_the_page_shows_how_sure_it_is_that_a_mention_is_its_entity(resolve):
    data = json.loads(re.search('id="data">(.*?)</script>', resolve("--format", "html"))[1])
    sureness = {row[0]: row[6] for row in data["documents"][0]["mentions"]}
    # *She* is Ada through the first mention, or through the second, which is itself in doubt.
    assert sureness == pytest.approx({0: 1, 2: 1, 4: 0.95, 7: 0.3 + 0.3 * 0.95})
