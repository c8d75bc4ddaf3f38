"""A vote among systems."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
import scorer
from resolvers import Mention
from resolvers.vote import Options, combine
from tests.support import SAMPLE, assert_refused, run, run_json

A, B, C, D = (Mention.span(at, at + 1, at) for at in range(0, 8, 2))


def test_the_majority_s_links_stand_with_their_voters():
    outputs = {"x": [(A, B, C)], "y": [(A, B), (C, D)], "z": [(A, C), (B,)]}
    resolution = combine(outputs, Options())
    assert resolution.entities == [(A, B, C)]
    assert [(link.mention, link.antecedent, link.evidence) for link in resolution.links] == [
        (B, A, "2 of 3 vote for it: x, y; not z"),
        (C, A, "2 of 3 vote for it: x, z; not y"),
    ]
    assert combine(outputs, Options(least=1)).entities == [(A, B, C, D)]
    assert combine(outputs, Options(least=3)).links == ()


def test_spans_of_one_head_are_one_mention_unless_a_voter_has_both():
    short, long, group = (Mention.span(0, end, 0) for end in (1, 2, 5))
    outputs = {"x": [(short, D)], "y": [(long, D)], "z": [(long,)]}
    assert combine(outputs, Options()).entities == [(long, D)]
    outputs = {"x": [(short, D), (group,)], "y": [(group, D)]}
    assert combine(outputs, Options()).links == ()


@given(st.lists(st.lists(st.integers(0, 2), min_size=6, max_size=6), min_size=2, max_size=5))
def test_a_mention_is_linked_just_if_most_put_it_with_an_earlier_one(labels):
    def votes(mention, other):
        return sum(entity_of[mention] == entity_of[other] for entity_of in labels)

    outputs = {
        str(voter): [
            [Mention((at,), at) for at in range(6) if entity_of[at] == n] for n in set(entity_of)
        ]
        for voter, entity_of in enumerate(labels)
    }
    links = {link.mention.head: link.antecedent.head for link in combine(outputs, Options()).links}
    best = {at: max(range(at), key=lambda other: (votes(at, other), other)) for at in range(1, 6)}
    assert links == {at: other for at, other in best.items() if 2 * votes(at, other) > len(labels)}


def test_resolvers_and_files_vote_in_every_command(tmp_path):
    output = tmp_path / "out.jsonl"
    assert run("resolve", "sample", "-o", output).returncode == 0
    spec = f'vote:giant,file={output},"same=sieve:lone_groups=off,compounds=off"'
    sieve, vote = run_json("compare", "sieve", spec, "--jobs", 2)["systems"]
    assert vote["metrics"]["conll"] == sieve["metrics"]["conll"]
    assert (
        "2 of 3 vote for it: file, same; not giant"
        in run("explain", "sample", "--resolver", spec).stdout
    )
    assert "vote" in run("ablate", "vote:sieve,arkref,recency").stdout


def test_a_vote_fails_with_its_voter(tmp_path):
    first, *rest = scorer.read(SAMPLE)
    scorer.write(rest, tmp_path / "part.conllu")
    comparison = harness.compare(f"vote:sieve,arkref,{tmp_path / 'part.conllu'}", keep_going=True)
    assert comparison.systems[0].failed == [first.id]


@pytest.mark.parametrize(
    "spec", ["vote", "vote:sieve", "vote:sieve,sieve", "vote:sieve,giant,least=3"]
)
def test_too_few_voters(spec):
    assert_refused(run("compare", spec), "two or more systems")
