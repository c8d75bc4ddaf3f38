"""The pass for first- and second-person pronouns."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .. import Evidence
from ..english.attributes import name_parts, speaker_labels
from ..english.features import ANIMATE
from ..english.phrases import Phrase
from .discourse import Discourse
from .quote_attribution import SpeechContext

_REASONS = {
    "I": "both stand for {}",
    "we": "both are the 'we' of {}",
    "you": "both are the 'you' of {}",
}


class _Referent(NamedTuple):
    """What a pronoun refers to, such as the *we* of a speaker. Equal referents corefer."""

    family: str
    owner: str


def speaker(discourse: Discourse) -> None:
    """Link *I*, *we*, *you* and vocatives by who speaks to whom: "*I* agree," said *Ada*."""
    deferred = discourse.identities.deferred
    link_by_speaker(discourse, [p for p in discourse.phrases if p.mention not in deferred])


def link_by_speaker(discourse: Discourse, phrases: Iterable[Phrase]) -> None:
    """Link those of the phrases that are first or second person, or vocatives."""
    latest: dict[_Referent, Phrase] = {}
    for phrase in phrases:
        is_vocative = phrase.role == "vocative" and phrase.is_nominal and not phrase.is_group
        family = "you" if is_vocative else phrase.family
        if family not in _REASONS:
            continue
        context = discourse.speech_contexts[phrase.head.position]
        referent = _referent(family, context)
        if earlier := latest.get(referent):
            discourse.link(phrase, earlier, Evidence(_REASONS[referent.family], referent.owner))
        latest[referent] = phrase
        if referent.family == "I" and not context.is_quotation:
            discourse.entity(phrase).speaker_id = referent.owner
        if attribution := {"I": context.speaker_word, "you": context.addressee_word}.get(family):
            person = discourse.largest_phrase(attribution.word)
            if person and not person.is_group and person.family not in ("we", "they", "it"):
                discourse.link(phrase, person, attribution.reason)
    labels = speaker_labels(discourse.document)
    pronouns = {who: last for (kind, who), last in latest.items() if kind == "I" and who in labels}
    _link_speaker_names(discourse, pronouns)


def _referent(family: str, context: SpeechContext) -> _Referent:
    speaker, addressee = context.speaker_id, context.addressee_id
    if family == "I":
        return _Referent("I", speaker)
    if family == "we":
        return _Referent("we", speaker if context.is_quotation else "the document")
    # Said to one person, *you* is that person's *I*. Commas separate several addressees.
    if addressee and "," not in addressee:
        return _Referent("I", addressee)
    return _Referent("you", f"{speaker} to {addressee}" if addressee else speaker)


def _link_speaker_names(discourse: Discourse, pronouns: Mapping[str, Phrase]) -> None:
    """Link each name that fits exactly one speaker label to that speaker's pronoun."""
    labels_by_part = defaultdict(list)
    for label in pronouns:
        for part in name_parts(label):
            labels_by_part[part].append(label)
    for phrase in discourse.nominals:
        name = {word.form for word in phrase.name}
        fitting = {
            label
            for part in name
            for label in labels_by_part[part]
            if name.issubset(name_parts(label))
            or (name.issuperset(name_parts(label)) and phrase.features & ANIMATE)
        }
        if len(fitting) == 1:
            (label,) = fitting
            discourse.link(phrase, pronouns[label], Evidence("it names the speaker {}", label))
