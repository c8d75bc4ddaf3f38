"""The full test run, and each stage alone: on GUM test, or on the sample where GUM is absent."""

import io
import os
from dataclasses import replace
from pathlib import Path

import pytest
from rich.console import Console

import harness
from harness.pipeline.stage import Stage
from harness.plugins.discovery import built_in, self_contained
from harness.plugins.loading import Loaded
from harness.plugins.systems import resolver_named
from harness.tables import terminal
from harness.tables.comparisons import comparison_tables
from resolvers.english.detection import MentionOptions, detect
from scorer.formats.reading import read_documents
from scorer.key import Key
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


def output(stage, loaded):
    given = stage.mentions(MentionOptions())
    return stage.output("", given, loaded.resolve((stage.blind, given.mentions), ""))


def render(comparison):
    terminal.show(comparison_tables(comparison), Console(file=io.StringIO()))


@pytest.fixture(scope="module")
def stages():
    return [Stage(document, document) for document in read()]


@pytest.fixture(scope="module")
def comparison():
    return harness.compare(RESOLVERS, CORPUS)


def test_full_run(benchmark):
    benchmark(lambda: render(harness.compare(RESOLVERS, CORPUS)))


def test_read(benchmark):
    benchmark(read)


def test_detect(benchmark, stages):
    # A copy has not yet parsed its trees.
    benchmark(lambda: [detect(replace(stage.blind), MentionOptions()) for stage in stages])


@pytest.mark.parametrize("name", RESOLVERS)
def test_resolve(benchmark, stages, name):
    loaded = Loaded(resolver_named(name))
    benchmark.pedantic(
        lambda: [output(stage, loaded) for stage in stages], rounds=3, warmup_rounds=1
    )


def test_score(benchmark, stages):
    sieve = Loaded(resolver_named("sieve"))
    pairs = [(stage.document, output(stage, sieve).response) for stage in stages]
    benchmark(lambda: [Key(key, Settings("head"), Log()).score(out) for key, out in pairs])


def test_significance(benchmark, comparison):
    pairs = [(0, at) for at in range(1, len(comparison.systems))]
    benchmark(significance, [system.results for system in comparison.systems], pairs, seed=0)


def test_render(benchmark, comparison):
    benchmark(render, comparison)
