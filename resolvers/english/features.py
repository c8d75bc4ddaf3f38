"""Agreement features, as bits. A dimension with no bit set is unknown and agrees with anything."""

from functools import cache
from typing import NamedTuple

SINGULAR, PLURAL, MALE, FEMALE, NEUTER, ANIMATE, INANIMATE, FIRST, SECOND, THIRD = (
    1 << bit for bit in range(10)
)
NUMBER = SINGULAR | PLURAL
GENDER = MALE | FEMALE | NEUTER
ANIMACY = ANIMATE | INANIMATE
PERSON = FIRST | SECOND | THIRD

_DIMENSIONS = {"number": NUMBER, "gender": GENDER, "animacy": ANIMACY, "person": PERSON}
_NAMES = (
    *("singular", "plural", "male", "female", "neuter", "animate", "inanimate"),
    *("first person", "second person", "third person"),
)


@cache
def names(features: int) -> tuple[str, ...]:
    return tuple(name for bit, name in enumerate(_NAMES) if features >> bit & 1)


@cache
def clash(one: int, other: int) -> str:
    """In words, the first dimension in which the two disagree; empty if they agree."""
    for dimension, mask in _DIMENSIONS.items():
        if one & mask and other & mask and not one & other & mask:
            mine, theirs = ("/".join(names(features & mask)) for features in (one, other))
            return f"its {dimension} is {theirs}, not {mine}"
    return ""


@cache
def agreement(one: int, other: int) -> str:
    return ", ".join(names(one & other)) or "nothing known"


class Pronoun(NamedTuple):
    # The nominative form: "he" for *him*, *his* and *himself*.
    family: str
    features: int
    reflexive: bool


_FAMILIES = {
    "I": ("i me my mine myself", FIRST | SINGULAR | ANIMATE),
    "we": ("we us our ours ourselves ourself 's ’s", FIRST | PLURAL | ANIMATE),
    "you": (
        "you your yours yourself yourselves ya ye u y'all thou thee thy thine thyself",
        SECOND | ANIMATE,
    ),
    "he": ("he him his himself", THIRD | SINGULAR | MALE | ANIMATE),
    "she": ("she her hers herself", THIRD | SINGULAR | FEMALE | ANIMATE),
    "it": ("it its itself", THIRD | SINGULAR | NEUTER | INANIMATE),
    "they": ("they them their theirs themselves themself 'em ’em em", THIRD | PLURAL),
}
PRONOUNS = {
    form: Pronoun(family, features, form.endswith(("self", "selves")))
    for family, (forms, features) in _FAMILIES.items()
    for form in forms.split()
}
THIRD_PERSON = ("he", "she", "it", "they")
