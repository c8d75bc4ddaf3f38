"""Recording which tests reach each line, and choosing those for a mutant."""

import ast
import sys
import time
from collections.abc import Generator
from pathlib import Path
from typing import Any

import coverage
import pytest

from .mutants import Mutant, lines_of
from .processes import PYTEST_OPTIONS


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
