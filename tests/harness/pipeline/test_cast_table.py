import pytest

from harness.pipeline.cast_table import read_cast
from scorer import InputError

CLEAN = 'name,other_names,first_character\nZoë,"Z; Berg, Z",1234\n\'=Bo,,\n'
SAVED = {
    "clean": CLEAN,
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "semicolons": 'name;other_names;first_character\nZoë;"Z; Berg, Z";1.234\n=Bo;;\n',
    "UTF-16": "name\tother_names\tfirst_character\nZoë\tZ; Berg, Z\t1,234\n=Bo\n".encode("utf-16"),
    "title and blank rows": "My cast,,\n,,\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "reordered": 'First character,Note,"Name",Other names,\n1234.0,x, Zoë ,"Z\nBerg, Z"\n,,=Bo\n',
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_is_saved(write, saved):
    rows = read_cast(str(write("cast.csv", saved))).rows_for("story")
    assert [row[:3] for row in rows] == [("Zoë", ["Z", "Berg, Z"], [1234]), ("=Bo", [], [])]


def test_a_documents_accents_may_be_composed_or_not_and_names_hold_no_control_codes(write):
    table = read_cast(str(write("cast.csv", "document,name\nZo\u00eb,\x1b[1mAda\n")))
    assert [row.name for row in table.rows_for("Zoe\u0308")] == ["\\x1b[1mAda"]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("", "no header with the column 'name'"),
        ("speaker,text\nAda,Yes\n", "no header with the column 'name'"),
        ("name,name\n", "line 1: two columns"),
        (CLEAN.encode("cp1252"), "save it as 'CSV UTF-8'"),
        (CLEAN + "Eva,,early\n", "line 4: 'early' is not the offset"),
        (CLEAN + "Eva,E,1,F\n", "line 4: this row has more cells"),
        (CLEAN + 'Eva,"E,1\nTom,,2\n', "line 4: cannot read this row"),
    ],
)
def test_faults_are_located(write, saved, message):
    with pytest.raises(InputError, match=message):
        read_cast(str(write("cast.csv", saved)))
