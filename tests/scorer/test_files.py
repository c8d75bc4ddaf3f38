"""A file or folder is written whole or not at all."""

import pytest

from scorer import InputError
from scorer.files import atomic_write, new_folder
from scorer.formats.lines import read_lines


def test_a_failure_leaves_the_old_file_and_nothing_else(write, tmp_path):
    path = write("a", "old")
    with pytest.raises(KeyError), atomic_write(path) as stream:
        stream.write(b"new")
        raise KeyError
    with pytest.raises(KeyError), new_folder(tmp_path / "folder"):
        raise KeyError
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize("name", ["a.gz", "a.XZ", "a.bz2"])
def test_the_extension_chooses_the_compression(tmp_path, name):
    with atomic_write(tmp_path / name) as stream:
        stream.write(b"a\r\nb")
    assert not (tmp_path / name).read_bytes().startswith(b"a")
    assert list(read_lines(tmp_path / name)) == ["a\r\n", "b"]


def test_a_missing_folder_is_named(tmp_path):
    with (
        pytest.raises(InputError, match=r"absent.*cannot write"),
        atomic_write(tmp_path / "absent/a"),
    ):
        pass
