"""Reading a SYSTEM argument: a resolver with its options, a function, or a file of predictions."""

import csv
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from scorer import InputError
from scorer.formats.lines import STDIN, FilePath
from scorer.formats.table import format_by_name
from scorer.problems import quoted, suggestion

from . import options
from .discovery import VOTE, available, is_resolver
from .errors import MAX_NAME_LENGTH
from .resolver import Predictions as Predictions
from .resolver import Resolver
from .resolver import System as System

_LABELLED = re.compile(r"([^=:\\]+)=(.+)", re.DOTALL)
_WILDCARD = re.compile(r"[*{]|^~")


Spec: TypeAlias = FilePath | Callable[..., Any]


def _split(spec: str) -> tuple[str, str]:
    """Split a name from its options. Both a path and an option's value may contain colons."""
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
    """Return the resolver for a function, or for text such as `sieve:window=2`."""
    if callable(spec):
        return Resolver(getattr(spec, "__name__", type(spec).__name__), function=spec)
    source, text = _split(os.fspath(spec))
    if source == VOTE:
        return _vote(text)
    return Resolver(source).with_options(options.parse(text, os.fspath(spec)))


def _vote(text: str) -> Resolver:
    """Read a vote's systems and options, as in `arkref,"sieve:a=1,b=2",least=1`."""
    row = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    items = [item.strip() for item in row]
    least = [item for item in items if item.startswith("least=")]
    voters = tuple(_system_named(item) for item in items if item and item not in least)
    vote = Resolver(VOTE, label=f"{VOTE}:{text}", voters=voters)
    vote = vote.with_options(options.parse(",".join(least), text))
    if len({voter.name for voter in voters}) < max(len(voters), 2, vote.built_options().least or 0):
        raise InputError(
            "a vote needs two or more systems with different names, and at least as many as "
            "`least`, as in vote:sieve,arkref,out.conllu,least=2."
        )
    return vote


def without_votes(systems: Iterable[System]) -> Iterator[System]:
    """Yield the systems, replacing each vote with its voters."""
    for system in systems:
        voters = system.voters if isinstance(system, Resolver) else ()
        yield from without_votes(voters) if voters else [system]


def shared_voters(systems: Sequence[System]) -> dict[Resolver, Resolver]:
    """Map each resolver that is also a voter to its first occurrence, so that it runs only once."""
    votes = [system for system in systems if isinstance(system, Resolver) and system.voters]
    voters = {replace(v, token="") for v in without_votes(votes) if isinstance(v, Resolver)}
    first: dict[Resolver, Resolver] = {}
    return {
        system: first.setdefault(same, system)
        for system in without_votes(systems)
        if isinstance(system, Resolver) and not system.function
        if (same := replace(system, token="")) in voters
    }


def systems_named(specs: Iterable[Spec] | Mapping[str, Spec]) -> list[System]:
    """Return the system for each spec. The keys of a mapping become labels."""
    if isinstance(specs, Mapping):
        return [replace(_system_named(specs[label]), label=str(label)) for label in specs]
    systems = [_system_named(spec) for spec in specs]
    refuse_repeated_labels((s.label for s in systems), [s.name for s in systems])
    return systems


def split_label(spec: str) -> tuple[str | None, str]:
    """Split `LABEL=SYSTEM`, unless the spec is the name of a file."""
    labelled = _LABELLED.fullmatch(spec)
    if labelled and not _is_on_disk(spec, _split(spec)[0]) and not _is_path(*labelled.groups()):
        return labelled[1], labelled[2]
    return None, spec


def _is_path(label: str, rest: str) -> bool:
    """Tell a path such as `runs/lr=0.1/out.conllu` from a label such as `w/o rules=sieve`."""
    folder, slash, _ = label.partition("/")
    name = _split(rest)[0]
    if not slash or (is_resolver(name) and not name.endswith(".py")):
        return False
    starts_path = not folder or _is_on_disk(folder) or bool(_WILDCARD.search(folder))
    return starts_path or not (_is_on_disk(rest, name) or _WILDCARD.search(rest))


def refuse_repeated_labels(labels: Iterable[str | None], names: Sequence[str]) -> None:
    """Check that no label is the name of two systems, which a table could not tell apart."""
    for label in filter(None, labels):
        if names.count(label) > 1:
            raise InputError(f"two systems are named {quoted(label)}. Give each its own label.")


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
    raise InputError(f"{quoted(name, MAX_NAME_LENGTH)} is neither a resolver nor a file. {hint}")


def _is_on_disk(*paths: str) -> bool:
    # Unlike `Path.exists`, this does not raise for a name that is too long.
    return any(map(os.path.exists, paths))
