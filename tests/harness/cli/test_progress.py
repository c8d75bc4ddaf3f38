"""A slow step within a document gets a bar on a terminal, and a quick one does not."""

from itertools import count

import pytest

from harness.cli import progress
from resolvers.progress import tracked


@pytest.mark.parametrize(("seconds", "is_shown"), [(0.6, True), (0.01, False)])
def test_only_a_slow_step_gets_a_bar(monkeypatch, capsys, seconds, is_shown):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "monotonic", count(0, seconds).__next__)
    with progress.bars(2) as advance:
        assert list(tracked("abcde", "encoding")) == list("abcde")
        advance()
    shown = capsys.readouterr().err
    assert "1/2" in shown
    assert ("encoding" in shown, "4/5" in shown) == (is_shown, is_shown)
    assert "encoding" not in shown.partition("1/2")[2]
