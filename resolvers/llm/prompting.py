"""Turn the prompt file and the few-shot examples into the messages of a request."""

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
from .strategy import Strategy
from .windows import Windows

_FIELDS = ("text", "entities", "next")
_SEPARATOR = "---\n"
_EXAMPLE_WORDS = 150


class _Example(NamedTuple):
    # All the words of the document that it is from.
    forms: list[str]
    fields: Mapping[str, str]
    answer: str


class Prompt:
    """A prompt file: optional instructions and a line of ---, then each window's template."""

    def __init__(self, options: Options, strategy: type[Strategy]) -> None:
        path = options.prompt or Path(__file__).parent / "prompts" / f"{options.way}.txt"
        lines = [line.removeprefix(BYTE_ORDER_MARK).rstrip() + "\n" for line in read_lines(path)]
        template_start = lines.index(_SEPARATOR) + 1 if _SEPARATOR in lines else 0
        self._instructions = "".join(lines[: max(0, template_start - 1)]).strip()
        self._template = Template("".join(lines[template_start:]).strip())
        names = set(self._template.get_identifiers())
        if not self._template.is_valid() or "text" not in names or names - set(_FIELDS):
            cause = "a prompt needs $text, and may have $entities and $next, after any line of ---."
            raise InputError(f"{cause} Write a dollar sign there as $$.", Place(str(path)))
        self._shots = options.shots
        self._examples = _sample_examples(options, strategy)

    def messages(self, fields: Mapping[str, str], document: Document) -> list[dict[str, str]]:
        """Return the messages. No example comes from `document`, whose gold must stay unseen."""
        turns = [("system", self._instructions)] if self._instructions else []
        forms = list(document.forms)
        for shot in [shot for shot in self._examples if shot.forms != forms][: self._shots]:
            turns += [("user", self._template.substitute(shot.fields)), ("assistant", shot.answer)]
        turns.append(("user", self._template.substitute(fields)))
        return [{"role": role, "content": content} for role, content in turns]


def _sample_examples(options: Options, strategy: type[Strategy]) -> Sequence[_Example]:
    """Sample the openings of some documents, with a spare in case one is being resolved."""
    if not options.examples or not options.shots:
        return []
    path = options.examples.path
    documents = [doc for doc in scorer.read(path, gold=True) if doc.annotations and all(doc.forms)]
    if len(documents) < options.shots:
        cause = f"shots is {options.shots}, but {len(documents)} documents here have mentions."
        raise InputError(cause, Place(str(path)))
    chosen = random.Random(options.seed).sample(documents, min(len(documents), options.shots + 1))
    return [
        _Example(list(doc.forms), *strategy.example(doc, Windows(doc, _EXAMPLE_WORDS).after(0)))
        for doc in chosen
    ]
