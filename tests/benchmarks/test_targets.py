"""Whole processes against a yardstick of the same run. Ratios are reported, never asserted."""

import pytest

from ..support import real_data
from .measuring import ROUNDS, harness, seconds, seconds_and_megabytes, yardstick

PAIR = "parity/real/gum-dev.key.conllu", "parity/real/gum-dev.noisy.conllu"
TRAIN, TEST = "gum/train.conllu", "gum/en_gum-ud-test.conllu"
pytestmark = pytest.mark.benchmark(group="whole processes")


def test_score_dev(ratio):
    key, response = map(real_data, PAIR)
    ratio(harness("score", key, response), yardstick(key), 1.0)


def test_score_dev_as_one_document(ratio, derived):
    key, response = (derived(real_data(name), "joined") for name in PAIR)
    ratio(harness("score", key, response), yardstick(key), 2.3)


def test_score_train(ratio, derived):
    key = real_data(TRAIN)
    ratio(harness("score", key, derived(key, "sieve")), yardstick(key), 0.45)


@pytest.mark.parametrize("option", ["--split-antecedents", "--across-documents=all"])
def test_score_train_beyond_identity(ratio, derived, option):
    plain = harness("score", "-s", real_data(TRAIN), derived(real_data(TRAIN), "sieve"))
    ratio((*plain, option), plain, 2)


def test_score_train_as_one_giant_entity(ratio, report, derived):
    train = real_data(TRAIN)
    book = derived(train, "joined")
    joined, split = (harness("score", "-s", key, derived(key, "giant")) for key in (book, train))
    ratio(joined, split, 3)
    report("MB", seconds_and_megabytes(joined)[1], "under 1000")


def test_score_ten_times_train(benchmark, report, derived):
    files = real_data(TRAIN), derived(real_data(TRAIN), "sieve")
    tenfold = harness("score", *(derived(path, "tenfold") for path in files))
    base = sum(seconds(harness("score", *files)) for _ in range(ROUNDS)) / ROUNDS
    elapsed, peak = benchmark.pedantic(seconds_and_megabytes, [tenfold])
    report("time ratio", elapsed / base, "at most 11")
    report("MB", peak, "under 1000")


@pytest.mark.parametrize("resolver", ["sieve", "arkref"])
def test_resolve_test(ratio, resolver):
    path = real_data(TEST)
    ratio(harness("resolve", path, "--resolver", resolver), yardstick(path), 4)


@pytest.mark.parametrize("resolver", ["sieve", "arkref"])
def test_resolve_train_as_one_document(ratio, derived, resolver):
    paths = derived(real_data(TRAIN), "joined"), real_data(TRAIN)
    ratio(*(harness("resolve", path, "--resolver", resolver) for path in paths), 2)


def test_resolve_ten_times_train(benchmark, report, derived):
    tenfold = harness("resolve", derived(real_data(TRAIN), "tenfold"))
    elapsed, peak = benchmark.pedantic(seconds_and_megabytes, [tenfold])
    base = seconds_and_megabytes(harness("resolve", real_data(TRAIN)))[1]
    report("memory ratio", peak / base, "at most 1.5")
    report("speed-up of two jobs", elapsed / seconds((*tenfold, "--jobs", "2")), "at least 1.5")


def test_compare_all_on_test(ratio):
    path = real_data(TEST)
    names = "sieve", "arkref", "recency", "giant", "singletons", "string-match"
    ratio(harness("compare", *names, "--corpus", path), yardstick(path), 12)


@pytest.mark.parametrize("jobs", [1, 2])
def test_compare_fifteen_files(ratio, write, jobs):
    key, response = map(real_data, PAIR)
    files = [write(f"{number}.conllu", response.read_bytes()) for number in range(15)]
    ratio(harness("compare", *files, "--corpus", key, "--jobs", jobs), yardstick(key), 5)
