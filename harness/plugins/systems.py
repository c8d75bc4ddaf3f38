"""What a SYSTEM names: a resolver with its options, a function, or a file of predictions."""

import csv
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from scorer import InputError
from scorer.formats.lines import STDIN, FilePath
from scorer.formats.names import format_by_name
from scorer.problems import quoted, suggestion

from . import options
from .discovery import VOTE, available, is_resolver
from .resolver import Resolver

_LABELLED = re.compile(r"([^=:/\\]+)=(.+)", re.DOTALL)


@dataclass(frozen=True)
class Predictions:
    path: str
    label: str | None = None

    @property
    def name(self) -> str:
        return self.label or self.path


System: TypeAlias = Resolver | Predictions
Spec: TypeAlias = FilePath | Callable[..., Any]


def _split(spec: str) -> tuple[str, str]:
    """A path may hold colons of its own, and an option's value may hold anything."""
    name, _, text = spec.partition(":")
    if name == VOTE or ("=" in text and is_resolver(name)):
        return name, text
    path, marker, after = spec.partition(".py:")
    if marker:
        return f"{path}.py", after
    if spec.endswith(".py") and ("=" not in spec or _is_on_disk(spec)):
        return spec, ""
    return name, text


def resolver_named(spec: Spec) -> Resolver:
    if callable(spec):
        return Resolver(getattr(spec, "__name__", type(spec).__name__), function=spec)
    source, text = _split(os.fspath(spec))
    if source == VOTE:
        return _vote(text)
    return Resolver(source).with_options(options.parse(text, os.fspath(spec)))


def _vote(text: str) -> Resolver:
    """Its systems are quoted as options are, but whole: vote:arkref,"sieve:a=1,b=2",least=1."""
    items = [
        item.strip()
        for item in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    ]
    own = [item for item in items if item.startswith("least=")]
    voters = tuple(_system_named(item) for item in items if item and item not in own)
    vote = Resolver(VOTE, label=f"{VOTE}:{text}", voters=voters)
    vote = vote.with_options(options.parse(",".join(own), text))
    if len({voter.name for voter in voters}) < max(len(voters), 2, vote.built_options().least or 0):
        raise InputError(
            "a vote needs two or more systems with different names, and at least as many as "
            "`least`, as in vote:sieve,arkref,out.conllu,least=2."
        )
    return vote


def without_votes(systems: Iterable[System]) -> Iterator[System]:
    """With each vote's voters in its place."""
    for system in systems:
        voters = system.voters if isinstance(system, Resolver) else ()
        yield from without_votes(voters) if voters else [system]


def shared_voters(systems: Sequence[System]) -> dict[Resolver, Resolver]:
    """From each voter, and each system of the same name and options, to the first of them."""
    votes = [one for one in systems if isinstance(one, Resolver) and one.voters]
    voters = {replace(one, token="") for one in without_votes(votes) if isinstance(one, Resolver)}
    first: dict[Resolver, Resolver] = {}
    return {
        one: first.setdefault(alike, one)
        for one in without_votes(systems)
        if isinstance(one, Resolver) and not one.function
        if (alike := replace(one, token="")) in voters
    }


def systems_named(specs: Iterable[Spec] | Mapping[str, Spec]) -> list[System]:
    if isinstance(specs, Mapping):
        return [replace(_system_named(specs[label]), label=str(label)) for label in specs]
    return [_system_named(spec) for spec in specs]


def split_label(spec: str) -> tuple[str | None, str]:
    labelled = _LABELLED.fullmatch(spec)
    if labelled and not _is_on_disk(spec, _split(spec)[0]):
        return labelled[1], labelled[2]
    return None, spec


def _system_named(spec: Spec) -> System:
    """A resolver's name wins over a file of that name, which can be given as ./name."""
    if callable(spec):
        return resolver_named(spec)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"a system is a name, a path or a function, not {quoted(repr(spec))}.")
    spec = os.fspath(spec)
    label, rest = split_label(spec)
    if label:
        return replace(_system_named(rest), label=label)
    name = _split(spec)[0]
    if is_resolver(name):
        return resolver_named(spec)
    if spec == STDIN or format_by_name(spec) or "/" in spec or _is_on_disk(spec):
        return Predictions(spec)
    hint = suggestion(name, available())
    raise InputError(f"{quoted(name, 200)} is neither a resolver nor a file. {hint}")


def _is_on_disk(*paths: str) -> bool:
    # Unlike `Path.exists`, this does not raise for a name that is too long.
    return any(map(os.path.exists, paths))
