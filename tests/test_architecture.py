"""Imports run one way, the tests mirror the source, and the public API is what `__all__` says."""

import ast
import subprocess
import sys
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from importlib.util import resolve_name

import pytest

from .support import ROOT

PACKAGES = "scorer", "resolvers", "harness"
FORBIDDEN = {
    "scorer": ("harness", "resolvers", "typer", "rich", "polars", "torch"),
    "resolvers": ("harness", "scorer.metrics", "scorer.scoring", "scorer.key", "scorer.alignment"),
    "resolvers.english": ("resolvers.sieve", "resolvers.arkref", "resolvers.learned"),
    "resolvers.arkref": ("resolvers.sieve",),
    "resolvers.neural": ("resolvers.learned", "resolvers.sieve", "resolvers.english"),
    "resolvers.learned": ("resolvers.fast",),
}
# Each part of `harness` imports only from those before it.
LAYERS = (
    *("supervisor", "corpora", "plugins", "text", "pipeline", "evaluation"),
    *("training", "analysis", "products", "probes", "records", "writers", "tables", "report"),
    *("library", "resolved_text", "model", "spacy_component", "cli"),
)
# The folders of tests that are about the whole project, and so mirror no package.
UNMIRRORED = "benchmarks", "parity", "release"


def import_graph(root, packages):
    """Each module, with the modules that it imports anywhere: in functions and for types too."""
    paths = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for package in packages
        for path in (root / package).rglob("*.py")
    }
    graph = {module: set() for module in paths}
    for module, path in paths.items():
        package = ".".join(path.parent.relative_to(root).parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                graph[module].update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), package)
                names = (f"{source}.{alias.name}" for alias in node.names)
                graph[module].update(name if name in paths else source for name in names)
    return graph


@cache
def source_graph():
    return import_graph(ROOT, PACKAGES)


def circle_in(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def is_within(module, *packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def imports_within(package):
    modules = [module for module in source_graph() if is_within(module, package)]
    assert modules
    return [(module, imported) for module in modules for imported in source_graph()[module]]


def test_there_is_no_import_circle():
    assert " -> ".join(circle_in(source_graph())) == ""


@pytest.mark.parametrize(
    "closing", ["from . import a", "def f():\n    from .a import g", "if False:\n    import p.a"]
)
def test_a_circle_is_found_however_it_is_written(write, tmp_path, closing):
    write("p/a.py", "from .b import f")
    write("p/b.py", closing)
    assert set(circle_in(import_graph(tmp_path, ["p"]))) == {"p.a", "p.b"}


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_run_one_way(package):
    imports = imports_within(package)
    assert [pair for pair in imports if is_within(pair[1], *FORBIDDEN[package])] == []


def test_every_part_of_the_harness_has_a_layer():
    parts = {module.split(".")[1] for module in source_graph() if module.startswith("harness.")}
    assert parts == {*LAYERS, "__main__"}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_before_it(layer):
    later = [f"harness.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :]]
    imports = imports_within(f"harness.{layer}")
    assert [pair for pair in imports if is_within(pair[1], *later)] == []


def folders_of_tests():
    tests = ROOT / "tests"
    return {path.parent.relative_to(tests) for path in tests.glob("*/**/test_*.py")}


def test_each_folder_of_tests_mirrors_one_of_the_source():
    mirrored = [folder for folder in folders_of_tests() if folder.parts[0] not in UNMIRRORED]
    assert sorted(str(folder) for folder in mirrored if not any((ROOT / folder).glob("*.py"))) == []


def test_each_folder_of_tests_is_a_package():
    """Or two test files of one name could not both be imported."""
    folders = (ROOT / "tests" / folder for folder in folders_of_tests())
    assert [folder for folder in folders if not (folder / "__init__.py").exists()] == []


@pytest.mark.parametrize("package", PACKAGES)
def test_every_public_name_exists_and_is_documented(package):
    module = import_module(package)
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for name in module.__all__:
        assert getattr(module, name)
        assert name in manual


def test_score_starts_without_heavy_libraries():
    heavy = {"polars", "jinja2", "scipy.sparse", "scipy.optimize", "torch", "onnxruntime"}
    start = "import sys; from harness.cli import app_for; app_for('score')"
    code = f"{start}; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == ""


def test_the_sieve_on_parsed_input_loads_no_torch():
    code = "import sys, harness; harness.compare('sieve'); print('torch' in sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert output.strip() == "False"
