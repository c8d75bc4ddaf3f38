"""The ways to build a `Resolution`."""

from resolvers import Document, Evidence, Link, Mention, Resolution

A, B, C, D, E = (Mention.span(start, start + 1, start) for start in range(5))
DOCUMENT = Document.from_words([["Ada", "Berg", "sold", "her", "boat"]])


def spans(resolution):
    return [[(m.start, m.end) for m in entity] for entity in resolution.entities]


def test_links_join_whole_entities_and_may_add_mentions():
    links = iter([Link(B, A), Link(E, D), Link(D, B), Link(E, A)])
    resolution = Resolution.from_links([A, B, C], links)
    assert resolution.entities == [(A, B, D, E), (C,)]
    assert len(resolution.links) == 4


def test_empty_entities_and_repeated_spans_are_dropped():
    resolution = Resolution.from_spans(DOCUMENT, [[], [(0, 2), (3, 4), (0, 2)]])
    assert spans(resolution) == [[(0, 2), (3, 4)]]
    assert resolution.headless == set(resolution.entities[0])


def test_a_character_span_takes_the_words_it_touches_and_the_closest_fit_wins():
    assert DOCUMENT.text.startswith("Ada Berg sold her boat")
    entities = [[(1, 5), (14, 16)], [(13, 18)], [(14, 17), (18, 22)]]
    assert spans(Resolution.from_characters(DOCUMENT, entities)) == [[(0, 2)], [(3, 4), (4, 5)]]


def test_evidence_is_formatted_when_it_is_shown():
    assert str(Evidence("both read '{}'", "{the} boat")) == "both read '{the} boat'"
