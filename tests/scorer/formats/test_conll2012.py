"""Parts and speakers in CoNLL-2012."""

import pytest

import scorer
from scorer.fingerprint import digest


def part(header, speakers=("-", "-"), labels=("(0)", "(0)")):
    rows = zip(("I", "me"), speakers, labels, strict=True)
    lines = [f"d 0 {at} {w} X * - - - {who} * {label}\n" for at, (w, who, label) in enumerate(rows)]
    return f"#begin document {header}\n{''.join(lines)}\n#end document\n"


@pytest.mark.parametrize(
    ("header", "id"),
    [("(d); part 000", "d"), ("(d); part 012", "d_12"), ("(d);", "d"), ("a;b", "a;b")],
)
def test_the_part_number_belongs_to_the_id(write, header, id):
    assert [document.id for document in scorer.read(write("a.conll", part(header)))] == [id]


def test_parts_are_paired_by_number_in_any_order(write):
    first, second = part("(d); part 001"), part("(d); part 002", labels=("(0)", "(1)"))
    result = scorer.score(write("key.conll", first + second), write("out.conll", second + first))
    assert result.metrics["muc"].f1 == 1


def test_each_words_speaker_is_read_and_written(write, tmp_path):
    (document,) = scorer.read(write("a.conll", part("(d)", ("Ada", "-"))))
    assert document.word_speakers == ["Ada", None]
    for name in "b.conll", "b.jsonlines":
        scorer.write(document, tmp_path / name)
        assert next(scorer.read(tmp_path / name)).word_speakers == ["Ada", None]
    scorer.write(document, tmp_path / "b.conllu")
    assert next(scorer.read(tmp_path / "b.conllu")).sentences[0].speaker == "Ada"


def test_speakers_change_neither_the_digest_nor_the_sentences_that_resolvers_see(write):
    (named,) = scorer.read(write("a.conll", part("(d)", ("Ada", "Bo"))))
    (plain,) = scorer.read(write("b.conll", part("(d)")))
    assert (digest(named), named.sentences) == (digest(plain), plain.sentences)
    assert plain.word_speakers == ()
