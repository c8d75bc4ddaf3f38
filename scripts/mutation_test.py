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
import ast
import difflib
import gc
import importlib
import json
import multiprocessing
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import asdict, dataclass
from importlib.machinery import SourceFileLoader
from itertools import zip_longest
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any
from unittest import mock

import coverage
import pytest
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

ROOT = Path(__file__).resolve().parent.parent
TARGETS = ("scorer", "harness/pipeline", "harness/evaluation", "resolvers/learned/decoding.py")
TESTS = ("tests/scorer", "tests/parity", "tests/harness", "tests/resolvers", "tests/release")
PACKAGES = ("harness", "resolvers", "scorer", "scripts", "tests")
# Imported once, before forking.
PRELOADED = (
    *("conllu", "hypothesis.strategies", "jinja2", "numpy", "polars", "psutil", "regex", "typer"),
    *("rich.console", "rich.progress", "rich.table", "scipy.optimize", "scipy.sparse.csgraph"),
    *("scipy.stats", "openai", "pooch"),
)
PYTEST_OPTIONS = (
    *("-p", "no:cacheprovider", "--disable-plugin-autoload", "--assert=plain", "--tb=no", "-q"),
    *("--override-ini", "addopts=", "-p", "_hypothesis_pytestplugin", "--hypothesis-profile=quick"),
    *("--basetemp=../temporary", "--continue-on-collection-errors"),
)
# A batch of tests may take this many times its recorded CPU time, plus the start-up allowance.
SLOWDOWN, STARTUP_SECONDS = 2, 5
# Ends a mutant that waits for ever. It is not caught, since the machine may only have been busy.
WALL_SECONDS_PER_CPU_SECOND = 20
MEMORY_BYTES = 6 * 2**30
CAUGHT = ("killed", "timeout")
# The ways in which a process can end without a result.
ENDINGS = ("timeout", "stalled", "crashed")


@dataclass
class Mutant:
    path: str
    # The index of the first changed line, and the lines from there before and after the change.
    start: int
    before: list[str]
    after: list[str]
    outcome: str = "waiting"
    killed_by: str = ""
    tests_passed: int = 0

    def relocate(self, lines: list[str]) -> bool:
        """Follow the lines after an edit to their file. Return whether they are still there."""
        size = len(self.before)
        starts = [at for at in range(len(lines)) if lines[at : at + size] == self.before]
        self.start = min(starts, key=lambda at: abs(at - self.start), default=self.start)
        return bool(starts)

    def applied_to(self, lines: list[str]) -> list[str]:
        return [*lines[: self.start], *self.after, *lines[self.start + len(self.before) :]]


def lines_of(path: str | Path) -> list[str]:
    return Path(path).read_text(encoding="utf-8").splitlines(keepends=True)


def python_files(places: list[str]) -> list[Path]:
    paths = [Path(place) for place in places]
    if absent := [str(path) for path in paths if not path.exists()]:
        sys.exit(f"error: the checkout has no {', '.join(absent)}.")
    return sorted(file for p in paths for file in (p.rglob("*.py") if p.is_dir() else [p]))


def annotations_in(source: str) -> Iterator[ast.expr]:
    for node in ast.walk(ast.parse(source)):
        for field in "annotation", "returns":
            if annotation := getattr(node, field, None):
                yield annotation
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "TypeAlias":
            yield node.value or node.annotation
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            yield node.test


def is_in_annotation(source: str, position: tuple[int, int]) -> bool:
    return any(
        (node.lineno, node.col_offset) <= position < (node.end_lineno, node.end_col_offset)
        for node in annotations_in(source)
    )


def sample_mutants(files: list[Path], size: int, seed: int) -> list[Mutant]:
    """Draw a place, then one of its mutations, so that `+` with its eleven does not dominate."""
    classes = map(get_operator, sorted(operator_names()))
    operators = [operator() for operator in classes if not operator.arguments()]
    sources = {file: "".join(lines_of(file)) for file in files}
    nodes = {file: list(ast_nodes(get_ast(source))) for file, source in sources.items()}
    places = [(file, index) for file in files for index in range(len(nodes[file]))]
    generator = random.Random(seed)
    generator.shuffle(places)
    mutants: list[Mutant] = []
    for file, index in places:
        if len(mutants) == size:
            break
        choices = [
            (operator, number, start)
            for operator in operators
            for number, (start, _) in enumerate(operator.mutation_positions(nodes[file][index]))
        ]
        if not choices:
            continue
        operator, number, start = generator.choice(choices)
        if is_in_annotation(sources[file], start):
            continue
        earlier = sum(len(list(operator.mutation_positions(node))) for node in nodes[file][:index])
        mutated = mutate_code(sources[file], operator, earlier + number)
        if mutated and mutated != sources[file]:
            # A mutant that does not compile would be caught for nothing.
            with suppress(SyntaxError):
                ast.parse(mutated)
                mutants.append(mutant_from(file, mutated.splitlines(keepends=True)))
    return mutants


