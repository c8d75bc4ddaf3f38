"""The manual's Python runs, and its links lead somewhere."""

import re
import shutil

import pytest

from .support import INPUTS, ROOT, SAMPLE

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("reports/*.md"))]


def test_the_python_examples(tmp_path, monkeypatch, capsys):
    for name, source in ("gold", INPUTS / "key.conllu"), ("out", INPUTS / "clean.conllu"):
        shutil.copy(source, tmp_path / f"{name}.conllu")
    shutil.copy(SAMPLE, tmp_path / "parsed.conllu")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, {})
        assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
