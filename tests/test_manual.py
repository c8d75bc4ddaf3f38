"""The manual's Python runs, its links lead somewhere, and it names only real options."""

import re
import shutil

import pytest
from typer.main import get_command

from harness.cli import app_for

from .support import INPUTS, ROOT, SAMPLE

PATTERNS = "README.md", "CHANGELOG.md", "docs/**/*.md", "reports/*.md"
PAGES = [page for pattern in PATTERNS for page in sorted(ROOT.glob(pattern))]
# Files that the reader is told to create.
EXAMPLE_FILES = {"scorer/metrics/whole.py", "scorer/formats/columns.py"}


def test_the_python_examples(tmp_path, monkeypatch, capsys):
    for name, source in ("gold", INPUTS / "key.conllu"), ("out", INPUTS / "clean.conllu"):
        shutil.copy(source, tmp_path / f"{name}.conllu")
    shutil.copy(SAMPLE, tmp_path / "parsed.conllu")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, {})
        assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def options_of(command_name):
    """Each flag of a command, such as `--by`, with its parameter."""
    command = get_command(app_for(command_name)).commands[command_name]
    return {
        flag: parameter
        for parameter in command.params
        for flag in (*parameter.opts, *parameter.secondary_opts)
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_use_real_commands_and_flags(page):
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    for name, arguments in re.findall(r"(?:^ *|`)harness ([a-z]+)([^`\n]*)", text, re.MULTILINE):
        flags = set(re.findall(r" (--?[a-z][a-z-]*)", arguments))
        assert flags - options_of(name).keys() == set(), f"harness {name}{arguments}"


def test_the_scoring_page_has_every_option_of_score_with_its_values():
    page = (ROOT / "docs" / "scoring.md").read_text(encoding="utf-8")
    rows = [line for line in page.splitlines() if line.startswith("| `-")]
    for flag, parameter in options_of("score").items():
        if flag.startswith("-"):
            row = next((row for row in rows if f"`{flag}`" in row.split("|")[1]), None)
            assert row, flag
            values = getattr(parameter.type, "choices", ())
            assert [value for value in values if f"`{value}`" not in row] == [], flag


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_named_source_files_exist(page):
    pattern = r"[` ]((?:scorer|resolvers|harness|scripts|tests|docs)/[a-z_/]*(?:\.py|/))[` \n]"
    paths = set(re.findall(pattern, page.read_text(encoding="utf-8"))) - EXAMPLE_FILES
    assert [path for path in paths if not (ROOT / path).exists()] == []
