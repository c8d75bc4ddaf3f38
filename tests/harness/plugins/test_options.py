"""From the text of a resolver's options to their values."""

from pathlib import Path

import pytest

from harness.plugins.systems import resolver_named, systems_named
from scorer import InputError

MODULE = """
from dataclasses import dataclass
from pathlib import Path

@dataclass(frozen=True)
class Options:
    url: str = ""
    layers: tuple[int, ...] = (2, 6)
    names: tuple = ()
    pair: tuple[str, float] | None = None
    model: Path | None = None
    size: int | str = 0
    compounds: int = 0
    appositions: bool = False

def load(options): ...
"""


@pytest.fixture
def named(write):
    path = write("mine.py", MODULE)
    return lambda options: systems_named([f"{path}:{options}"])[0]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (
            "url=http://localhost:8000/v1/a.py:run?x=1&y=2",
            "http://localhost:8000/v1/a.py:run?x=1&y=2",
        ),
        ('url="a,b=""c""",size=1', 'a,b="c"'),
        ('url="a"', '"a"'),
        ("layers=12", (12,)),
        ('layers="1, 12"', (1, 12)),
        ("layers=", ()),
        ("names=12", ("12",)),
        ('pair="a,0.5"', ("a", 0.5)),
        ("model=~/my model.py", Path.home() / "my model.py"),
        ("model=none", None),
        ("size=big", "big"),
    ],
)
def test_values(named, text, value):
    resolver = named(text)
    assert getattr(resolver.built_options(), text.partition("=")[0]) == value
    assert resolver_named(resolver.name).options == resolver.options


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("layers=1,2", "double quotes"),
        ("url=a,url=b", "each once"),
        ("layers=x", "a whole number"),
        ("pair=a", "2 values"),
        ("model=", "a path"),
        ("detector.url=a", "no option"),
    ],
)
def test_a_bad_value_is_refused(named, text, cause):
    with pytest.raises(InputError, match=cause):
        named(text)


def test_a_name_that_the_detector_has_too(named):
    resolver = named("compounds=3")
    assert (resolver.built_options().compounds, resolver.mention_options.compounds) == (3, False)
    assert named("compounds=3,detector.compounds=on").mention_options.compounds
    # As released, a switch of that name is the detector's too, unless that is set by itself.
    assert named("appositions=on").mention_options.appositions
    assert not named("appositions=on,detector.appositions=off").mention_options.appositions