def mutant_from(file: Path, mutated: list[str]) -> Mutant:
    original = lines_of(file)
    matcher = difflib.SequenceMatcher(None, original, mutated, autojunk=False)
    changes = [opcode for opcode in matcher.get_opcodes() if opcode[0] != "equal"]
    (_, start, _, _, _), (_, _, end, _, mutated_end) = changes[0], changes[-1]
    return Mutant(str(file), start, original[start:end], mutated[start:mutated_end])


def in_child(function: Callable[[], Any], cpu_seconds: int | None = None) -> Any:
    """Return what the function returns in a forked process, or else one of `ENDINGS`."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    sys.stdout.flush()
    if (pid := os.fork()) == 0:
        try:
            os.setpgid(0, 0)
            log = os.open("../pytest.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(log, 1)
            os.dup2(log, 2)
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
            if cpu_seconds:
                resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds + 1))
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            sender.send(function())
        finally:
            os._exit(0)
    sender.close()
    try:
        if not receiver.poll(cpu_seconds and cpu_seconds * WALL_SECONDS_PER_CPU_SECOND):
            return "stalled"
        with suppress(EOFError):
            return receiver.recv()
    finally:
        # The child's own group, so that any workers that it started end too.
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        _, status = os.waitpid(pid, 0)
    return "timeout" if os.waitstatus_to_exitcode(status) == -signal.SIGXCPU else "crashed"


class Recorder:
    """A pytest plug-in that notes the CPU time of each passing test, with its fixtures."""

    def __init__(self, tracer: coverage.Coverage) -> None:
        self.tracer = tracer
        self.seconds: dict[str, float] = {}
        self.fixture_seconds: dict[str, float] = {}

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.tracer.switch_context(nodeid)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, Any]:
        started = time.process_time()
        value = yield
        self.fixture_seconds[fixturedef.argname] = time.process_time() - started
        return value

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Function) -> Generator[None, None, None]:
        started = time.process_time()
        yield
        fixtures = sum(self.fixture_seconds.get(name, 0) for name in item.fixturenames)
        self.seconds[item.nodeid] = time.process_time() - started + fixtures


def skip_python_processes(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "subprocess.Popen" and arguments[0] == sys.executable:
        pytest.skip("another process would not see the mutant")


def record_coverage(tests: list[str], files: list[str]) -> dict[str, Any]:
    """Run the tests. Return their times, and by file and line the tests that reach it."""
    sys.addaudithook(skip_python_processes)
    tracer = coverage.Coverage(data_file=None, include=files, config_file=False)
    recorder = Recorder(tracer)
    tracer.start()
    pytest.main([*PYTEST_OPTIONS, *tests], [recorder])
    tracer.stop()
    lines = {
        file: tracer.get_data().contexts_by_lineno(str(Path(file).resolve())) for file in files
    }
    return {"seconds": recorder.seconds, "lines": lines}


def covering_tests(mutant: Mutant, record: dict[str, Any], budget: float) -> list[str]:
    """Return the quickest tests that reach the mutant's statement, up to `budget` seconds."""
    line, tests_by_line = mutant.start + 1, record["lines"][mutant.path]
    tree = ast.parse("".join(lines_of(mutant.path)))
    # From the outermost to the innermost.
    statements = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    seconds, reaching = record["seconds"], set[str]()
    if any(isinstance(node, ast.FunctionDef) for node in statements):
        numbers = map(str, range(statements[-1].lineno, (statements[-1].end_lineno or 0) + 1))
        reaching = {test for number in numbers for test in tests_by_line.get(number, ())}
    if not reaching & seconds.keys():
        # The line may run on import or in a worker, so any test of its file may depend on it.
        reaching = {test for tests in tests_by_line.values() for test in tests}
        reaching |= {test for test in seconds if f"/test_{Path(mutant.path).name}::" in test}
        if len(reaching & seconds.keys()) <= 1:
            reaching = set(seconds)
    chosen = []
    for test in sorted(reaching & seconds.keys(), key=lambda test: (seconds[test], test)):
        if budget > 0:
            chosen.append(test)
            budget -= seconds[test]
    return chosen


