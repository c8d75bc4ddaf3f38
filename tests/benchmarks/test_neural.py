"""The trained models against the bare encoder, in whole processes that load it anew."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import scorer
from resolvers import neural

from ..support import real_data
from .measuring import harness, seconds_and_megabytes

pytestmark = [
    pytest.mark.benchmark(group="the encoder"),
    pytest.mark.skipif(not neural.is_installed(), reason="needs the extra 'neural'"),
]
# The layers that the models use, in fp32, over full windows that do not overlap.
BARE = """
import sys, torch, scorer
from transformers import AutoModel, AutoTokenizer
name = "FacebookAI/roberta-base"
tokenizer = AutoTokenizer.from_pretrained(name)
model = AutoModel.from_pretrained(name, num_hidden_layers=10).eval()
with torch.inference_mode():
    for document in scorer.read(sys.argv[1]):
        for ids in torch.tensor(tokenizer(document.text)["input_ids"]).split(512):
            model(ids[None])
"""
DEV, TRAIN = "gum/en_gum-ud-dev.conllu", "gum/train.conllu"


@pytest.fixture
def side_by_side(benchmark, monkeypatch):
    """Each command on a core of its own, at the same time, so that both meet the same load."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.delenv("HARNESS_VECTORS", raising=False)

    def measure(*commands):
        with ThreadPoolExecutor(min(len(commands), os.cpu_count())) as pool:
            return benchmark.pedantic(lambda: list(pool.map(seconds_and_megabytes, commands)))

    return measure


def test_resolve_against_the_bare_encoder(side_by_side, report):
    path = real_data(DEV)
    command = harness("resolve", path, "--resolver", "learned")
    (elapsed, _), (bare, _) = side_by_side(command, (sys.executable, "-c", BARE, str(path)))
    report("time ratio", elapsed / bare, "at most 1.3")


def test_text_against_the_bare_encoder(side_by_side, report, write):
    path, documents = real_data(DEV), list(scorer.read(real_data(DEV)))
    texts = [write(f"{document.id}.txt", document.text) for document in documents]
    command = harness("resolve", *texts, "--resolver", "learned")
    (elapsed, _), (bare, _) = side_by_side(command, (sys.executable, "-c", BARE, str(path)))
    report("time ratio", elapsed / bare, "at most 1.5")
    report("words a second", sum(len(document.forms) for document in documents) / elapsed, "none")


def test_train_as_one_document(side_by_side, report, derived):
    paths = derived(real_data(TRAIN), "joined"), real_data(TRAIN)
    commands = (harness("resolve", path, "--resolver", "learned") for path in paths)
    (joined, peak), (apart, _) = side_by_side(*commands)
    report("time ratio", joined / apart, "at most 1.5")
    report("MB", peak, "under 4000")


def test_a_text_of_100_000_words(side_by_side, report, write):
    words = "\n\n".join(document.text for document in scorer.read(real_data(TRAIN))).split(" ")
    book = write("book.txt", " ".join(words[:100_000]))
    ((_, peak),) = side_by_side(harness("resolve", book, "--resolver", "learned"))
    report("MB", peak, "under 1500")
