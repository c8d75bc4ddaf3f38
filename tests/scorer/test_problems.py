import pickle

import pytest

from scorer.problems import SHOWN_PER_KIND, BufferedLog, CollectingLog, InputError, Log, Place

PLACE = Place("a.conllu", 3, "d")


def test_an_error_is_located_and_printable_and_crosses_processes():
    error = pickle.loads(pickle.dumps(InputError("no\x1b.", PLACE)))
    assert (str(error), error.place) == (r"a.conllu, line 3, document 'd': no\x1b.", PLACE)


@pytest.mark.parametrize(("extra", "rest"), [(0, ()), (2, ("a.conllu: 2 more faults.",))])
def test_only_the_first_warnings_of_a_kind_are_shown(extra, rest):
    log = Log()
    for line in range(SHOWN_PER_KIND + extra):
        log.warn(PLACE.at(line), "odd.", "faults")
    assert len(log.warnings) == SHOWN_PER_KIND + len(rest)
    assert log.warnings[SHOWN_PER_KIND:] == rest


def test_strict_refuses_a_warning_but_not_a_note():
    log = Log(strict=True)
    log.note(PLACE, "fine.", "notes")
    with pytest.raises(InputError, match="--strict"):
        log.warn(PLACE, "odd.", "faults")
    assert log.warnings == (f"{PLACE}: fine.",)


def test_a_buffer_passes_each_warning_on_once():
    buffer, log = BufferedLog(), CollectingLog()
    for _ in range(2):
        buffer.warn(PLACE, "odd.", "faults")
    buffer.taken().pass_to(log)
    buffer.pass_to(log)
    log.report(InputError("wrong.", PLACE))
    assert log.problems == [(PLACE, "odd.", False), (PLACE, "wrong.", True)]
