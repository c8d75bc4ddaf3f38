"""Passes that link mentions with the same head word."""

from ..english.features import NUMBER, disagreement
from ..english.phrases import Determiner, Phrase
from .candidate_search import Filter, link_by_shared_word
from .discourse import Discourse

# How many sentences back each kind of mention may find its antecedent.
_WEAK_MENTION_WINDOW = 10
_ELABORATION_WINDOW = 5
_DEMONSTRATIVE_WINDOW = 2
_DEFINITE = (Determiner.DEFINITE, Determiner.DEMONSTRATIVE, Determiner.POSSESSIVE)


def strict_a(discourse: Discourse) -> None:
    """Match heads, allowing no new word or modifier: *a red ferry* … *the ferry*."""
    reason = "no new modifier, and no word that is new to the entity"
    _match_heads(discourse, reason, _new_word, _new_modifier)


def strict_b(discourse: Discourse) -> None:
    """Match heads, allowing any word of the entity: *Ada*, *a shy pilot* … *shy Ada*."""
    _match_heads(discourse, "and no word that is new to the entity", _new_word)


def strict_c(discourse: Discourse) -> None:
    """Match heads, allowing new words but no new modifier: *a ferry* … *the ferry that sank*."""
    _match_heads(discourse, "and no new modifier", _new_modifier)


def elaboration(discourse: Discourse) -> None:
    """Link a definite that says more about a near mention: *a ferry* … *the old ferry*."""
    _match_heads(discourse, "with more said of it", _not_elaboration)


def head_lemma(phrase: Phrase) -> tuple[str, ...]:
    """Return the key for head matching. A coordination has none."""
    return () if phrase.is_group else (phrase.head.lemma.lower(),)


def _match_heads(discourse: Discourse, reason: str, *filters: Filter) -> None:
    reason = "the same head '{}', " + reason
    link_by_shared_word(discourse, head_lemma, head_lemma, (_different_referent, *filters), reason)


def _different_referent(discourse: Discourse, phrase: Phrase, candidate: Phrase) -> str:
    """Say why two mentions with the same head probably refer to different things."""
    if reason := disagreement(phrase.features & NUMBER, candidate.features):
        return reason
    is_one_word, distance = len(phrase.content) <= 1, phrase.sentence - candidate.sentence
    is_vague = is_one_word or phrase.determiner is Determiner.QUANTIFIED
    is_bare, is_far = phrase.determiner is Determiner.BARE, distance > _WEAK_MENTION_WINDOW
    if discourse.is_banned_indefinite(phrase) and (is_vague or is_far):
        return "an indefinite refers back only if it is specific and near"
    if phrase.role == "compound" and (is_one_word or not phrase.is_name):
        return "the mention only modifies another noun"
    if phrase.is_name:
        is_shorter = len(phrase.name) < len(candidate.name)
        is_other = is_bare and is_shorter and candidate.is_qualified_name
        return "a further name before the head makes it another thing" if is_other else ""
    if candidate.role == "compound":
        return "it only modifies another noun"
    if is_one_word and is_bare and distance > 1:
        return "a bare noun does not refer that far back"
    if is_one_word and phrase.determiner is not Determiner.DEFINITE and is_far:
        return "it is too far back"
    # The owners are possessive pronouns that open the mentions: *her boat* is not *his boat*.
    owner, other = discourse.headed_by.get(phrase.start), discourse.headed_by.get(candidate.start)
    if not (owner and other and owner.family and other.family) or owner.family == other.family:
        return ""
    is_same_owner = discourse.entity(owner) is discourse.entity(other)
    return "" if is_same_owner else "the two have different owners"


def _new_word(discourse: Discourse, phrase: Phrase, candidate: Phrase) -> str:
    new = phrase.content - discourse.entity(candidate).content
    return f"its entity has no word '{min(new)}'" if new else ""


def _new_modifier(discourse: Discourse, phrase: Phrase, candidate: Phrase) -> str:
    new = [word.lemma for word in phrase.modifiers if word.lemma.lower() not in candidate.content]
    return f"it lacks the modifier '{new[0]}'" if new else ""


def _not_elaboration(discourse: Discourse, phrase: Phrase, candidate: Phrase) -> str:
    if phrase.is_name or candidate.is_name or phrase.determiner not in _DEFINITE:
        return "only a definite common noun may say more"
    distance = phrase.sentence - candidate.sentence
    if phrase.determiner is Determiner.DEMONSTRATIVE and distance <= _DEMONSTRATIVE_WINDOW:
        return ""
    if distance > _ELABORATION_WINDOW:
        return "it is too far back"
    missing = candidate.content - phrase.content
    return f"the mention has no word '{min(missing)}'" if missing else ""
