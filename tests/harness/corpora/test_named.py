"""Downloads, from a server on loopback."""

import hashlib
import os
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pooch
import pytest

from harness.corpora import named as corpora
from harness.corpora.catalogue import Corpus, Release, catalogue
from scorer import InputError
from tests.support import SAMPLE, real_data, run_json

CONTENT = SAMPLE.read_bytes()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, length, body = self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def replies(monkeypatch, tmp_path):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.replies = []
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    release = Release("Tiny", f"http://127.0.0.1:{server.server_port}/", "The licence.", "")
    corpus = Corpus(release, "", {"tiny.conllu": hashlib.sha256(CONTENT).hexdigest()})
    monkeypatch.setitem(catalogue(), "tiny", corpus)
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
    monkeypatch.delenv("HARNESS_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server.replies
    server.shutdown()
    server.server_close()


def test_a_corpus_is_downloaded_and_its_licence_shown_once(replies, capsys):
    replies.append((200, len(CONTENT), CONTENT))
    assert corpora.locate("tiny").read_bytes() == corpora.locate("tiny").read_bytes() == CONTENT
    assert capsys.readouterr().err.count("The licence.") == 1


@pytest.mark.parametrize("reply", [(404, 0, b""), (200, 5, b"other"), (200, 9999, CONTENT[:99])])
def test_a_bad_download_leaves_nothing(replies, tmp_path, reply):
    replies.append(reply)
    with pytest.raises(InputError, match=r"http://127.*save it as .*tiny\.conllu.*HARNESS_DATA"):
        corpora.locate("tiny")
    assert not list(tmp_path.glob("cache/*"))


def test_a_damaged_cache_is_replaced(replies, write):
    write("cache/tiny.conllu", CONTENT[:99])
    replies.append((200, len(CONTENT), CONTENT))
    assert corpora.locate("tiny").read_bytes() == CONTENT


def test_a_local_folder_comes_first_and_is_checked(replies, write, monkeypatch):
    path = write("data/tiny.conllu", CONTENT)
    monkeypatch.setenv("HARNESS_DATA", str(path.parent))
    assert corpora.locate("tiny") == path
    path.write_bytes(CONTENT[:99])
    with pytest.raises(InputError, match="SHA-256"):
        corpora.locate("tiny")


def test_litbank_is_found_among_several_folders():
    folders = os.pathsep.join(str(real_data(name)) for name in ("gum", "litbank/dev"))
    named = run_json("stats", "litbank-dev", env={"HARNESS_DATA": folders})["corpora"][0]
    by_path = run_json("stats", real_data("litbank/dev"))["corpora"][0]
    assert (named["documents"], named["mentions"]) == (10, by_path["mentions"])
