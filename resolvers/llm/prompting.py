"""The prompt file and the worked examples, as the messages of a request."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import NamedTuple

import scorer
from scorer.formats.lines import BYTE_ORDER_MARK, read_lines
from scorer.problems import InputError, Place

from .. import Document
from .options import Options
from .ways import Way
from .windows import Windows

_FIELDS = ("text", "entities", "next")
_SEPARATOR = "---\n"
_EXAMPLE_WORDS = 150


class _Shot(NamedTuple):
    # Of the document that it is from.
    forms: list[str]
    fields: Mapping[str, str]
    answer: str


class Prompt:
    def __init__(self, options: Options, way: type[Way]) -> None:
        path = options.prompt or Path(__file__).parent / "prompts" / f"{options.way}.txt"
        lines = [line.removeprefix(BYTE_ORDER_MARK).rstrip() + "\n" for line in read_lines(path)]
        cut = lines.index(_SEPARATOR) + 1 if _SEPARATOR in lines else 0
        self._instructions = "".join(lines[: max(0, cut - 1)]).strip()
        self._template = Template("".join(lines[cut:]).strip())
        names = set(self._template.get_identifiers())
        if not self._template.is_valid() or "text" not in names or names - set(_FIELDS):
            cause = "a prompt needs $text, and may have $entities and $next, after any line of ---."
            raise InputError(f"{cause} Write a dollar sign there as $$.", Place(str(path)))
        self._count = options.shots
        self._shots = _drawn(options, way)

    def messages(self, fields: Mapping[str, str], document: Document) -> list[dict[str, str]]:
        """No example is from the document itself, whose gold the model must not see."""
        turns = [("system", self._instructions)] * bool(self._instructions)
        forms = list(document.forms)
        for shot in [shot for shot in self._shots if shot.forms != forms][: self._count]:
            turns += [("user", self._template.substitute(shot.fields)), ("assistant", shot.answer)]
        turns.append(("user", self._template.substitute(fields)))
        return [{"role": role, "content": content} for role, content in turns]


def _drawn(options: Options, way: type[Way]) -> Sequence[_Shot]:
    """The openings of some documents, with one to spare."""
    if not options.examples or not options.shots:
        return []
    path = options.examples.path
    documents = [one for one in scorer.read(path, gold=True) if one.annotations and all(one.forms)]
    if len(documents) < options.shots:
        cause = f"shots is {options.shots}, but {len(documents)} documents here have mentions."
        raise InputError(cause, Place(str(path)))
    chosen = random.Random(options.seed).sample(documents, min(len(documents), options.shots + 1))
    return [
        _Shot(list(one.forms), *way.example(one, Windows(one, _EXAMPLE_WORDS).after(0)))
        for one in chosen
    ]
