"""ARKref's options. The defaults are the published system, and each other value is an ablation."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Options:
    # Census first names and titles, for gender and personhood.
    word_lists: bool = True
    gender: bool = True
    personhood: bool = True
    number: bool = True
    pronouns: bool = True
    second_person: bool = True
    pronoun_to_pronoun: bool = True
    # Between pronouns, an unknown type does not match a known one.
    strict_types: bool = False
    # Between pronouns, grammatical person must agree.
    same_person: bool = False
    role_appositives: bool = True
    distance: Literal["path", "surface"] = "path"
