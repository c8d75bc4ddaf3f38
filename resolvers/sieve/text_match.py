"""Passes that compare the text of two mentions."""

from .. import Evidence
from ..english.phrases import Determiner, Phrase
from ..english.syntax import is_plural
from ..english.word_lists import words
from .discourse import Discourse

_VAGUE_NOUNS = words("people thing time stuff other year day")
# How many sentences back a bare plural may find the same text.
_BARE_PLURAL_WINDOW = 8
# Several mentions of each text are kept, since the latest may be another person with that name.
_MAX_CANDIDATES = 4


def exact(discourse: Discourse) -> None:
    """Link nominals with the same text: *The old ferry* left. *The old ferry* was late."""
    latest: dict[str, list[Phrase]] = {}
    for phrase in discourse.phrases:
        if not phrase.is_nominal and phrase.text != "one":
            continue
        # A full name also matches without its title and its relative clauses.
        texts = [phrase.name_text.lower(), phrase.text] if len(phrase.name) > 1 else [phrase.text]
        if text := next((text for text in texts if text in latest), None):
            fitting = (
                other for other in latest[text] if not discourse.contradiction(phrase, other)
            )
            candidate = next(fitting, latest[text][0])
            if reason := _why_coincidence(phrase, candidate):
                discourse.reject(phrase, candidate, reason)
            else:
                verb = "read" if phrase.text == candidate.text else "hold the name"
                facts = verb, text, phrase.describe_distance(candidate)
                discourse.link(phrase, candidate, Evidence("both {} '{}'; {}", *facts))
        for text in texts:
            latest[text] = [phrase, *latest.get(text, ())][:_MAX_CANDIDATES]


def _why_coincidence(phrase: Phrase, candidate: Phrase) -> str:
    """Say why a repeated bare noun probably refers to something else, or return ""."""
    is_bare_noun = phrase.determiner is Determiner.BARE and phrase.head.upos == "NOUN"
    if not is_bare_noun or len(phrase.content) > 1:
        return ""
    distance = phrase.sentence - candidate.sentence
    if is_plural(phrase.head) and distance > _BARE_PLURAL_WINDOW:
        return "a bare plural so far back is another group"
    if phrase.head.lemma in _VAGUE_NOUNS and distance > 1:
        return "so vague a noun does not refer that far back"
    return ""


def relaxed(discourse: Discourse) -> None:
    """Link nominals with the same text up to the head: *the ferry that sank* … *the ferry*."""
    document = discourse.document
    latest: dict[str, Phrase] = {}
    for phrase in discourse.nominals:
        head = phrase.head.position
        after = [child for child in document.children[head] if head < child.position < phrase.end]
        if any(child.deprel not in ("acl:relcl", "punct") for child in after):
            continue
        text = " ".join(document.forms[phrase.start : head + 1]).lower()
        candidate, latest[text] = latest.get(text), phrase
        if not candidate or candidate.text == phrase.text or candidate.overlaps(phrase):
            continue
        is_bare_noun = not phrase.is_name and phrase.determiner is Determiner.BARE
        is_specific = not is_bare_noun and not discourse.is_banned_indefinite(phrase)
        if is_specific and discourse.is_representative(phrase):
            discourse.link(phrase, candidate, Evidence("both read '{}' up to the head", text))


def acronym(discourse: Discourse) -> None:
    """Link an acronym to a name with those initials: *the Harbour Rescue Service* … *HRS*."""
    by_initials: dict[str, Phrase] = {}
    for phrase in discourse.nominals:
        if phrase.is_name and not phrase.head.form.isupper():
            span = discourse.document.words[phrase.start : phrase.end]
            initials = "".join(w.form[0] for w in span if w.form[:1].isupper() and w.upos != "DET")
            by_initials.setdefault(initials, phrase)
    for phrase in discourse.nominals:
        letters = phrase.head.form.replace(".", "")
        if len(letters) > 1 and letters in by_initials and len(phrase.content) == 1:
            discourse.link(phrase, by_initials[letters], Evidence("its initials are {}", letters))
