"""`fast` in whole processes: beside `learned`, on a book, on short texts and on records."""

import gzip
import json
import re
import sys

import pytest

from resolvers import neural

from ..support import real_data
from .measuring import harness, seconds_and_megabytes

pytestmark = pytest.mark.benchmark(group="fast")
NOVEL, NEWS = "books/SenseAndSensibility/novel_text.txt", "unlabelled/news.jsonl.gz"
PIPE = "import harness, json, sys; list(harness.load('fast').pipe(json.load(open(sys.argv[1]))))"
needs_learned = pytest.mark.skipif(not neural.is_installed(), reason="needs the extra 'neural'")


def resolve(path, resolver):
    return harness("resolve", path, "--resolver", resolver)


@pytest.fixture
def measure(benchmark, monkeypatch):
    """Run the commands in turn, and return each one's seconds and peak megabytes."""
    monkeypatch.delenv("HARNESS_VECTORS", raising=False)

    def in_turn(*commands, threads=1):
        monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
        return benchmark.pedantic(lambda: list(map(seconds_and_megabytes, commands)))

    return in_turn


@needs_learned
def test_20_000_words_beside_learned(measure, report, write):
    novel = real_data(NOVEL).read_text(encoding="utf-8")
    path = write("text.txt", "".join(re.findall(r"\S+\s*", novel)[:20_000]))
    found = measure(resolve(path, "fast"), resolve(path, "learned"))
    (fast, _), (learned, _) = found
    report("times as fast", learned / fast, "at least 4")
    for name, (elapsed, peak) in zip(("fast", "learned"), found, strict=True):
        report(f"{name}: words a second", 20_000 / elapsed, "none")
        report(f"{name}: MB", peak, "none")


@needs_learned
def test_one_sentence_beside_learned(ratio, write):
    path = write("text.txt", "Maria Lopez sold her boat.")
    ratio(resolve(path, "fast"), resolve(path, "learned"), 0.25)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_novel(measure, report, threads):
    ((elapsed, peak),) = measure(resolve(real_data(NOVEL), "fast"), threads=threads)
    report("words a second", len(real_data(NOVEL).read_bytes().split()) / elapsed, "none")
    report("MB", peak, "under 700")


@pytest.mark.parametrize("threads", [1, 2])
def test_1000_short_texts_beside_one_long_one(measure, report, write, threads):
    words = real_data(NOVEL).read_text(encoding="utf-8").split()[:20_000]
    short = [" ".join(words[at : at + 20]) for at in range(0, len(words), 20)]
    paths = (
        write("short.json", json.dumps(short)),
        write("long.json", json.dumps([" ".join(words)])),
    )
    commands = ((sys.executable, "-c", PIPE, str(path)) for path in paths)
    (many, _), (one, _) = measure(*commands, threads=threads)
    report("time ratio", many / one, "at most 2")
    report("words a second", len(words) / many, "none")


def test_ten_times_as_many_records(measure, report, write, tmp_path):
    lines = gzip.decompress(real_data(NEWS).read_bytes()).splitlines(keepends=True)
    paths = write("tenth.jsonl", b"".join(lines[::10])), real_data(NEWS)
    options = "--text-field", "text", "-o", str(tmp_path / "out.parquet")
    (_, few), (_, many) = measure(*((*resolve(path, "fast"), *options) for path in paths))
    report("memory ratio", many / few, "at most 1.2")
