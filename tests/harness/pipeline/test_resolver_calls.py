"""How a resolver is called: in batches, and again only if it is not cached."""

import pytest

import harness
from scorer import InputError

from .helpers import Spy, documents


class FailsInBatches(Spy):
    def batch(self, pairs):
        raise RuntimeError("no room")


@pytest.mark.parametrize("count", [1, 2])
def test_a_failed_batch_of_any_size_stops_the_run_unless_it_is_to_go_on(count):
    resolver = FailsInBatches([(0, 1), (2, 3)])
    with pytest.raises(InputError, match="no room"):
        list(harness.resolve(documents(count), resolver))
    records = harness.resolve(documents(count), resolver, keep_going=True)
    assert [len(record["entities"]) for record in records] == [1] * count


@pytest.mark.parametrize("fingerprint", ["1", None])
def test_only_a_function_without_a_fingerprint_is_run_again_and_warned_of(fingerprint, tmp_path):
    resolver = Spy([(0, 1), (2, 3)])
    resolver.fingerprint = fingerprint
    for _ in range(2):
        comparison = harness.compare(resolver, documents(1), match="exact", cache=tmp_path)
    is_warned = any("is not cached" in warning for warning in comparison.warnings)
    assert (len(resolver.calls), is_warned) == ((1, False) if fingerprint else (2, True))


class FailsOnSecond(Spy):
    def __call__(self, document, mentions):
        if document.forms[0] == "w1":
            raise RuntimeError("no room")
        return super().__call__(document, mentions)

    def batch(self, pairs):
        return [self(*pair) for pair in pairs]


class MisanswersSecond(Spy):
    def batch(self, pairs):
        return [None if pair[0].forms[0] == "w1" else self(*pair) for pair in pairs]


@pytest.mark.parametrize("kind", [FailsOnSecond, MisanswersSecond])
def test_with_keep_going_a_batch_goes_on_after_one_document_fails(kind):
    resolver = kind([(0, 1), (2, 3)])
    (system,) = harness.compare(resolver, documents(3), match="exact", keep_going=True).systems
    assert system.failed == ["d1"]
    assert system.metrics["muc"][:2] == (2 / 3, 1)
