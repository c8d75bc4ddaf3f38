"""Imports run one way, and the public API is what `__all__` says."""

import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from .support import ROOT

FORBIDDEN = {
    "scorer": ("harness", "resolvers", "typer", "rich", "polars", "torch"),
    "resolvers": ("harness", "scorer.metrics", "scorer.scoring", "scorer.key", "scorer.alignment"),
    "resolvers/arkref": ("sieve",),
    "resolvers/neural": ("learned", "sieve", "english"),
}
# Each part of `harness` imports only from those before it.
LAYERS = (
    *("supervisor", "corpora", "plugins", "text", "pipeline", "writers", "evaluation"),
    *("training", "probes", "analysis", "products", "tables", "report"),
    *("library", "spacy_component", "cli"),
)


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names)


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_run_one_way(package):
    found = [name for path in (ROOT / package).rglob("*.py") for name in imports_of(path)]
    assert found
    assert [name for name in found if name.startswith(FORBIDDEN[package])] == []


def test_imports_run_one_way_within_the_harness():
    paths = {path.relative_to(ROOT / "harness") for path in (ROOT / "harness").rglob("*.py")}
    paths -= {Path("__init__.py"), Path("__main__.py")}
    assert {Path(path.parts[0]).stem for path in paths} == set(LAYERS)
    for path in paths:
        allowed = LAYERS[: LAYERS.index(Path(path.parts[0]).stem) + 1]
        for node in ast.walk(ast.parse((ROOT / "harness" / path).read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == len(path.parts):
                assert (node.module or node.names[0].name).partition(".")[0] in allowed, path


@pytest.mark.parametrize("package", ["scorer", "resolvers", "harness"])
def test_every_public_name_exists_and_is_documented(package):
    module = import_module(package)
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for name in module.__all__:
        assert getattr(module, name)
        assert name in manual


def test_the_command_line_starts_without_heavy_libraries():
    heavy = {"polars", "numpy", "jinja2"}
    code = f"import sys; from harness.cli import app; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_the_sieve_on_parsed_input_loads_no_torch():
    code = "import sys, harness; harness.compare('sieve'); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
