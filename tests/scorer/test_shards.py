"""A corpus that is scored in parts has the scores of the whole."""

import pickle
from dataclasses import replace

import pytest

import scorer
from tests.support import SAMPLE

KEY = list(scorer.read(SAMPLE))
RESPONSE = [d.with_annotations(d.annotations[:: n + 2]) for n, d in enumerate(KEY)]
GOLD, PREDICTED = [[{1, 2, 3}], [{4, 5}, {6, 7}]], [[{1, 2}], [{4, 5, 6, 7}]]


@pytest.mark.parametrize("average", ["corpus", "documents"])
def test_the_sum_is_the_whole_with_its_signature(average):
    parts = [scorer.score(*pair, average=average) for pair in zip(KEY, RESPONSE, strict=True)]
    total = sum(pickle.loads(pickle.dumps(parts)))
    assert total.to_dict() == scorer.score(KEY, RESPONSE, average=average).to_dict()


def test_positions_in_a_list_are_not_ids():
    first = scorer.score_clusters(GOLD, PREDICTED)
    whole = scorer.score_clusters(GOLD + GOLD[:1], PREDICTED + PREDICTED[:1])
    assert (first + scorer.score_clusters(GOLD[:1], PREDICTED[:1])).to_dict() == whole.to_dict()


def test_a_repeated_document_counts_once():
    whole = scorer.score(KEY, RESPONSE)
    with pytest.warns(UserWarning, match="counted once"):
        total = whole + scorer.score(KEY[0], RESPONSE[0])
    assert (total.metrics, total.signature) == (whole.metrics, whole.signature)
    with pytest.raises(scorer.InputError, match="different counts"):
        whole + scorer.score(KEY[0], KEY[0])


def test_unlike_results_are_not_added():
    first, second = scorer.score(KEY[0], KEY[0]), scorer.score(KEY[1], KEY[1])
    others = scorer.score(KEY[1], KEY[1], singletons=True), replace(second, inputs={"trees": "a"})
    for other in others:
        with pytest.raises(scorer.InputError, match="same options"):
            first + other
    with pytest.raises(scorer.InputError, match="across documents"):
        sum(scorer.score(key, key, across_documents="all") for key in KEY)


def test_a_folder_of_shards_is_one_response(tmp_path):
    for rank in 0, 1:
        scorer.write(RESPONSE[rank::2], tmp_path / f"rank-{rank}.conllu")
    assert len(RESPONSE) > 2
    assert scorer.score(SAMPLE, tmp_path).metrics == scorer.score(KEY, RESPONSE).metrics
    scorer.write(RESPONSE[:2], tmp_path / "rank-2.conllu")
    with pytest.raises(scorer.InputError, match="already used"):
        scorer.score(SAMPLE, tmp_path)
