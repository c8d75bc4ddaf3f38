"""Reading and writing the Universal Anaphora format."""

import pytest

import scorer
from scorer.links import bridges_of, located_links

from ...anaphora_files import opening, single, story, ua_text
from ...support import ROOT, conllu_text, parse, real_data, tree_text

pytestmark = pytest.mark.filterwarnings("ignore:.*left out of")


def spans(annotations):
    return [(annotation.entity, annotation.nodes) for annotation in annotations]


def links(document):
    """Each link by the first mentions of its entities, and a bridge's own two mentions."""
    first = {a.entity: a.nodes for a in reversed(document.annotations)}
    named = {(k.kind, first[k.antecedent], first[k.anaphor]) for k in located_links(document)}
    return named, bridges_of(document)


@pytest.mark.parametrize(
    "name", ["a.conllua", "a.conllu", "a.CONLLUA", "a.key", "a.conll", "a.txt"]
)
def test_every_layer_is_read_under_any_name(write, name):
    (document,) = scorer.read(write(name, "\ufeff" + story().replace("\n", "\r\n")))
    assert (document.format, document.forms[:3]) == ("universal-anaphora", ["Ada", "met", "Bo"])
    assert document.entity_ids == ["1", "2", "3", "4"]
    assert spans(document.non_referring) == [("5-Pseudo", (6,))]
    assert spans(document.deixis) == [("1-DD", (0, 1, 2)), ("1-DD", (7,))]
    assert [link[:3] for link in document.entity_links] == [
        ("SplitAnte", "1", "3"),
        ("SplitAnte", "2", "3"),
        ("Bridge", "1", "4"),
    ]
    # The file names the first mention of the entity, not the latest.
    assert bridges_of(document) == {(5,): (0,)}


def test_closings_come_first_and_a_repeated_id_continues_a_mention(write):
    first, second = opening(1, "a"), opening(2, "b")
    text = ua_text(f"a {first}", f"b ){second}{single(3, 'c')}", "c )", f"d {first})")
    (document,) = scorer.read(write("a", text))
    assert spans(document.annotations) == [("1", (0, 1, 3)), ("2", (1, 2)), ("3", (1,))]


@pytest.mark.parametrize(
    ("minimal", "first", "last", "matches"),
    [("2,3", 2, 3, True), ("2,3", 3, 4, False), ("3", 3, 4, True), (None, 2, 4, False)],
)
def test_a_partial_match_holds_the_whole_minimal_span(write, minimal, first, last, matches):
    fields = {"Min": minimal} if minimal else {}
    key = write("key", ua_text(f"w {opening(1, 'a', **fields)}", "w", "w", "w )"))
    cells = {first: opening(1, "a"), last: ")"}
    response = write("response", ua_text(*(f"w {cells.get(n, '_')}" for n in range(1, 5))))
    assert scorer.score(key, response, "partial", True).metrics["mention"].f1 == matches
    assert scorer.score(key, response).settings.match == "exact"


def test_a_zero_within_a_span_does_not_change_it(write):
    start, end = f"a {opening(1, 'a')}", "b )"
    key = write("key", ua_text(start, f"∅ {single(2, 'z')}", end))
    result = scorer.score(key, write("response", ua_text(start, end)), singletons=True)
    assert result.metrics["mention"][:2] == (0.5, 1)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (opening(1, "b"), "'b' is opened here but never closed"),
        (")", "closed here but was never opened"),
        ("(EntityID=1)", "needs both an EntityID and a MarkableID"),
        (single(2, "a"), "already used in another entity"),
        (single(1, "b", Min="x"), "Min is 'x'"),
        (single(1, "b", Min=1), "Min=1 is not within its mention"),
        ("e1", "'e1' is no bracket"),
        ("_ (MarkableID=a|MentionAnchor=z)", "IDENTITY has no mention 'z'"),
    ],
)
def test_faults_are_located(write, cells, message):
    path = write("a", ua_text(f"a {single(1, 'a')}", f"b {cells}"))
    with pytest.raises(scorer.InputError, match=f"line 4, document 'd': .*{message}"):
        scorer.score(path, path, strict=True)


def test_a_line_with_too_few_columns_is_refused(write):
    with pytest.raises(
        scorer.InputError, match=r"line 12.* 5 columns of global.columns; this has 2"
    ):
        list(scorer.read(write("a", story().rstrip() + "\n10 more\n")))


def test_words_and_their_heads_are_numbered_through_the_document(tmp_path):
    sentence = "dogs/NOUN/2/nsubj bark/VERB/0/root"
    document = parse(tree_text(sentence, sentence))
    scorer.write(document, tmp_path / "a.conllua")
    rows = [line.split() for line in (tmp_path / "a.conllua").read_text().splitlines()]
    assert [(row[0], row[6]) for row in rows if row and row[0] != "#"][2:] == [
        ("3", "4"),
        ("4", "0"),
    ]
    assert next(scorer.read(tmp_path / "a.conllua")).rows == document.rows


def test_crossing_mentions_gaps_and_zeros_are_written(tmp_path):
    document = parse(
        conllu_text(
            "a=(e1-person-2 b=(e2-thing-1 c=e1)(e3-thing-1 d=e2) e=e3)",
            "f=(e4[1/2]-thing-1)|Bridge=e1<e4:part g=(e1-person-2 #1:dep=e1) h=(e4[2/2]-thing-1)",
        )
    )
    scorer.write(document, tmp_path / "a.conllua")
    (found,) = scorer.read(tmp_path / "a.conllua")
    assert (found.entities, found.entity_types) == (document.entities, document.entity_types)
    assert (links(found), found.entity_links[0].relation) == (links(document), "part")


def test_every_layer_is_written(tmp_path):
    documents = list(scorer.read(ROOT / "tests/parity/anaphora/3.key.ua.conllu"))
    scorer.write(documents, tmp_path / "a.conllua")
    for before, after in zip(documents, scorer.read(tmp_path / "a.conllua"), strict=True):
        for layer in "annotations", "non_referring", "deixis":
            assert spans(getattr(after, layer)) == spans(getattr(before, layer)) != []
        assert links(after) == links(before)


def test_gum_keeps_its_links_through_the_format_and_back(tmp_path):
    documents = list(scorer.read(real_data("gum/en_gum-ud-dev.conllu")))
    scorer.write(documents, tmp_path / "a.conllua")
    scorer.write(scorer.read(tmp_path / "a.conllua"), tmp_path / "b.conllu")
    back = list(scorer.read(tmp_path / "b.conllu"))
    assert sum(len(document.entity_links) for document in back) == 232 + 33
    for before, after in zip(documents, back, strict=True):
        assert (links(after), after.entities) == (links(before), before.entities)
