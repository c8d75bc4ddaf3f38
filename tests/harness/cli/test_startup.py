"""A command imports only what it needs."""

import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.parametrize("command", ["score", "validate", "convert", "stats"])
def test_commands_that_run_no_system_do_not_import_the_pipeline(command):
    code = f"import sys, harness.cli; harness.cli.app_for({command!r}); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT).split()
    assert "harness.cli.options" in modules
    assert not {"harness.pipeline.pipeline", "rich", "polars", "jinja2"} & set(modules)
