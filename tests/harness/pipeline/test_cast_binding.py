"""The built-in resolvers follow a cast, and `learned` does so without its networks."""

import json

import pytest

from resolvers import neural
from tests.support import run, tree_text, unavailable

STORY = tree_text(
    "Ada/PROPN/3/nsubj Berg/PROPN/1/flat sang/VERB/0/root/sing ./PUNCT/3/punct",
    "Ada/PROPN/2/nsubj left/VERB/0/root/leave ./PUNCT/2/punct",
    "She/PRON/2/nsubj ran/VERB/0/root/run ./PUNCT/2/punct",
    "Tom/PROPN/2/nsubj came/VERB/0/root/come ./PUNCT/2/punct",
    "Mr./PROPN/3/nsubj Lind/PROPN/1/flat sat/VERB/0/root/sit ./PUNCT/3/punct",
    "He/PRON/2/nsubj slept/VERB/0/root/sleep ./PUNCT/2/punct",
)
TABLE = "name,other_names\nAda Berg,\nLittle Ada,Ada\nTom,Mr. Lind\n"
CORRECTED = {
    "Ada Berg": ["Ada Berg"],
    "Little Ada": ["Ada", "She"],
    "Tom": ["Tom", "Mr. Lind", "He"],
}


@pytest.fixture
def entities(write):
    def resolve(*options):
        done = run("resolve", write("story.conllu", STORY), "--format", "jsonl", *options)
        assert (done.returncode, done.stderr) == (0, "")
        record = json.loads(done.stdout)
        named = zip(record["cast"], record["entities"], strict=True)
        return {entry["name"]: [mention["text"] for mention in entity] for entry, entity in named}

    return resolve


def test_the_sieves_pronouns_follow_the_cast(entities, write):
    assert entities()["Ada Berg"] == ["Ada Berg", "Ada", "She"]
    table = write("cast.csv", TABLE)
    assert entities("--cast", table) == CORRECTED
    story = table.with_name("story.conllu")
    assert "Little Ada ran" in run("resolve", story, "--cast", table, "--format", "text").stdout
    assert "the cast lists it as Tom" in run("explain", story, "--cast", table).stdout


def test_learned_runs_its_networks_once_for_any_number_of_casts(
    entities, write, tmp_path, monkeypatch
):
    if not neural.is_installed():
        unavailable("the extra 'neural' is not installed")
    from resolvers.learned.resolver import Learned

    calls, score = [], Learned.score
    monkeypatch.setattr(Learned, "score", lambda *given: calls.append(1) or score(*given))
    learned, cache = ("--resolver", "learned"), ("--cache", tmp_path / "cache")
    cast = "--cast", write("cast.csv", TABLE)
    assert entities(*learned, *cast) == CORRECTED
    assert len(calls) == 1
    assert entities(*learned, *cache)["Ada Berg"] == ["Ada Berg", "Ada", "She"]
    monkeypatch.setattr("resolvers.neural.pretrained.load", None)
    assert entities(*learned, *cache, *cast) == CORRECTED
    assert len(calls) == 2
