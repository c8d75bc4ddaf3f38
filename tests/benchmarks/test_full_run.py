"""The full test run, and each stage alone: on GUM test, or on the sample where GUM is absent."""

import io
import os
from dataclasses import replace
from pathlib import Path

import pytest
from rich.console import Console

import harness
from harness.pipeline.inference import ResolverInput
from harness.plugins.discovery import built_in, self_contained
from harness.plugins.loading import LoadedResolver, Request
from harness.plugins.systems import resolver_named
from harness.tables import terminal
from harness.tables.comparisons import comparison_tables
from resolvers.english.detection import MentionOptions, detect
from scorer.formats.reading import read_documents
from scorer.key import PreparedKey
from scorer.problems import Log
from scorer.settings import Settings
from scorer.significance import significance

from ..support import DATA, SAMPLE

FOLDERS = Path(os.environ.get("HARNESS_DATA", DATA / "gum")), DATA / "gum"
COPIES = (folder / "en_gum-ud-test.conllu" for folder in FOLDERS)
CORPUS = next((path for path in COPIES if path.exists()), SAMPLE)
RESOLVERS = [name for name in self_contained() if name in built_in()]
pytestmark = pytest.mark.benchmark(group=f"full run and its stages on {CORPUS.name}", min_rounds=3)


def read():
    return list(read_documents(CORPUS, Log()))


def output(item, loaded):
    given = item.mentions(MentionOptions())
    request = Request(item.stripped, given.mentions, "")
    return item.output("", given, loaded.check(loaded.call(request), request))


def render(comparison):
    terminal.show(comparison_tables(comparison), Console(file=io.StringIO()))


@pytest.fixture(scope="module")
def inputs():
    return [ResolverInput(document, document, None, n) for n, document in enumerate(read(), 1)]


@pytest.fixture(scope="module")
def comparison():
    return harness.compare(RESOLVERS, CORPUS)


def test_full_run(benchmark):
    benchmark(lambda: render(harness.compare(RESOLVERS, CORPUS)))


def test_read(benchmark):
    benchmark(read)


def test_detect(benchmark, inputs):
    # A copy has not yet parsed its trees.
    benchmark(lambda: [detect(replace(item.stripped), MentionOptions()) for item in inputs])


@pytest.mark.parametrize("name", RESOLVERS)
def test_resolve(benchmark, inputs, name):
    loaded = LoadedResolver(resolver_named(name)).load()
    benchmark.pedantic(lambda: [output(item, loaded) for item in inputs], rounds=3, warmup_rounds=1)


def test_score(benchmark, inputs):
    sieve = LoadedResolver(resolver_named("sieve")).load()
    pairs = [(item.document, output(item, sieve).response) for item in inputs]
    benchmark(lambda: [PreparedKey(key, Settings("head"), Log()).score(out) for key, out in pairs])


def test_significance(benchmark, comparison):
    pairs = [(0, at) for at in range(1, len(comparison.systems))]
    benchmark(significance, [system.results for system in comparison.systems], pairs, seed=0)


def test_render(benchmark, comparison):
    benchmark(render, comparison)
