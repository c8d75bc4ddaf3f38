"""Measure whether the tests notice faults, on a seeded sample of cosmic-ray's mutants.

    pip install -e '.[test,mutation]'
    python scripts/mutation_test.py FOLDER               # start, or go on after an interruption
    python scripts/mutation_test.py FOLDER --survivors   # try new and changed tests on survivors

FOLDER gets a copy of the checkout and the results. The tests run once, to record which lines each
covers. A mutant then meets only the tests of its statement, quickest first, until one fails.
Tests that need outside data, a downloaded model or another Python process are left out, and so are
those beyond `--seconds`. So the share that is caught is a lower bound. It needs `fork`.

A mutant is caught if a test, run alone, fails with it and passes without it, or if it uses up a
limit of CPU time that the same tests keep without it. A busy machine therefore catches nothing.
"""

import argparse
import difflib
import importlib
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import redirect_stdout, suppress
from dataclasses import asdict
from pathlib import Path

from mutation.covering import record_coverage
from mutation.judging import Judge, Runner
from mutation.mutants import Mutant, lines_of, python_files, sample_mutants
from mutation.processes import ENDINGS, in_child

ROOT = Path(__file__).resolve().parent.parent
TARGETS = ("scorer", "harness/pipeline", "harness/evaluation", "resolvers/learned/decoding.py")
TESTS = ("tests/scorer", "tests/parity", "tests/harness", "tests/resolvers", "tests/release")
# Imported once, before forking.
PRELOADED = (
    *("conllu", "hypothesis.strategies", "jinja2", "numpy", "polars", "psutil", "regex", "typer"),
    *("rich.console", "rich.progress", "rich.table", "scipy.optimize", "scipy.sparse.csgraph"),
    *("scipy.stats", "openai", "pooch"),
)
CAUGHT = ("killed", "timeout")


def copy_checkout(copy: Path) -> list[str]:
    """Bring the copy up to date, and return the files that were new or had changed."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listed = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    changed = []
    for name in listed:
        source, target = ROOT / name, copy / name
        if source.is_file() and not (
            target.exists() and target.read_bytes() == source.read_bytes()
        ):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)
            changed.append(name)
    return changed


def enter(copy: Path) -> None:
    """Make the copy the code that tests import, and hide all outside data from them."""
    os.chdir(copy)
    sys.path.insert(0, str(copy))
    sys.dont_write_bytecode = False
    for name in [name for name in os.environ if name.startswith(("HARNESS_", "PYTEST_"))]:
        del os.environ[name]
    nowhere = str(copy / "no-data")
    os.environ.update(HARNESS_TEST_DATA=nowhere, HF_HOME=nowhere, HF_HUB_OFFLINE="1")
    # So that the tests of the browser and of LaTeX skip.
    os.environ["PATH"] = nowhere
    os.environ.update(OMP_NUM_THREADS="1", POLARS_MAX_THREADS="1", OPENBLAS_NUM_THREADS="1")
    for name in PRELOADED:
        with suppress(ImportError):
            importlib.import_module(name)


def save(path: Path, data: object) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(json.dumps(data), encoding="utf-8")
    draft.replace(path)


def print_results(mutants: list[Mutant]) -> None:
    for number, mutant in enumerate(mutants, 1):
        if mutant.outcome not in (*CAUGHT, "outdated"):
            lines = lines_of(mutant.path)
            mutant.relocate(lines)
            print(f"# Mutant {number} {mutant.outcome}, after {mutant.tests_passed} tests")
            diff = difflib.unified_diff(lines, mutant.applied_to(lines), mutant.path, mutant.path)
            print("".join(diff))
    counts = Counter(mutant.outcome for mutant in mutants)
    caught, total = sum(counts[name] for name in CAUGHT), len(mutants) - counts["outdated"]
    details = ", ".join(f"{outcome} {count}" for outcome, count in counts.most_common())
    print(f"Caught {caught} of {total} ({caught / max(total, 1):.1%}): {details}.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="for the copy and the results")
    parser.add_argument("--mutants", type=int, default=300, help="the size of a new sample")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--targets", nargs="+", default=TARGETS, help="what is mutated")
    parser.add_argument("--tests", nargs="+", default=TESTS, help="test files or folders")
    parser.add_argument("--seconds", type=float, default=10, help="of tests for each mutant")
    parser.add_argument("--survivors", action="store_true", help="try changed tests on them")
    options = parser.parse_args()
    folder = options.folder.resolve()
    if folder.is_relative_to(ROOT):
        parser.error("the folder must be outside the checkout")
    copy, state_path, record_path = folder / "copy", folder / "state.json", folder / "lines.json"
    is_new = not state_path.exists()
    state = {} if is_new else json.loads(state_path.read_text(encoding="utf-8"))
    mutants = [Mutant(**fields) for fields in state.get("mutants", ())]
    tests = state.get("tests", options.tests)
    # An interrupted run is finished first, on the copy that it began with.
    is_retry = options.survivors and not is_new and all(m.outcome != "waiting" for m in mutants)
    changed = copy_checkout(copy) if is_new or is_retry else []
    enter(copy)

    if is_new:
        mutants = sample_mutants(python_files(options.targets), options.mutants, options.seed)
    if is_retry:
        tests = [name for name in changed if Path(name).match("test_*.py")]
        tests = [name for name in tests if name.startswith(tuple(options.tests))]
        if not tests:
            print("No test file has changed.", file=sys.stderr)
        for mutant in mutants:
            if mutant.outcome in CAUGHT:
                continue
            if not (ROOT / mutant.path).exists() or not mutant.relocate(lines_of(mutant.path)):
                mutant.outcome = "outdated"
            elif tests:
                mutant.outcome = "waiting"
    if changed:
        record_path.unlink(missing_ok=True)

    def save_state() -> None:
        save(state_path, {"tests": tests, "mutants": [asdict(mutant) for mutant in mutants]})

    save_state()
    if waiting := [mutant for mutant in mutants if mutant.outcome == "waiting"]:
        if not record_path.exists():
            print("Recording which lines each test covers.", file=sys.stderr)
            files = sorted({mutant.path for mutant in waiting})
            record = in_child(lambda: record_coverage(tests, files))
            log = shutil.copy(folder / "pytest.log", folder / "recording.log")
            if record in ENDINGS or not record["seconds"]:
                sys.exit(f"error: no test passed. See {log}.")
            print(lines_of(log)[-1], end="", file=sys.stderr)
            save(record_path, record)
        record = json.loads(record_path.read_text(encoding="utf-8"))

        def decide_all(runner: Runner) -> None:
            judge = Judge(runner, record, options.seconds)
            for number, mutant in enumerate(waiting, 1):
                judge.decide(mutant)
                save_state()
                place = f"{mutant.path}:{mutant.start + 1}"
                print(f"{number}/{len(waiting)} {place} {mutant.outcome}", file=sys.stderr)

        with redirect_stdout(sys.stderr):
            if Runner(decide_all).collect_and_use(record["seconds"]) is not None:
                sys.exit("error: pytest failed before every mutant was tried.")
    print_results(mutants)


if __name__ == "__main__":
    main()
