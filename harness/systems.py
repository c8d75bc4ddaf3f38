"""What a SYSTEM on the command line names: a resolver with its options, or predictions."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import Any, NamedTuple, TypeAlias

from resolvers import _options
from resolvers._contract import Resolution, Resolve
from resolvers._discovery import (
    ResolverError,
    available,
    blamed_on,
    import_resolver,
    is_resolver,
    suggestion,
)
from resolvers._validity import fault_in
from resolvers.english.detection import MentionOptions
from scorer import Document, InputError, Mention
from scorer.formats import format_by_name
from scorer.formats.lines import STDIN
from scorer.problems import quoted

# A caller's executor may run threads, and a model must still be loaded only once.
_LOADING = RLock()


class Predictions(NamedTuple):
    name: str


@dataclass(frozen=True)
class Resolver:
    """Small enough to send to a worker, which loads the code itself on first use."""

    source: str
    options: tuple[tuple[str, str], ...] = ()
    # A `.py` file's absolute path and time of change: an edited file is a new resolver.
    file: tuple[str, int] | None = None

    @property
    def name(self) -> str:
        given = ",".join(f"{name}={value}" for name, value in self.options)
        return f"{self.source}:{given}" if given else self.source

    @property
    def module(self) -> ModuleType:
        with _LOADING:
            return _module(self.source, self.file)

    @property
    def option_defaults(self) -> dict[str, str]:
        with blamed_on(self.name, "to load"):
            return _options.defaults(getattr(self.module, "Options", None))

    @property
    def mention_options(self) -> MentionOptions:
        options: MentionOptions = _options.build(MentionOptions, dict(self.options), self.name)
        return options

    def built_options(self) -> Any:
        kind = getattr(self.module, "Options", None)
        return _options.build(kind, dict(self.options), self.name) if kind else None

    def with_options(self, changes: Mapping[str, object]) -> "Resolver":
        options = dict(self.options) | {name: _options.show(to) for name, to in changes.items()}
        changed = replace(self, options=tuple(options.items()))
        changed.module  # noqa: B018 (an unknown name is reported before its options are)
        known = [*changed.option_defaults, *_options.defaults(MentionOptions)]
        for name in options:
            if name not in known:
                cause = f"resolver {quoted(self.source, 200)} has no option {quoted(name)}."
                raise InputError(f"{cause} {suggestion(name, known)}")
        changed.built_options()
        _options.build(MentionOptions, options, changed.name)
        return changed

    def load(self) -> Resolve:
        with _LOADING:
            return _function(self)

    def run(self, document: Document, mentions: Sequence[Mention], where: str) -> Resolution:
        """`where` names the document in messages, since the resolver's copy has no id."""
        resolve = self.load()
        with blamed_on(self.name, f"on {where}"):
            resolution = resolve(document, list(mentions))
            fault = fault_in(resolution, len(document.forms), set(mentions))
        if fault:
            name = quoted(self.name, 200)
            raise ResolverError(f"resolver {name} gave invalid output on {where}: {fault}.")
        return resolution


System: TypeAlias = Resolver | Predictions


@cache
def _module(source: str, file: tuple[str, int] | None) -> ModuleType:
    # What a module prints as it loads must not end up among the results.
    with redirect_stdout(sys.stderr):
        return import_resolver(file[0] if file else source)


@cache
def _function(resolver: Resolver) -> Resolve:
    module, options = resolver.module, resolver.built_options()
    with blamed_on(resolver.name, "to load"):
        function: Resolve = module.load(options) if _loads(module) else module.resolve
    return function


def _loads(module: ModuleType) -> bool:
    # A module may import some other `load`, such as json's, beside its own `resolve`.
    return hasattr(module, "load") and (
        hasattr(module, "Options") or not hasattr(module, "resolve")
    )


def _split(spec: str) -> tuple[str, str]:
    """A path may hold colons of its own."""
    path, marker, options = spec.partition(".py:")
    if marker:
        return f"{path}.py", options
    if spec.endswith(".py") and ("=" not in spec or Path(spec).exists()):
        return spec, ""
    name, _, options = spec.partition(":")
    return name, options


def resolver_named(spec: str) -> Resolver:
    source, text = _split(spec)
    options: dict[str, str] = {}
    for option in text.split(",") if text else ():
        name, equals, value = option.partition("=")
        name = name.strip().replace("-", "_")
        if not equals or name in options:
            raise InputError(
                f"bad option {quoted(option)} in {quoted(spec, 200)}. Give each once, as in "
                "sieve:window=2,deixis=off."
            )
        options[name] = value.strip()
    path = Path(source).absolute()
    file = (
        (str(path), path.stat().st_mtime_ns) if source.endswith(".py") and path.exists() else None
    )
    return Resolver(source, file=file).with_options(options)


def systems_named(specs: Iterable[str]) -> list[System]:
    return [_system_named(spec) for spec in specs]


def _system_named(spec: str) -> System:
    """A resolver's name wins over a file of that name, which can be given as ./name."""
    if is_resolver(_split(spec)[0]):
        return resolver_named(spec)
    if spec == STDIN or format_by_name(spec) or "/" in spec or Path(spec).exists():
        return Predictions(spec)
    name = _split(spec)[0]
    hint = suggestion(name, available())
    raise InputError(f"{quoted(name, 200)} is neither a resolver nor a file. {hint}")
