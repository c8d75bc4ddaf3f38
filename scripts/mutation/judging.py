"""Deciding whether the tests catch a mutant."""

import ast
import gc
import importlib
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from importlib.machinery import SourceFileLoader
from itertools import zip_longest
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any
from unittest import mock

import pytest

from .covering import covering_tests
from .mutants import Mutant, lines_of
from .processes import ENDINGS, PYTEST_OPTIONS, in_child

PACKAGES = ("harness", "resolvers", "scorer", "scripts", "tests")
# A batch of tests may take this many times its recorded CPU time, plus the start-up allowance.
SLOWDOWN, STARTUP_SECONDS = 2, 5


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