class Runner:
    """A pytest plug-in that hands the collected tests to `use`, in place of running them all."""

    def __init__(self, use: Callable[["Runner"], Any]) -> None:
        self.use = use
        self.result: Any = "collection"
        self.items: dict[str, pytest.Item] = {}
        self.failed = ""

    def collect_and_use(self, tests: Iterable[str]) -> Any:
        files = sorted({test.partition("::")[0] for test in tests})
        pytest.main([*PYTEST_OPTIONS, *files], [self])
        return self.result

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.items = {item.nodeid: item for item in session.items}
        if not session.testsfailed:
            self.result = self.use(self)
        return True

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.failed = report.nodeid

    def pytest_report_teststatus(self) -> tuple[str, str, str]:
        """Print no dot or letter for a test."""
        return "", "", ""

    def first_failure(self, tests: list[str]) -> str:
        """Run the tests in their order. Return the one that failed, or ""."""
        items = [self.items[test] for test in tests if test in self.items]
        for item, following in zip_longest(items, items[1:]):
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
            if self.failed:
                break
        return self.failed


def first_failure_after_import(tests: list[str], mutant: Mutant | None) -> str:
    """Import the project and the tests again, with the mutant if there is one, and run them."""
    get_code = SourceFileLoader.get_code
    target = str(Path(mutant.path).resolve()) if mutant else ""

    def get_mutated_code(loader: SourceFileLoader, name: str) -> Any:
        if mutant and loader.path == target:
            return compile("".join(mutant.applied_to(lines_of(target))), target, "exec")
        return get_code(loader, name)

    for name in [name for name in sys.modules if name.partition(".")[0] in PACKAGES]:
        del sys.modules[name]
    with mock.patch.object(SourceFileLoader, "get_code", get_mutated_code):
        return str(Runner(lambda runner: runner.first_failure(tests)).collect_and_use(tests))


def code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


class Judge:
    """Tries mutants in forks of a process that has collected the tests."""

    def __init__(self, runner: Runner, record: dict[str, Any], budget: float) -> None:
        self.runner, self.record, self.budget = runner, record, budget
        self.passing: set[tuple[str, ...]] = set()
        for path in record["lines"]:
            importlib.import_module(
                path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            )
        self.functions: dict[str, list[FunctionType]] = defaultdict(list)
        for value in gc.get_objects():
            if type(value) is FunctionType:
                self.functions[value.__code__.co_filename].append(value)
        # Or each child's collector would walk, and so copy, all that was imported.
        gc.freeze()

    def replacements(self, mutant: Mutant) -> dict[FunctionType, CodeType]:
        """Return new code for the functions that hold the mutant, if it is in a function's body.

        Replacing their code takes a fraction of the time of importing everything again.
        """
        path, lines = str(Path(mutant.path).resolve()), lines_of(mutant.path)
        is_in_body = any(
            node.body[0].lineno <= mutant.start + 1 <= (node.end_lineno or 0)
            for node in ast.walk(ast.parse("".join(lines)))
            if isinstance(node, ast.FunctionDef)
        )
        before, after = (
            list(code_objects(compile("".join(source), path, "exec")))
            for source in (lines, mutant.applied_to(lines))
        )
        if not is_in_body or len(before) != len(after):
            return {}
        changed = {old: new for old, new in zip(before, after, strict=True) if old != new}
        return {
            function: changed[function.__code__]
            for function in self.functions[path]
            if function.__code__ in changed
        }

    def decide(self, mutant: Mutant) -> None:
        """Set the mutant's outcome."""
        replacements, seconds = self.replacements(mutant), self.record["seconds"]

        def first_failure(tests: list[str], is_mutated: bool) -> str:
            if not replacements:
                return first_failure_after_import(tests, mutant if is_mutated else None)
            for function, code in replacements.items() if is_mutated else ():
                function.__code__ = code
            return self.runner.first_failure(tests)

        def run(tests: list[str], *, is_mutated: bool) -> Any:
            limit = STARTUP_SECONDS + round(SLOWDOWN * sum(seconds[test] for test in tests))
            return in_child(lambda: first_failure(tests, is_mutated), limit)

        def passes_without_mutant(tests: list[str]) -> bool:
            if tuple(tests) not in self.passing and run(tests, is_mutated=False) == "":
                self.passing.add(tuple(tests))
            return tuple(tests) in self.passing

        tests = covering_tests(mutant, self.record, self.budget)
        failure = run(tests, is_mutated=True) if tests else ""
        if not failure:
            mutant.outcome = "survived"
            mutant.tests_passed += len(tests)
        elif failure in tests:
            # A test may have failed by chance, or because of the tests before it.
            if run([failure], is_mutated=True) == failure and passes_without_mutant([failure]):
                mutant.outcome, mutant.killed_by = "killed", failure
            else:
                print(f"warning: {failure} is unreliable, and is left out.", file=sys.stderr)
                del seconds[failure]
                self.decide(mutant)
        elif not passes_without_mutant(tests):
            mutant.outcome = "undecided"
        elif failure in ENDINGS:
            mutant.outcome = failure
        else:
            mutant.outcome, mutant.killed_by = "killed", failure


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
