"""Time the commands of docs/speed.md in this checkout and in an earlier release, side by side.

    python scripts/compare_speed.py 452bb3b DATA_FOLDER [-k REGEX] [--rounds N] [--neural]

The two take turns, so that both meet the same load. Each figure is the median over the rounds of
this checkout's value divided by the release's. On a busy machine, trust the ratio of CPU time.
docs/development.md says what the data folder holds.
"""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
RULE_BASED = "sieve", "arkref", "recency", "giant", "singletons", "string-match"
# A child's peak memory starts at its parent's, so a small process stands in between.
MEASURE = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    "usage = resource.getrusage(resource.RUSAGE_CHILDREN);"
    "print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)"
)


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_memory: float


def as_one_document(conllu: str) -> str:
    """Join the documents, and keep their entities apart."""
    documents = re.split(r"(?m)^# newdoc.*\n", conllu)[1:]
    renamed = (with_id_prefix(text, f"d{number}x") for number, text in enumerate(documents))
    return "# newdoc id = book\n" + "".join(renamed)


def with_id_prefix(document: str, prefix: str) -> str:
    def rename_all(attribute: re.Match[str]) -> str:
        return re.sub(r"\(([^()]*)(\)?)|([^()]+\))", rename, attribute[0])

    def rename(bracket: re.Match[str]) -> str:
        return prefix + bracket[3] if bracket[3] else f"({prefix}{bracket[1]}{bracket[2]}"

    return re.sub(r"(?<=[\t|]Entity=)[^|\n]*", rename_all, document)


def ten_times(conllu: str) -> str:
    return "".join(conllu.replace("# newdoc id = ", f"# newdoc id = {n}-") for n in range(10))


def as_plain_text(conllu: str) -> str:
    return "\n".join(re.findall(r"(?m)^# text = (.*)", conllu))


def first_100_000_words(conllu: str) -> str:
    return " ".join(as_plain_text(conllu).split()[:100_000])


def measure(checkout: Path, arguments: list[object], scratch: Path) -> Cost:
    """Run `harness` from the checkout's code, with no stored vectors."""
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    for name in "HARNESS_VECTORS", "PYTHONDONTWRITEBYTECODE":
        environment.pop(name, None)
    command = [sys.executable, "-c", MEASURE, sys.executable, "-m", "harness", *map(str, arguments)]
    started = perf_counter()
    done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"error: `harness {arguments[0]}` failed in {checkout}:\n{done.stderr}")
    return Cost(perf_counter() - started, *map(float, done.stdout.split()))


def benchmarks(data: Path, scratch: Path, neural: bool) -> dict[str, Callable[[], list[object]]]:
    """Return each benchmark's arguments, as a function that first makes its input files."""

    @cache
    def changed(path: Path, change: Callable[[str], str], suffix: str = "conllu") -> Path:
        target = scratch / f"{path.stem}.{change.__name__}.{suffix}"
        target.write_text(change(path.read_text(encoding="utf-8")), encoding="utf-8")
        return target

    @cache
    def resolved(path: Path, resolver: str) -> Path:
        target = scratch / f"{path.stem}.{resolver}.conllu"
        measure(ROOT, ["resolve", path, "--resolver", resolver, "-o", target], scratch)
        return target

    def book(path: Path) -> Path:
        return changed(path, as_one_document)

    def tenfold(path: Path) -> Path:
        return changed(path, ten_times)

    key, noisy = (data / f"parity/real/gum-dev.{name}.conllu" for name in ("key", "noisy"))
    dev, test = (data / f"gum/en_gum-ud-{split}.conllu" for split in ("dev", "test"))
    train = data / "gum/train.conllu"
    fifteen = ["compare", *(f"copy{number}={noisy}" for number in range(15)), "--corpus", key]
    arkref, learned = ("--resolver", "arkref"), ("--resolver", "learned")
    found: dict[str, Callable[[], list[object]]] = {
        "score dev": lambda: ["score", key, noisy],
        "score dev as one document": lambda: ["score", book(key), book(noisy)],
        "score train": lambda: ["score", train, resolved(train, "sieve")],
        "score train as one entity": lambda: [
            *("score", "-s", book(train), resolved(book(train), "giant"))
        ],
        "score tenfold train": lambda: ["score", tenfold(train), tenfold(resolved(train, "sieve"))],
        "sieve on test": lambda: ["resolve", test],
        "arkref on test": lambda: ["resolve", test, *arkref],
        "sieve on train as one document": lambda: ["resolve", book(train)],
        "arkref on train as one document": lambda: ["resolve", book(train), *arkref],
        "sieve on tenfold train": lambda: ["resolve", tenfold(train)],
        "sieve on tenfold train, two jobs": lambda: ["resolve", tenfold(train), "--jobs", 2],
        "compare six resolvers": lambda: ["compare", *RULE_BASED, "--corpus", test],
        "compare 15 files": lambda: fifteen,
        "compare 15 files, two jobs": lambda: [*fifteen, "--jobs", 2],
        "report on three resolvers": lambda: ["report", *RULE_BASED[:3], "--corpus", test],
    }
    if neural:
        found |= {
            "learned on dev": lambda: ["resolve", dev, *learned],
            "learned on dev as text": lambda: [
                *("resolve", changed(dev, as_plain_text, "txt"), *learned)
            ],
            "learned on train as one document": lambda: ["resolve", book(train), *learned],
            "learned on 100,000 words": lambda: [
                *("resolve", changed(train, first_100_000_words, "txt"), *learned)
            ],
        }
    return found


def checkout_of(release: str, scratch: Path) -> Path:
    if Path(release, "harness").is_dir():
        return Path(release).resolve()
    archive = subprocess.run(["git", "archive", release], cwd=ROOT, stdout=subprocess.PIPE)
    if archive.returncode:
        sys.exit(f"error: {release} is neither a checkout nor a commit.")
    folder = scratch / "release"
    folder.mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("release", help="a commit, or a folder with its checkout")
    parser.add_argument("data", type=Path, help="the folder of the test data")
    parser.add_argument("-k", default="", metavar="REGEX", help="only benchmarks of such a name")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--neural", action="store_true", help="also `learned`, which is slow")
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        available = benchmarks(options.data.resolve(), scratch, options.neural)
        names = [name for name in available if re.search(options.k, name)]
        if not names or options.rounds < 1:
            parser.error(f"give at least one round of one of these: {'; '.join(available)}")
        checkouts = [ROOT, checkout_of(options.release, scratch)]
        for checkout in checkouts:
            # Or the first round would pay for compiling.
            packages = [checkout / package for package in ("scorer", "resolvers", "harness")]
            subprocess.run([sys.executable, "-m", "compileall", "-q", *packages], check=True)
        print(f"{'against ' + options.release:36} wall   CPU memory  CPU seconds here")
        for name in names:
            arguments = available[name]()
            rounds = []
            for number in range(options.rounds):
                order = checkouts if number % 2 else checkouts[::-1]
                costs = {checkout: measure(checkout, arguments, scratch) for checkout in order}
                here, release = (costs[checkout] for checkout in checkouts)
                ratios = [new / old for new, old in zip(here, release, strict=True)]
                rounds.append([*ratios, here.cpu_seconds])
            wall, cpu, memory, seconds = map(median, zip(*rounds, strict=True))
            print(f"{name:36}{wall:5.2f}{cpu:6.2f}{memory:7.2f}{seconds:8.1f}", flush=True)


if __name__ == "__main__":
    main()
