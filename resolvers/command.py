"""Run an outside program as a resolver. It reads a line of JSON per document, and writes one."""

import hashlib
import json
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from typing import Any, Literal

import psutil

from scorer import InputError
from scorer.problems import quoted

from . import Document, Mention, Resolution

# The version of the lines that are sent to the program.
VERSION = 1
_READERS_BY_UNIT = {"spans": Resolution.from_spans, "characters": Resolution.from_characters}
_SECONDS_TO_EXIT = 5
_MAX_LINE_BYTES = 2**28


def split_command(line: str, platform: str = sys.platform) -> list[str]:
    """Split a command line as a POSIX shell does, except that Windows keeps its backslashes."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if platform == "win32":
        lexer.escape = ""
    return list(lexer)


@dataclass(frozen=True)
class Options:
    # The command line. It is split as a shell would split it, but run without a shell.
    run: str = ""
    # What the program must be given: only words, or trees too, or detected mentions too.
    needs: Literal["words", "trees", "mentions"] = "words"
    # Seconds for each document. The first document's time includes the program's start.
    timeout: float = 600.0
    # Any text. Change it when the program's model changes, so that cached answers are not used.
    version: str = ""

    def __post_init__(self) -> None:
        if not split_command(self.run):
            raise ValueError("give the program, as in 'command:run=python wrapper.py'")
        if not 0 < self.timeout < 1e6:
            raise ValueError("timeout must be a number of seconds above 0")


class Program:
    """The running program. It starts at the first document, and again after any failure."""

    def __init__(self, options: Options) -> None:
        self._arguments, self._timeout = split_command(options.run), options.timeout
        if not (program := shutil.which(self._arguments[0])):
            raise InputError(f"there is no program {quoted(self._arguments[0], 200)} to run.")
        self._files = [program, *self._arguments[1:]]
        self.NEEDS = {options.needs} - {"words"}
        self._process: Popen[bytes] | None = None
        self._last_id = 0

    @property
    def fingerprint(self) -> str:
        """A hash of the program and of each file that its arguments name, for the cache."""
        digest = hashlib.sha256()
        for name in filter(os.path.isfile, self._files):
            with suppress(OSError), Path(name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def __call__(self, document: Document, mentions: Sequence[Mention]) -> Resolution:
        self._last_id += 1
        request = _request_line(self._last_id, document, mentions)
        try:
            answer = self._parse_answer(self._exchange(request))
        except BaseException:
            # Otherwise a late answer would be taken for the next document's.
            self._kill()
            raise
        if answer.get("error") not in (None, False, ""):
            raise InputError(f"the program says {quoted(str(answer['error']), 400)}.")
        units = [unit for unit in _READERS_BY_UNIT if answer.get(unit) is not None]
        entities = answer[units[0]] if len(units) == 1 else None
        if not isinstance(entities, list) or not all(isinstance(e, list) for e in entities):
            raise InputError('its answer needs either "spans" or "characters": a list of lists.')
        return _READERS_BY_UNIT[units[0]](document, entities)

    def _exchange(self, request: bytes) -> bytes:
        """Send one line, and return the line that the program answers with."""
        process = self._process = self._process or Popen(self._arguments, stdin=PIPE, stdout=PIPE)

        def write_and_read() -> bytes:
            assert process.stdin and process.stdout
            with suppress(BrokenPipeError):
                process.stdin.write(request)
                process.stdin.flush()
            return process.stdout.readline(_MAX_LINE_BYTES)

        # Both writing and reading can block, so the timeout needs a thread.
        pool = ThreadPoolExecutor(1)
        try:
            line = pool.submit(write_and_read).result(self._timeout)
        except TimeoutError:
            cause = f"the program gave no answer within {self._timeout:g} seconds."
            raise InputError(f"{cause} It must flush each line. Or raise timeout.") from None
        finally:
            pool.shutdown(wait=False)
        if not line:
            with suppress(TimeoutExpired):
                status = process.wait(_SECONDS_TO_EXIT)
                how = f"was ended by signal {-status}" if status < 0 else f"exited with {status}"
                raise InputError(f"the program {how} before it answered.")
            raise InputError("the program closed its stdout before it answered.")
        return line

    def _parse_answer(self, line: bytes) -> dict[str, Any]:
        try:
            answer = json.loads(line)
        except (ValueError, RecursionError):
            answer = None
        if not isinstance(answer, dict):
            shown = quoted(line.decode(errors="replace").rstrip(), 200)
            cause = f"the program wrote {shown}, which is no JSON object."
            raise InputError(f"{cause} All but its answers must go to stderr.")
        if answer.get("id") != self._last_id:
            cause = f'its answer has the "id" {json.dumps(answer.get("id"))}, not {self._last_id}.'
            raise InputError(f"{cause} It must answer each line once, with that line's id.")
        return answer

    def close(self) -> None:
        """Close the program's input, and kill it if it does not then exit."""
        if self._process and self._process.stdin:
            with suppress(OSError, TimeoutExpired):
                self._process.stdin.close()
                self._process.wait(_SECONDS_TO_EXIT)
        self._kill()

    def _kill(self) -> None:
        process, self._process = self._process, None
        if process and process.poll() is None:
            with suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True):
                    child.kill()
            process.kill()
            process.wait()


def _request_line(request_id: int, document: Document, mentions: Sequence[Mention]) -> bytes:
    sentences = document.sentences
    request = {
        "version": VERSION,
        "id": request_id,
        "text": document.text,
        "sentences": [document.forms[s.start : s.end] for s in sentences],
        "speakers": [sentence.speaker for sentence in sentences],
        "offsets": document.offsets,
        "rows": [document.rows[s.start : s.end] for s in sentences if document.rows],
        "mentions": [[mention.start, mention.end] for mention in mentions],
    }
    return json.dumps(request).encode() + b"\n"


def load(options: Options) -> Program:
    return Program(options)
