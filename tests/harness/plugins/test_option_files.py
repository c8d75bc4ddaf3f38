import pytest

import harness

RESOLVER = """
from dataclasses import dataclass
from pathlib import Path
from resolvers import Resolution
NEEDS = set()

@dataclass
class Options:
    model: Path | None = None
    more: tuple[Path, ...] = ()
    default: Path = Path("default.txt")

def load(options):
    def resolve(document, mentions):
        with open("calls", "a") as calls:
            calls.write(".")
        return Resolution([])
    return resolve
"""


@pytest.mark.parametrize(
    ("options", "changed"),
    [
        ("model=a.txt", "a.txt"),
        ('more="a.txt,b.txt"', "b.txt"),
        ("model=folder", "folder/deep/weights"),
        ("model=folder", "folder/added"),
        ("model=none", "default.txt"),
    ],
)
def test_a_changed_file_behind_an_option_is_not_answered_from_the_cache(
    write, tmp_path, monkeypatch, options, changed
):
    def calls():
        list(harness.resolve("Ada saw Bo.", f"mine.py:{options}", cache="cache"))
        return len((tmp_path / "calls").read_text())

    monkeypatch.chdir(tmp_path)
    write("mine.py", RESOLVER)
    for name in "a.txt", "b.txt", "folder/deep/weights":
        write(name, "old")
    assert [calls(), calls()] == [1, 1]
    write(changed, "newer")
    assert [calls(), calls()] == [2, 2]
