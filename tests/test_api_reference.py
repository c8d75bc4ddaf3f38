"""The API reference lists every public name, and the docstrings describe every parameter."""

import inspect
import re

import pytest

import harness
import resolvers
import scorer

from .support import ROOT

# A name that two packages export is documented under the last of these.
EXPORTED = {
    getattr(package, name): f"{package.__name__}.{name}"
    for package in (resolvers, harness, scorer)
    for name in package.__all__
    if name != "__version__"
}


def public_callables():
    for value, name in EXPORTED.items():
        yield pytest.param(value, id=name)
        for method in vars(value) if inspect.isclass(value) else ():
            member = getattr(value, method)
            is_method = inspect.isfunction(member) or inspect.ismethod(member)
            if is_method and not method.startswith("_"):
                yield pytest.param(member, id=f"{name}.{method}")


def described_names(value):
    """The entries under `Args:` and `Attributes:`. A class may have them in `__init__`."""
    owners = [value, value.__init__] if inspect.isclass(value) else [value]
    docstring = "\n".join(inspect.getdoc(owner) or "" for owner in owners) + "\n"
    sections = re.findall(r"^(?:Args|Attributes):\n((?: .*\n|\n)+)", docstring, re.MULTILINE)
    return set(re.findall(r"^    \**(\w+)(?: \(.*\))?: \S", "".join(sections), re.MULTILINE))


def test_the_reference_lists_every_public_name():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"^::: (\S+)", page, re.MULTILINE)) == sorted(EXPORTED.values())


@pytest.mark.parametrize("value", list(public_callables()))
def test_every_parameter_is_described(value):
    assert value.__doc__
    parameters = {name for name in inspect.signature(value).parameters if name[0] != "_"}
    assert parameters - {"self"} - described_names(value) == set()
