"""An outside program, which is given a line of JSON for each document and answers with one."""

import hashlib
import json
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import psutil

from scorer import InputError
from scorer.problems import quoted

from . import Document, Mention, Resolution

VERSION = 1
_UNITS = {"spans": Resolution.from_spans, "characters": Resolution.from_characters}
_SECONDS_TO_EXIT = 5
_LONGEST_LINE = 2**28


@dataclass(frozen=True)
class Options:
    # Split as a shell would, but run without one.
    run: str = ""
    needs: Literal["words", "trees", "mentions"] = "words"
    # Seconds for each document. The first takes in the program's start.
    timeout: float = 600.0
    # Any text that you change when the program's model changes, for the cache.
    version: str = ""

    def __post_init__(self) -> None:
        if not shlex.split(self.run):
            raise ValueError("give the program, as in 'command:run=python wrapper.py'")
        if not 0 < self.timeout < 1e6:
            raise ValueError("timeout must be a number of seconds above 0")


class Program:
    def __init__(self, options: Options) -> None:
        self._arguments, self._timeout = shlex.split(options.run), options.timeout
        if not (found := shutil.which(self._arguments[0])):
            raise InputError(f"there is no program {quoted(self._arguments[0], 200)} to run.")
        self._files = [found, *self._arguments[1:]]
        self.NEEDS = {options.needs} - {"words"}
        self._process: subprocess.Popen[bytes] | None = None
        self._asked = 0

    @property
    def fingerprint(self) -> str:
        """Of the program, and of each file that its arguments name."""
        digest = hashlib.sha256()
        for name in self._files:
            with suppress(OSError, ValueError):
                if Path(name).is_file():
                    with Path(name).open("rb") as file:
                        digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def __call__(self, document: Document, mentions: Sequence[Mention]) -> Resolution:
        self._asked += 1
        question = {"version": VERSION, "id": self._asked, **_described(document, mentions)}
        try:
            answer = self._parsed(self._exchange(json.dumps(question).encode() + b"\n"))
        except BaseException:
            # Or what it says later would be taken for the next document's answer.
            self._kill()
            raise
        if "error" in answer:
            raise InputError(f"the program says {quoted(str(answer['error']), 400)}.")
        units = [unit for unit in _UNITS if answer.get(unit) is not None]
        entities = answer[units[0]] if len(units) == 1 else None
        if not isinstance(entities, list) or not all(isinstance(one, list) for one in entities):
            raise InputError('its answer needs either "spans" or "characters": a list of lists.')
        return _UNITS[units[0]](document, entities)

    def _exchange(self, question: bytes) -> bytes:
        pipe = subprocess.PIPE
        process = self._process = self._process or subprocess.Popen(
            self._arguments, stdin=pipe, stdout=pipe
        )

        def talk() -> bytes:
            assert process.stdin and process.stdout
            with suppress(BrokenPipeError):
                process.stdin.write(question)
                process.stdin.flush()
            return process.stdout.readline(_LONGEST_LINE)

        # In a thread, since both writing and reading can block.
        pool = ThreadPoolExecutor(1)
        try:
            line = pool.submit(talk).result(self._timeout)
        except TimeoutError:
            cause = f"the program gave no answer within {self._timeout:g} seconds."
            raise InputError(f"{cause} It must flush each line. Or raise timeout.") from None
        finally:
            pool.shutdown(wait=False)
        if not line:
            with suppress(subprocess.TimeoutExpired):
                status = process.wait(_SECONDS_TO_EXIT)
                how = f"was ended by signal {-status}" if status < 0 else f"exited with {status}"
                raise InputError(f"the program {how} before it answered.")
            raise InputError("the program closed its stdout before it answered.")
        return line

    def _parsed(self, line: bytes) -> dict[str, Any]:
        try:
            answer = json.loads(line)
        except (ValueError, RecursionError):
            answer = None
        if not isinstance(answer, dict):
            shown = quoted(line.decode(errors="replace").rstrip(), 200)
            cause = f"the program wrote {shown}, which is no JSON object."
            raise InputError(f"{cause} All but its answers must go to stderr.")
        if answer.get("id") != self._asked:
            cause = f'its answer has the "id" {json.dumps(answer.get("id"))}, not {self._asked}.'
            raise InputError(f"{cause} It must answer each line once, with that line's id.")
        return answer

    def close(self) -> None:
        if self._process and self._process.stdin:
            with suppress(OSError, subprocess.TimeoutExpired):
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


def _described(document: Document, mentions: Sequence[Mention]) -> dict[str, Any]:
    sentences = document.sentences
    return {
        "text": document.text,
        "sentences": [document.forms[one.start : one.end] for one in sentences],
        "speakers": [one.speaker for one in sentences],
        "offsets": document.offsets,
        "rows": [document.rows[one.start : one.end] for one in sentences if document.rows],
        "mentions": [[mention.start, mention.end] for mention in mentions],
    }


def load(options: Options) -> Program:
    return Program(options)
