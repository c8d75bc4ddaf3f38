"""What each edit of the cast table does, with a resolver that follows its cast and no more."""

import json

import pytest

from tests.support import assert_refused, run

TEXT = "Ada met Eva . Eva saw her mother . Ada left . Tom saw her mother . I saw Lind . I left ."
# The sisters are wrongly one, and Tom and Lind wrongly two. There are two mothers.
RESOLVER = """
from resolvers import Mention, Resolution
NEEDS = set()
SPANS = [[(0, 1), (2, 3), (4, 5), (6, 7), (9, 10)], [(6, 8)], [(12, 13)], [(14, 16)],
         [(17, 18), (21, 22)], [(19, 20)]]
def resolve(document, mentions, cast=()):
    bound = {mention: member.name for member in cast for mention in member.mentions}
    # *Her* follows the name before it.
    eva, her = Mention((4,), 4), Mention((6,), 6)
    entities = {}
    for number, spans in enumerate(SPANS):
        for mention in (Mention.span(a, b, b - 1) for a, b in spans):
            label = bound.get(eva if mention == her else mention, number)
            entities.setdefault(label, []).append(mention)
    return Resolution(list(entities.values()))
"""
HEADER = "name,other_names,first_character\n"
SISTERS, MOTHER, OTHER_MOTHER, NARRATOR = "Ada,Eva,0\n", "her mother,,22\n", "her mother,,54\n", 67
UNCORRECTED = {(0, 2, 4, 6, 9): "Ada", (6,): "her mother", (12,): "Tom", (14,): "her mother"}
UNCORRECTED |= {(17, 21): "I", (19,): "Lind"}


@pytest.fixture
def resolve(write):
    story, resolver = write("story.txt", TEXT), write("fixed.py", RESOLVER)
    return lambda *options: run("resolve", story, "--resolver", resolver, *options)


@pytest.fixture
def changes(resolve, write):
    """The entities that a table makes new, by their mentions' first words, and the warnings."""

    def changed(table, *options):
        done = resolve("--cast", write("cast.csv", table), "--format", "jsonl", *options)
        assert done.returncode == 0, done.stderr
        record = json.loads(done.stdout)
        starts = (tuple(mention["start"] for mention in entity) for entity in record["entities"])
        found = zip(starts, (entry["name"] for entry in record["cast"]), strict=True)
        return dict(set(found) - UNCORRECTED.items()), done.stderr

    return changed


def test_an_unedited_table_changes_nothing(resolve, changes):
    table = resolve("--format", "csv").stdout
    assert changes(table) == ({}, "")
    only_names = "".join(",".join(line.split(",")[1:3]) + "\n" for line in table.splitlines())
    assert changes(only_names) == ({}, "")


SPLIT = {(0, 9): "Ada", (2, 4, 6): "Eva"}
EDITS = {
    "rename": ("Ada Berg,Eva,0\n", {(0, 2, 4, 6, 9): "Ada Berg"}),
    "rename without an offset": ("Ada Berg,Eva,\n", {(0, 2, 4, 6, 9): "Ada Berg"}),
    "choose another of its names": ("Eva,Ada,0\n", {(0, 2, 4, 6, 9): "Eva"}),
    "rename one of two namesakes": ("Mrs. Berg,,22\n" + OTHER_MOTHER, {(6,): "Mrs. Berg"}),
    "name the narrator": (f"Bo,,{NARRATOR}\n", {(17, 21): "Bo"}),
    "split": ("Ada,,0\nEva,,\n", SPLIT),
    "split, leaving the name in both rows": (SISTERS + "Eva,,\n", SPLIT),
    "split by hand": ("Eva,,\nAda,,\n", SPLIT),
    "split off the first mention": ("Eva,,0\nAda,,\n", SPLIT),
    "split and rename": ("Ada,,0\nMiss E,Eva,\n", SPLIT | {(2, 4, 6): "Miss E"}),
    "merge by moving a name": ("Tom,Lind,46\n", {(12, 19): "Tom"}),
    "merge by copying a name": ("Tom,lind,46\nLind,,73\n", {(12, 19): "Tom"}),
    "merge by the other's name": ("Tom,,46\nTom,,73\n", {(12, 19): "Tom"}),
    "merge by a new name": ("Tom Lind,,46\nTom Lind,,73\n", {(12, 19): "Tom Lind"}),
    "merge namesakes": ("Mum,,22\nMum,,54\n", {(6, 14): "Mum"}),
    "merge the narrator": (f"Tom,,46\nTom,,{NARRATOR}\n", {(12, 17, 21): "Tom"}),
    "merge by offsets": (f"Tom,,46; {NARRATOR}\n", {(12, 17, 21): "Tom"}),
    "move one of two namesakes": (MOTHER + "Lind,her mother,73\n", {(14, 19): "Lind"}),
    "move a name to a row that has it": (
        "Bo,,22\nMum,her mother; her mother,54\n",
        {(6, 14): "Mum"},
    ),
    "move a name": ("Ada,,0\nLind,Eva,73\n", {(0, 9): "Ada", (2, 4, 6, 19): "Lind"}),
    "only delete": ("Ada,,0\n", {}),
    "no rows": ("", {}),
}


@pytest.mark.parametrize(("rows", "expected"), EDITS.values(), ids=EDITS)
def test_edits_hold_and_survive_in_the_table_that_they_give(
    resolve, changes, tmp_path, rows, expected
):
    found, warnings = changes(HEADER + rows)
    assert (found, warnings) == (expected, "")
    again = resolve("--cast", tmp_path / "cast.csv", "--format", "csv").stdout
    assert changes(again)[0] == found


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        (
            "Tom,Lindd,46\n",
            "line 2: no mention has the name 'Lindd', so it is ignored. Did you mean",
        ),
        (SISTERS + "Zoe,,\n", "line 3: no mention has the name 'Zoe'"),
        (MOTHER + OTHER_MOTHER + "Tom,her mother,46\n", "line 4: 'her mother' is in several"),
        ("Ada,Eva,1\nTom,,73\n", "line 2: no word starts at this row's offset"),
    ],
)
def test_what_cannot_be_followed_changes_nothing_and_gets_a_warning(changes, rows, warning):
    found, warnings = changes(HEADER + rows)
    assert found == {}
    assert warning in warnings


def test_rows_are_for_their_own_document(changes):
    found, warnings = changes("document,name,other_names\nother,Tom,Lind\nstory,Sis,Ada\n")
    assert found == {(0, 2, 4, 6, 9): "Sis"}
    assert "line 2: the input has no document 'other'" in warnings


def test_the_cast_is_part_of_the_cache_key(changes, tmp_path):
    for name in "Lind", "Ada", "Lind":
        table = HEADER + f"Tom,{name},46\n"
        assert changes(table, "--cache", tmp_path / "cache") == changes(table)


def test_a_resolver_must_take_the_cast_and_is_checked(resolve, write):
    table = write("cast.csv", HEADER + "Tom,Lind,46\n")
    write("fixed.py", RESOLVER.replace("    bound =", "    cast = ()\n    bound ="))
    assert "did not make 'Tom' one entity" in resolve("--cast", table).stderr
    write("fixed.py", RESOLVER.replace(", cast=()):", "):\n    cast = ()"))
    assert_refused(resolve("--cast", table), "cannot follow --cast")
