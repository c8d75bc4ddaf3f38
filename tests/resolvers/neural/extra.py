"""A test module that imports `needs_extra` skips without the extra `neural`. CI forbids that."""

import pytest

from resolvers import neural
from tests.support import unavailable


@pytest.fixture(autouse=True, scope="module")
def needs_extra():
    if not neural.is_installed():
        unavailable("the extra 'neural' is not installed")
