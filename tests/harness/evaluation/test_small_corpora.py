"""What cannot be said of a corpus of one document, or of one pool."""

import pytest

from tests.support import assert_refused, conllu_text, run, run_json


def corpus(size):
    texts = (conllu_text(f"a=(e{n}--1) a=(e{n}--1) b=(e{n}--1)") for n in range(size))
    return "".join(
        text.replace("id = d", f"id = d{n}\n# meta::genre = g{n}").replace("s1", f"s{n}")
        for n, text in enumerate(texts)
    )


@pytest.mark.parametrize(("sizes", "expected"), [([1], False), ([10, 1], False), ([10, 2], True)])
def test_a_corpus_of_one_document_gives_no_interval(write, tmp_path, sizes, expected):
    for size in sizes:
        write(f"keys/of{size}.conllu", corpus(size))
    keys = tmp_path / "keys"
    (system,) = run_json("compare", keys, "--corpus", keys)["systems"]
    assert (system["interval"] is not None) == expected


def test_a_pool_of_several_genres_is_not_said_to_lack_genre_lines(write):
    key = write("key.conllu", corpus(2))
    done = run("score", key, key, "--across-documents", "all", "--by", "genre")
    assert_refused(done, "a pool has a genre only if")
