"""`probe` on two tiny novels, whose scores are worked out by hand."""

import csv
import json
import re

import pytest

from tests.support import assert_refused, run, run_json

TEXT = (
    "“_I_ saw Eva, and she saw you,” said Ada.\n\n"
    "“My dear Ada,” said Eva, “Tom likes me.”\n\n"
    "“We want my boat,” said the crowd.\n"
)
# Each quotation's speaker, and its pieces, with the characters of each mention in them.
QUOTATIONS = [
    ("Ada", {"_I_ saw Eva, and she saw you,": {"Eva": ["Eva"], "she": ["Eva"], "you": ["Tom"]}}),
    (
        "Eva",
        {
            "My dear Ada,": {"My dear Ada": ["Ada"], "Ada": ["Ada"]},
            "Tom likes me.": {"Tom": ["Tom"]},
        },
    ),
    ("_group", {"We want my boat,": {"We": ["Ada", "Eva"], "my boat": ["Boat"]}}),
]
RIGHT = [["I", "Ada", "Ada#2"], ["Eva", "she", "My", "Eva#2", "me"], ["you", "Tom"]]


def span(text, phrase):
    """`Ada#2` is the second *Ada*."""
    phrase, _, number = phrase.partition("#")
    return list(re.finditer(re.escape(phrase), text))[int(number or 1) - 1].span()


