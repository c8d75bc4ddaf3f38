from functools import cache
from itertools import pairwise
from statistics import fmean, median

import pytest

from scripts.compare_speed import as_one_document, ten_times

from .measuring import ROUNDS, SHORT_ROUNDS, execute, harness, seconds


@pytest.fixture
def report(benchmark, record_property, request):
    def record(what, value, target):
        benchmark.extra_info[what] = value
        record_property("ratio", f"{request.node.name}: {what} {value:.2f} (target: {target})")

    return record


@pytest.fixture
def ratio(benchmark, report):
    def measure(command, base, target):
        """The two take turns, and each run is set against its neighbours, which met its load."""
        base_times = [seconds(base)]
        # A short process is more at the mercy of the machine.
        rounds = ROUNDS if base_times[0] > 3 else SHORT_ROUNDS

        def run_base():
            base_times.append(seconds(base))

        benchmark.pedantic(lambda: execute(command), teardown=run_base, rounds=rounds)
        pairs = zip(benchmark.stats["data"], pairwise(base_times), strict=True)
        ratios = sorted(elapsed / fmean(around) for elapsed, around in pairs)
        spread = f"runs gave {ratios[0]:.2f} to {ratios[-1]:.2f}"
        report("time ratio", median(ratios), f"at most {target}; {spread}")

    return measure


@pytest.fixture(scope="module")
def derived(tmp_path_factory):
    folder = tmp_path_factory.mktemp("derived")

    @cache
    def derive(path, how):
        """A file joined into one document, repeated ten times, or resolved."""
        target, text = folder / f"{path.stem}.{how}.conllu", path.read_text(encoding="utf-8")
        if how == "joined":
            target.write_text(as_one_document(text), encoding="utf-8")
        elif how == "tenfold":
            target.write_text(ten_times(text), encoding="utf-8")
        else:
            execute(harness("resolve", path, "--resolver", how, "-o", target))
        return target

    return derive
