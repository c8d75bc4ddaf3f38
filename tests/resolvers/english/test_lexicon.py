from resolvers.english import lexicon
from resolvers.english.features import ANIMATE, FEMALE, INANIMATE, MALE


def test_lexicon():
    assert lexicon.noun("aunt")[:3] == ("person", FEMALE, ANIMATE)
    assert lexicon.noun("café").animacy == INANIMATE
    assert "city" in lexicon.noun("Oslo").hypernyms
    assert "Denmark" in lexicon.places_of("Danish")
    assert (lexicon.first_name("Omar"), lexicon.first_name("Table")) == (MALE, None)
