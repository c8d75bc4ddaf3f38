"""Each error that a user can cause ends in its message and its exit status."""

import os
import sys

import pytest

from scorer import InputError, SelfCheckError, exits


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (InputError("bad."), 2, "error: bad.\n"),
        (SelfCheckError("sums", "off"), 1, "error: self-check 'sums' failed: off.\n"),
        (KeyboardInterrupt(), 130, "error: interrupted.\n"),
        (MemoryError(), 2, "error: out of memory.\n"),
        (OSError(13, "Permission denied", "a.conllu"), 2, "error: a.conllu: Permission denied.\n"),
        (OSError(28, "No space left"), 2, "error: output: No space left.\n"),
        (OSError("odd"), 2, "error: output: odd.\n"),
        (BrokenPipeError(), 141, ""),
    ],
)
def test_status_and_message(error, status, message, capsys, monkeypatch, tmp_path):
    def command():
        raise error

    monkeypatch.setattr(os, "environ", os.environ.copy())
    with (tmp_path / "stdout").open("w") as stdout, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stdout)
        with pytest.raises(SystemExit) as ending:
            exits.run(command)
    assert (ending.value.code, capsys.readouterr().err) == (status, message)


def test_a_closed_stdout_ends_as_a_broken_pipe(monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    descriptor = os.dup(1)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        try:
            with pytest.raises(SystemExit) as ending:
                exits.run(lambda: print("result"))
            sys.stdout.close()
        finally:
            os.dup2(descriptor, 1)
            os.close(descriptor)
    assert ending.value.code == 141


def test_what_stdout_cannot_encode_is_escaped(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    with (tmp_path / "out").open("w", encoding="ascii") as stdout, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stdout)
        exits.run(lambda: print("Zoë"))
    assert (tmp_path / "out").read_text() == "Zo\\xeb\n"
