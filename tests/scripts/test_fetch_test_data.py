"""Fetching the test data from a server on loopback, and what tests say without it."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from scripts.fetch_test_data import Download, fetch, public_files

from .. import support

CONTENT = b"1\tword\n"


@pytest.fixture
def files(write, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=write("served/a.txt", CONTENT).parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.txt"
        yield {Path("gum/a.txt"): Download(url, hashlib.sha256(CONTENT).hexdigest(), "CC BY")}
        server.shutdown()


def test_a_file_is_fetched_once_and_credited(files, tmp_path, capsys):
    assert fetch(files, tmp_path / "data") == 0
    assert (tmp_path / "data/gum/a.txt").read_bytes() == CONTENT
    assert "CC BY" in capsys.readouterr().err
    (tmp_path / "served/a.txt").unlink()
    assert fetch(files, tmp_path / "data") == 0


def test_a_damaged_copy_is_replaced(files, write, tmp_path):
    copy = write("data/gum/a.txt", "cut off")
    assert fetch(files, tmp_path / "data") == 0
    assert copy.read_bytes() == CONTENT


def test_other_content_is_refused_and_not_kept(files, write, tmp_path, capsys):
    write("served/a.txt", "another release")
    assert fetch(files, tmp_path / "data") == 2
    assert "SHA256" in capsys.readouterr().err
    assert list((tmp_path / "data/gum").iterdir()) == []


def test_a_file_that_is_gone_is_named(files, tmp_path, capsys):
    (tmp_path / "served/a.txt").unlink()
    assert fetch(files, tmp_path / "data") == 2
    assert "/a.txt: 404" in capsys.readouterr().err


def test_the_files_go_where_the_tests_look():
    for path, download in public_files().items():
        assert hashlib.sha256(support.real_data(path).read_bytes()).hexdigest() == download.sha256


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("gum/en_gum-ud-dev.conllu", "fetch_test_data.py"),
        ("litbank/dev", "fetch_test_data.py"),
        ("czech/pdtc.conllu", "no script fetches it"),
    ],
)
def test_a_skip_says_whether_the_data_can_be_fetched(name, advice, tmp_path, monkeypatch):
    monkeypatch.setattr(support, "DATA", tmp_path)
    monkeypatch.delenv("HARNESS_REQUIRE_DATA", raising=False)
    with pytest.raises(pytest.skip.Exception, match=f"{name} is absent.*{advice}"):
        support.real_data(name)
    monkeypatch.setenv("HARNESS_REQUIRE_DATA", "1")
    with pytest.raises(pytest.fail.Exception, match=name):
        support.real_data(name)
