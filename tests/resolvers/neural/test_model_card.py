import json

import pytest

from resolvers.learned.config import LearnedCard, ModelConfig
from resolvers.neural import SHIPPED
from resolvers.neural.model_card import parse_card
from resolvers.neural.parser.config import ParserCard
from scorer import InputError
from scorer.problems import Place


def learned(**sections):
    """The shipped model's card, with some fields of these sections changed."""
    card = json.loads((SHIPPED / "gum" / "model.json").read_bytes())
    card |= {name: card.get(name, {}) | fields for name, fields in sections.items()}
    return parse_card(json.dumps(card).encode(), "learned", LearnedCard, Place("folder"))


def test_a_setting_that_is_absent_has_its_default_and_other_fields_are_ignored():
    card = learned(config={"shortlist": 5}, remarks={"by": "a later release"})
    assert card.config.shortlist == 5
    assert card.config.max_reach == ModelConfig().max_reach


def test_a_parsers_card_is_read_and_is_no_resolvers():
    text = (SHIPPED / "parser" / "model.json").read_bytes()
    assert "nsubj" in parse_card(text, "parser", ParserCard, Place("folder")).labels.relations
    with pytest.raises(InputError, match="kind is 'parser', not 'learned'"):
        parse_card(text, "learned", LearnedCard, Place("folder"))


@pytest.mark.parametrize(
    ("section", "name", "value"),
    [
        ("scheme", "temperature", -1),
        ("scheme", "has_trees", "no"),
        ("options", "rules", "false"),
        ("config", "segment_words", 0),
        ("config", "link_bias", float("nan")),
        ("encoder", "layers", []),
    ],
)
def test_an_impossible_value_is_named(section, name, value):
    with pytest.raises(InputError, match=f"model.json is damaged .*{name}.*harness train learned"):
        learned(**{section: {name: value}})


def test_a_setting_of_a_later_release_is_not_ignored():
    with pytest.raises(InputError, match=r"unknown setting 'heads'\. Upgrade"):
        learned(config={"heads": 4})
