"""Drawing a seeded sample of mutants."""

import ast
import difflib
import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names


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
