"""Each tutorial runs from top to bottom in an empty folder, and prints what it shows.

A `text` block is either a file to save, or lines of the previous block's output. In output,
`...` stands for the rest of a line, and spacing does not count.
"""

import re
import shlex

import pytest

from resolvers import neural

from .support import ROOT, run, unavailable

TUTORIALS = sorted(ROOT.glob("docs/tutorials/*.md"))
BLOCK = re.compile(r"(?:Save this as `(\S+)`:\n\n)?```(sh|python|text)\n(.*?)```", re.DOTALL)
INSTALL_NEURAL = "pip install '.[neural]'"


def run_commands(script):
    output = ""
    for line in script.replace("\\\n", " ").splitlines():
        if line == INSTALL_NEURAL:
            if not neural.is_installed():
                unavailable("the extra 'neural' is not installed")
            continue
        program, *arguments = shlex.split(line)
        assert program == "harness"
        done = run(*arguments, env={"COLUMNS": "100"})
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        output += done.stdout + done.stderr
    return output


def missing_lines(shown, output):
    printed = [" ".join(line.split()) for line in output.splitlines()]
    missing = []
    for line in filter(None, shown.splitlines()):
        start, is_cut, _ = " ".join(line.split()).partition("...")
        if not any(real.startswith(start) if is_cut else real == start for real in printed):
            missing.append(line)
    return missing


@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.stem)
def test_tutorial(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    assert blocks
    output = ""
    for file_name, language, content in blocks:
        if file_name:
            (tmp_path / file_name).write_text(content, encoding="utf-8")
        elif language == "sh":
            output = run_commands(content)
        elif language == "python":
            capsys.readouterr()
            exec(content, {})
            output = capsys.readouterr().out
        else:
            assert missing_lines(content, output) == [], output
