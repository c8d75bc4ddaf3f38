"""Whole processes against a yardstick of the same run. Ratios are reported, never asserted."""

import re
import subprocess
import sys
from functools import cache
from time import perf_counter

import pytest

from ..support import real_data

ROUNDS = 3
YARDSTICK = "import conllu, sys; conllu.parse(open(sys.argv[1], encoding='utf-8').read())"
# A child's peak memory starts at its parent's, so a small process stands in between.
PEAK = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
PAIR = "parity/real/gum-dev.key.conllu", "parity/real/gum-dev.noisy.conllu"
TRAIN, TEST = "gum/train.conllu", "gum/en_gum-ud-test.conllu"
pytestmark = pytest.mark.benchmark(group="whole processes")


def harness(*arguments):
    return (sys.executable, "-m", "harness", *map(str, arguments))


def yardstick(path):
    return sys.executable, "-c", YARDSTICK, str(path)


def execute(command):
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def seconds(command):
    started = perf_counter()
    execute(command)
    return perf_counter() - started


def seconds_and_megabytes(command):
    started = perf_counter()
    peak = int(subprocess.check_output([sys.executable, "-c", PEAK, *command]))
    return perf_counter() - started, peak / (2**20 if sys.platform == "darwin" else 2**10)


@pytest.fixture
def report(benchmark, record_property, request):
    def record(what, value, target):
        benchmark.extra_info[what] = value
        record_property("ratio", f"{request.node.name}: {what} {value:.2f} (target: {target})")

    return record


@pytest.fixture
def ratio(benchmark, report):
    def measure(command, base, target):
        """The two take turns, so that a busy spell slows both."""
        base_times = []

        def run_base():
            base_times.append(seconds(base))

        benchmark.pedantic(lambda: execute(command), setup=run_base, rounds=ROUNDS)
        report("time ratio", benchmark.stats["min"] / min(base_times), f"at most {target}")

    return measure


@pytest.fixture(scope="module")
def derived(tmp_path_factory):
    folder = tmp_path_factory.mktemp("derived")

    @cache
    def derive(path, how):
        """A file joined into one document, repeated ten times, or resolved."""
        target, text = folder / f"{path.stem}.{how}.conllu", path.read_text(encoding="utf-8")
        if how == "joined":
            first, *rest = re.split(r"(?m)^# newdoc.*\n", text)[1:]
            parts = (with_own_ids(part, f"d{at}x") for at, part in enumerate([first, *rest]))
            target.write_text("# newdoc id = book\n" + "".join(parts), encoding="utf-8")
        elif how == "tenfold":
            copies = (text.replace("# newdoc id = ", f"# newdoc id = {at}-") for at in range(10))
            target.write_text("".join(copies), encoding="utf-8")
        else:
            execute(harness("resolve", path, "--resolver", how, "-o", target))
        return target

    return derive


def with_own_ids(document, prefix):
    def renamed(attribute):
        return re.sub(r"\(([^()]*)(\)?)|([^()]+\))", rename, attribute[0])

    def rename(bracket):
        return prefix + bracket[3] if bracket[3] else f"({prefix}{bracket[1]}{bracket[2]}"

    return re.sub(r"(?<=[\t|]Entity=)[^|\n]*", renamed, document)


def test_score_dev(ratio):
    key, response = map(real_data, PAIR)
    ratio(harness("score", key, response), yardstick(key), 2.0)


def test_score_dev_as_one_document(ratio, derived):
    key, response = (derived(real_data(name), "joined") for name in PAIR)
    ratio(harness("score", key, response), yardstick(key), 2.3)


def test_score_train(ratio, derived):
    key = real_data(TRAIN)
    ratio(harness("score", key, derived(key, "sieve")), yardstick(key), 0.8)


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
