"""A response that a second process reads gives just what it gives in this one."""

import sys

import psutil
import pytest

import scorer
from scorer.formats.prefetch import Prefetched

from ...support import INPUTS, real_data, run_json

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it is used only on Linux")


def outcome(key, response, **options):
    try:
        return scorer.score(key, response, **options).to_dict()
    except scorer.InputError as error:
        return str(error)


@pytest.mark.parametrize("strict", [False, True])
def test_every_faulty_input(strict):
    key, before = INPUTS / "key.conllu", psutil.Process().children()
    for path in INPUTS.glob("*.conllu"):
        assert outcome(key, Prefetched(str(path)), strict=strict) == outcome(
            key, path, strict=strict
        )
    assert psutil.Process().children() == before


def test_zeros():
    path = real_data("czech/pdtc.conllu")
    assert outcome(path, Prefetched(str(path))) == outcome(path, path)


def test_the_command_on_a_large_file():
    path = real_data("gum/train.conllu")
    assert run_json("score", path, path, "--heads", "tree") == outcome(path, path, heads="tree")
