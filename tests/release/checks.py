"""What it means to keep a release's interface and results. Later versions may add to both."""

import json
import shlex

import pytest

import scorer

from ..support import run
from .interface import interface


def assert_holds(old, new, tolerance=1e-12):
    """All of `old` is in `new`, whose objects may have more keys."""
    if isinstance(old, dict):
        for key in old:
            assert_holds(old[key], new[key], tolerance)
    elif isinstance(old, list):
        for pair in zip(old, new, strict=True):
            assert_holds(*pair, tolerance)
    elif isinstance(old, str):
        assert new == old.replace("version:0.1.0", f"version:{scorer.__version__}")
    else:
        assert new == (pytest.approx(old, abs=tolerance) if isinstance(old, float) else old)


def assert_interface_kept(released):
    """`released` is what `interface()` gave in the release."""
    today = interface()
    for name, old in released.items():
        if name.startswith("harness "):
            assert set(old) <= set(today[name]), name
            continue
        positional = [parameter[:2] for parameter in old if parameter[1] != "KEYWORD_ONLY"]
        assert [parameter[:2] for parameter in today[name][: len(positional)]] == positional, name
        defaults = {parameter: default for parameter, _, default in today[name]}
        old_defaults = {parameter: default for parameter, _, default in old}
        for parameter, default in old_defaults.items():
            assert default in (None, defaults[parameter]), name
        for added in defaults.keys() - old_defaults:
            assert defaults[added] is not None, name


def assert_command_repeats(case):
    """`case` is a line of `commands.jsonl`: a command, with its status and stdout."""
    program, *arguments = shlex.split(case["command"])
    done = run(*arguments, module=program.removeprefix("corefud-"))
    assert done.returncode == case["status"], done.stderr
    is_json = isinstance(case["stdout"], dict)
    assert_holds(case["stdout"], json.loads(done.stdout) if is_json else done.stdout)
