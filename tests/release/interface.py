"""What a program can name: public names with their parameters, and commands with their flags."""

import inspect
from importlib import import_module

from typer.main import get_command


def parameters(function):
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [[p.name, p.kind.name, None if p.default is p.empty else repr(p.default)] for p in found]


def interface():
    found = {}
    for package in map(import_module, ("scorer", "resolvers", "harness")):
        for name in package.__all__:
            value, path = getattr(package, name), f"{package.__name__}.{name}"
            found[path] = parameters(value)
            for member in vars(value) if inspect.isclass(value) else ():
                if not member.startswith("_"):
                    found[f"{path}.{member}"] = parameters(getattr(value, member))
    for name, command in get_command(import_module("harness.cli").app).commands.items():
        flags = (flag for p in command.params for flag in (*p.opts, *p.secondary_opts))
        found[f"harness {name}"] = sorted(flag for flag in flags if flag.startswith("-"))
    return found
