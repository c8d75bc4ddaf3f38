"""The sieve's options."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Options:
    # One switch for each pass, in the order in which they run.
    speaker: bool = True
    exact: bool = True
    relaxed: bool = False
    appos: bool = True
    pred: bool = True
    relpron: bool = True
    acronym: bool = True
    reflexive: bool = True
    extraposition: bool = True
    strict_a: bool = True
    strict_b: bool = True
    strict_c: bool = False
    elaboration: bool = True
    proper_head: bool = True
    relaxed_head: bool = False
    demonym: bool = False
    hypernym: bool = True
    cataphora: bool = False
    pronoun: bool = True
    demonstrative: bool = True
    deixis: bool = True

    # How many sentences back a pronoun looks.
    window: int = 3
    # How a pronoun's candidates are ranked; see `pronoun_ranking`.
    order: Literal["cues", "hobbs", "salience", "recency"] = "cues"
    # A pronoun that may be a person prefers entities that are known to be animate.
    prefer_animate: bool = True
    # *They* may refer to a singular collective, such as *the team*.
    notional_they: bool = True
    # The tests for an *it* that has no noun phrase as antecedent; see `nonreferential_it`.
    it_weather: bool = True
    it_clause: bool = False
    it_object: bool = True
    it_event: bool = False
    # Head matching links an indefinite to an antecedent only if it is specific and near.
    ban_indefinite: bool = True
    # A pronoun cannot refer to a phrase such as *nobody* or *each town* in an earlier sentence.
    ban_quantified: bool = True

    # The switches of the first pass and of the last.
    names: bool = True
    quotations: bool = True

    def __post_init__(self) -> None:
        if self.window < 0:
            raise ValueError("window must be 0 or more")
