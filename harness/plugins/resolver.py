"""A resolver as the user named it, with its options."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from threading import RLock
from types import SimpleNamespace
from typing import Any, TypeAlias

from resolvers.english.detection import MentionOptions
from scorer import InputError
from scorer.guard import note_input
from scorer.problems import quoted, suggestion

from . import options as option_text
from .discovery import import_resolver
from .errors import resolver_errors, resolver_label

DETECTOR = "detector."
# A caller's executor may run threads, and a module must still be imported only once.
_IMPORTING = RLock()
_modules: dict[str, Any] = {}


@dataclass(frozen=True)
class Predictions:
    """A file of predictions, which can be scored wherever a resolver can."""

    path: str
    label: str | None = None

    @property
    def name(self) -> str:
        return self.label or self.path


@dataclass(frozen=True)
class Resolver:
    """A reference to a resolver. It can be sent to a worker, which imports the code itself."""

    # A resolver's name, or the path of a `.py` file.
    source: str
    options: tuple[tuple[str, str], ...] = ()
    label: str | None = None
    # Given in Python, in place of a module.
    function: Callable[..., Any] | None = field(default=None, compare=False)
    # The working directory in which a `.py` file was named.
    folder: str = field(default_factory=os.getcwd)
    # Unique to each time a resolver is named, so that a later run reloads its code and model.
    token: str = field(default_factory=lambda: os.urandom(8).hex())
    # For a vote, which combines their outputs and is never loaded itself.
    voters: "tuple[System, ...]" = ()

    @property
    def name(self) -> str:
        given = option_text.as_text(self.options)
        return self.label or (f"{self.source}:{given}" if given else self.source)

    @property
    def module(self) -> Any:
        if self.function:
            return SimpleNamespace(resolve=self.function)
        with _IMPORTING:
            if not self.source.endswith(".py"):
                return import_resolver(self.source)
            if self.token not in _modules:
                path = os.path.join(self.folder, self.source)  # noqa: PTH118
                _modules[self.token] = import_resolver(path)
            return _modules[self.token]

    @property
    def _options_class(self) -> type | None:
        return getattr(self.module, "Options", None)

    @property
    def option_defaults(self) -> dict[str, str]:
        """Each option with its default, as text."""
        options_class = self._options_class
        with resolver_errors(self.name, "to load"):
            return option_text.defaults(options_class)

    @property
    def mention_options(self) -> MentionOptions:
        """The mention detector's options.

        If the resolver has an option of the same name, only the resolver gets it, unless it is an
        on/off switch. The prefix `detector.` always means the detector's.
        """
        reserved = self.option_defaults.keys() - option_text.switches(self._options_class)
        given = {name: value for name, value in self.options if name not in reserved}
        given |= {n.removeprefix(DETECTOR): v for n, v in self.options if n.startswith(DETECTOR)}
        options: MentionOptions = option_text.build(MentionOptions, given, self.name)
        return options

    def built_options(self) -> Any:
        """Return the resolver's `Options`. Errors quote no other option, which may be a secret."""
        options_class = self._options_class
        return (
            option_text.build(options_class, dict(self.options), self.source)
            if options_class
            else None
        )

    def with_options(self, changes: Mapping[str, object]) -> "Resolver":
        """Return a copy with these options changed, after checking all names and values."""
        options = dict(self.options) | {name: option_text.show(v) for name, v in changes.items()}
        changed = replace(self, options=tuple(options.items()))
        detector = option_text.defaults(MentionOptions)
        known = [*changed.option_defaults, *detector]
        for name in options:
            if name not in known and name.removeprefix(DETECTOR) not in detector:
                cause = f"{resolver_label(self.source)} has no option {quoted(name)}."
                raise InputError(f"{cause} {suggestion(name, known)}")
        changed._note_inputs()
        changed.built_options()
        changed.mention_options  # noqa: B018 (a bad value is reported before any work is done)
        return changed

    def _note_inputs(self) -> None:
        """Protect the resolver's file, and any that an option names, alone or in a command."""
        if self.source.endswith(".py"):
            note_input(self.source)
        for _, value in self.options:
            for name in (value, *value.split()):
                note_input(os.path.expanduser(name))  # noqa: PTH111

    def forget_module(self) -> None:
        """Drop a `.py` file's module, which may hold a model."""
        _modules.pop(self.token, None)


System: TypeAlias = Resolver | Predictions
