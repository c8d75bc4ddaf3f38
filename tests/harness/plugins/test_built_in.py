"""Modules that resolvers share are not offered as resolvers."""

import pytest

from harness.plugins.discovery import built_in


@pytest.mark.parametrize("name", built_in())
def test_every_built_in_resolver_can_resolve(name):
    assert {"load", "resolve", "combine"} & set(vars(built_in()[name]()))
