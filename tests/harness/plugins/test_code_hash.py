"""Which code a resolver's cache key covers."""

from types import SimpleNamespace

import pytest

from harness.plugins import code_hash as module


@pytest.mark.parametrize(
    ("line", "is_covered"),
    [
        ("from resolvers import Resolution", False),
        ("from resolvers import sieve", True),
        ("import resolvers.english.detection", True),
    ],
)
def test_installed_rules_count_if_a_resolver_imports_them(write, monkeypatch, line, is_covered):
    rules = write("site-packages/resolvers/sieve.py", "")
    monkeypatch.setattr(module, "resolvers", SimpleNamespace(__path__=[rules.parent]))
    mine = SimpleNamespace(__file__=write("mine.py", line))
    before = module.code_hash(mine)
    rules.write_text("# upgraded")
    assert (module.code_hash(mine) != before) == is_covered
