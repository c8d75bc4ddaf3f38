"""ARKref's options. The defaults are the published system, and each other value is an ablation."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Options:
    # Infer gender and personhood from titles and from the Census first names.
    word_lists: bool = True
    # Whether a pronoun must agree with its antecedent in each of these three types.
    gender: bool = True
    personhood: bool = True
    number: bool = True
    # Whether pronouns are resolved at all, whether *you* is, and whether to another pronoun.
    pronouns: bool = True
    second_person: bool = True
    pronoun_to_pronoun: bool = True
    # Between pronouns, an unknown type does not match a known one.
    strict_types: bool = False
    # Between pronouns, grammatical person must agree.
    same_person: bool = False
    # Link a role to the name after it: *coach Ida Berg*.
    role_appositives: bool = True
    # Whether nearness is measured in edges of the tree or in words.
    distance: Literal["path", "surface"] = "path"
