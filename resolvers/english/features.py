"""Agreement features, and the table of personal pronouns.

A set of features is an int with one bit for each possible value. A dimension (number, gender,
animacy or person) with no bit set is unknown, and agrees with anything.
"""

from functools import cache
from typing import NamedTuple

_NAMES = (
    *("singular", "plural", "male", "female", "neuter", "animate", "inanimate"),
    *("first person", "second person", "third person"),
)
# Trained models take these bits as input, so their order is fixed.
SINGULAR, PLURAL, MALE, FEMALE, NEUTER, ANIMATE, INANIMATE, FIRST, SECOND, THIRD = (
    1 << bit for bit in range(len(_NAMES))
)
UNKNOWN = 0
NUMBER = SINGULAR | PLURAL
GENDER = MALE | FEMALE | NEUTER
ANIMACY = ANIMATE | INANIMATE
PERSON = FIRST | SECOND | THIRD
_DIMENSIONS = {"number": NUMBER, "gender": GENDER, "animacy": ANIMACY, "person": PERSON}


@cache
def names(features: int) -> tuple[str, ...]:
    """Return the features in words, such as `("singular", "female")`."""
    return tuple(name for bit, name in enumerate(_NAMES) if features >> bit & 1)


@cache
def disagreement(anaphor: int, candidate: int) -> str:
    """Describe the first dimension in which the two disagree, or return "" if they agree."""
    for dimension, mask in _DIMENSIONS.items():
        if anaphor & mask and candidate & mask and not anaphor & candidate & mask:
            wanted, actual = ("/".join(names(features & mask)) for features in (anaphor, candidate))
            return f"its {dimension} is {actual}, not {wanted}"
    return ""


@cache
def shared_features(anaphor: int, candidate: int) -> str:
    """List the features that both have, for the reason of a link."""
    return ", ".join(names(anaphor & candidate)) or "nothing known"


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
# The personal pronouns, by lower-case form.
PRONOUNS = {
    form: Pronoun(family, features, form.endswith(("self", "selves")))
    for family, (forms, features) in _FAMILIES.items()
    for form in forms.split()
}
THIRD_PERSON = ("he", "she", "it", "they")