def write_novel(folder, text, quotations):
    folder.mkdir(parents=True)
    (folder / "novel_text.txt").write_text(text, encoding="utf-8")
    (folder / "character_info.csv").write_text(
        "Main Name,Category\nAda,major\nEva,major\nTom,minor"
    )
    rows = [["speaker", "quoteByteSpans", "mentionSpansList", "mentionEntitiesList"]]
    for speaker, pieces in quotations:
        spans = [list(span(text, piece)) for piece in pieces]
        inner = [
            [[start + edge for edge in span(piece, mention)] for mention in mentions]
            for (start, _), (piece, mentions) in zip(spans, pieces.items(), strict=True)
        ]
        rows.append([speaker, spans, inner, [list(found.values()) for found in pieces.values()]])
    with (folder / "quotation_info.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


@pytest.fixture
def suite(tmp_path):
    write_novel(tmp_path / "novels" / "sisters", TEXT, QUOTATIONS)
    return tmp_path / "novels"


def record(entities, speakers=None, text=TEXT):
    words = list(re.finditer(r"[^\W_]+|\S", text))

    def mention(phrase):
        start, end = span(text, phrase)
        inside = [at for at, word in enumerate(words) if start <= word.start() < end]
        return {"start": inside[0], "end": inside[-1] + 1}

    quotations = [
        dict(zip(("start_char", "end_char"), span(text, phrase), strict=True), speaker=speaker)
        for phrase, speaker in (speakers or {}).items()
    ]
    fields = {"text": text, "words": [word[0] for word in words], "quotations": quotations}
    return json.dumps(fields | {"entities": [list(map(mention, e)) for e in entities]}) + "\n"


@pytest.fixture
def score(suite, write):
    def novel(*arguments, **options):
        path = write("out.jsonl", record(*arguments, **options))
        return run_json("probe", path, "--suite", suite)["systems"][0]["novels"][0]

    return novel


def test_references_are_counted_once_by_kind_and_without_groups(score):
    found = score(RIGHT)
    counts = {"all": 8, "I": 3, "you": 1, "he_or_she": 1, "name": 3, "speakers": 2}
    assert found["counts"] == counts
    assert found["accuracy"] == dict.fromkeys(counts, 1.0) | {"speakers": None}
    assert (found["merged"], found["split"], found["merges_major_characters"]) == ([], [], False)


def test_one_entity_is_paired_with_only_one_character(score):
    found = score([RIGHT[0] + RIGHT[1], RIGHT[2]], {"I_ saw Eva, and she saw": 0, "My dear Ada": 0})
    # The entity is Eva's, who has four references to Ada's two.
    assert found["accuracy"]["all"] == 6 / 8
    assert found["accuracy"]["name"] == 2 / 3
    both = ["Eva", "Ada"]
    assert found["merged"] == [{"characters": both, "references": 6, "major_by_names": both}]
    assert found["merges_major_characters"]


def test_a_merge_with_a_minor_character_is_listed_but_not_flagged(score):
    found = score([RIGHT[0], RIGHT[1] + RIGHT[2]])
    assert [merge["characters"] for merge in found["merged"]] == [["Eva", "Tom"]]
    assert not found["merges_major_characters"]


def test_a_split_character_keeps_one_part(score):
    found = score([RIGHT[0], ["Eva", "she"], ["My", "me"], RIGHT[2]])
    assert found["accuracy"]["all"] == 6 / 8
    assert found["split"] == [{"character": "Eva", "references": 4, "parts": [2, 2]}]


def test_the_shortest_mention_holds_a_reference(score):
    assert score([*RIGHT, ["My dear Ada"]])["accuracy"]["all"] == 1
    assert score([["I", "My dear Ada"], *RIGHT[1:]])["accuracy"]["all"] == 1


@pytest.mark.parametrize(
    ("speakers", "accuracy"),
    [
        ({"saw Eva, and she saw you": 0, "My dear Ada": 1, "Tom likes me": 1}, 1),
        ({"saw Eva, and she saw you": 1, "My dear Ada": 1, "Tom likes me": 1}, 0.5),
        ({"saw Eva, and she saw you": None, "My dear Ada": 0, "Tom likes me": 1}, 0.5),
        ({"saw Eva": 0}, 0),
    ],
)
def test_speakers(score, speakers, accuracy):
    assert score(RIGHT, speakers)["accuracy"]["speakers"] == accuracy


def test_spaces_and_punctuation_may_differ(score):
    plain = " ".join(TEXT.replace("_", "").replace("“", '" ').replace("”", ' "').split())
    assert score(RIGHT, text=plain)["accuracy"]["all"] == 1


def test_every_novel_counts_the_same_and_a_missing_one_scores_0(suite, write):
    write_novel(suite / "short", "“I go,” said Ada.", [("Ada", {"I go,": {}})])
    found = run_json("probe", write("out.jsonl", record(RIGHT)), "--suite", suite)
    mean = found["systems"][0]["mean"]
    assert (mean["all"], mean["name"], mean["speakers"]) == (0.5, 1, None)
    assert "short, which scores 0" in found["warnings"][0]


def test_a_resolver_scores_as_its_output_does(suite, write, tmp_path):
    resolver = write(
        "mine.py",
        "from resolvers import Quotation, Resolution, Mention\nNEEDS = set()\n"
        "def resolve(document, _):\n"
        "    at = [i for i, form in enumerate(document.forms) if form in ('Eva', 'me')]\n"
        "    eva = [Mention((i,), i) for i in at]\n"
        "    return Resolution([eva], quotations=[Quotation(at[0] + 9, at[2] + 1, eva[0])])\n",
    )
    out = tmp_path / "out.jsonl"
    run("resolve", suite / "sisters" / "novel_text.txt", "--resolver", resolver, "-o", out)
    live, stored = run_json("probe", resolver, out, "--suite", suite)["systems"]
    assert live["novels"] == stored["novels"]
    assert (live["mean"]["all"], live["mean"]["speakers"]) == (2 / 8, 0.5)
    printed = run("probe", out, "--suite", suite / "sisters").stdout
    assert "no entity holds most" in " ".join(printed.split())


def test_faults_are_located(suite, write, tmp_path):
    other = write("other.jsonl", record(RIGHT, text=TEXT.replace("likes", "loves")))
    assert_refused(run("probe", other, "--suite", suite), "'ovesme", "sisters has 'ikesme")
    assert_refused(run("probe", "giant", "--suite", tmp_path), "there is no novel here")
    with (suite / "sisters" / "quotation_info.csv").open("a") as file:
        file.write('Ada,"[[5, 9000]]",[[]],[[]]\n')
    assert_refused(run("probe", "giant", "--suite", suite), "quotation_info.csv, line 5", "9000")
