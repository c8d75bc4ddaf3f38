"""First and second person pronouns."""

from collections.abc import Mapping

from .. import Evidence
from ..english.agreement import name_parts
from ..english.features import ANIMATE
from ..english.phrases import Phrase
from ..english.syntax import subject_of
from .discourse import Discourse
from .voices import Voice, voices_of

# "I", "we" or "you", then whose.
_Referent = tuple[str, str]


def speaker(discourse: Discourse) -> None:
    """*I*, *we* and *you* by who speaks to whom: "*I* agree," said *Ada*."""
    voices = voices_of(discourse.document)
    latest: dict[_Referent, Phrase] = {}
    for phrase in discourse.phrases:
        is_vocative = phrase.role == "vocative" and phrase.is_nominal and not phrase.is_group
        family = "you" if is_vocative else phrase.family
        if family not in ("I", "we", "you"):
            continue
        voice = voices[phrase.head.position]
        referent = _referent(family, voice)
        if other := latest.get(referent):
            discourse.link(phrase, other, Evidence("both are the '{}' of {}", *referent))
        latest[referent] = phrase
        if referent[0] == "I" and not voice.is_quotation:
            discourse.entity(phrase).voice = referent[1]
        if family == "I" and voice.verb:
            subject = discourse.whole(subject_of(discourse.document, voice.verb))
            if subject and not subject.is_group and subject.family not in ("we", "they", "it"):
                evidence = Evidence(
                    "it is quoted, and that is the subject of '{}'", voice.verb.form
                )
                discourse.link(phrase, subject, evidence)
    labels = (who for one in discourse.document.sentences for who in (one.speaker, one.addressee))
    _name_speakers(
        discourse, {who: latest["I", who] for who in labels if who and ("I", who) in latest}
    )


def _referent(family: str, voice: Voice) -> _Referent:
    if family == "I":
        return "I", voice.name
    if family == "we":
        return "we", voice.name if voice.is_quotation else "the document"
    if voice.addressee and "," not in voice.addressee:
        return "I", voice.addressee
    return "you", f"{voice.name} to {voice.addressee}" if voice.addressee else voice.name


def _name_speakers(discourse: Discourse, speakers: Mapping[str, Phrase]) -> None:
    """A name that fits just one `# speaker` or `# addressee` is that speaker."""
    by_part: dict[str, list[str]] = {}
    for who in speakers:
        for part in set(name_parts(who)):
            by_part.setdefault(part, []).append(who)
    for phrase in discourse.nominals:
        own = {word.form for word in phrase.name}
        fitting = {
            who
            for part in own
            for who in by_part.get(part, ())
            if own <= set(name_parts(who))
            or (own >= set(name_parts(who)) and phrase.features & ANIMATE)
        }
        for who in fitting if len(fitting) == 1 else ():
            discourse.link(phrase, speakers[who], Evidence("it names the speaker {}", who))
