"""A second process reads the response only where that saves time."""

import os
import sys

import pytest

from scorer.formats import prefetch


@pytest.mark.skipif(sys.platform != "linux", reason="it is used only on Linux")
@pytest.mark.parametrize(
    ("key", "size", "cores", "is_used"),
    [
        ("key.conllu", 10, {0, 1}, True),
        ("key.conllu", 10, {0}, False),
        ("key.conllu", 9, {0, 1}, False),
        ("key.conll", 10, {0, 1}, False),
    ],
)
def test_it_takes_conllu_a_large_file_and_two_cores(write, monkeypatch, key, size, cores, is_used):
    monkeypatch.setattr(prefetch, "MIN_BYTES", 10)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: cores)
    chosen = prefetch.prefetch_if_faster(key, str(write("out.conllu", "#" * size)))
    assert isinstance(chosen, prefetch.Prefetched) == is_used
