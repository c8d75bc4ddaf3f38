"""A quick guess at who says each word, and to whom, for the passes that run before `quotations`.

The trained models take it as input, so it must not change. `english.speech` finds the speakers that
are output.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from scorer import Document, Word

from ..english import lexicon
from ..english.features import ANIMATE, PRONOUNS
from ..english.syntax import dependent, relation, subject_of
from .quotations import Quotation, quotations_of, speech_verb

NARRATOR = "the narrator"
# After more words of narration than this, a conversation is over.
_MAX_CONVERSATION_GAP = 40
# After more than this, a turn is not taken as a reply to the one before.
_MAX_REPLY_GAP = 20
_TURN_ENDINGS = (",", ".", "?", "!", "—", "--", "…", "...", ";", ":")


class Attribution(NamedTuple):
    """The word that refers to a speaker or an addressee, and the reason to think so."""

    word: Word
    reason: str


class SpeechContext(NamedTuple):
    """Who says a word, and to whom.

    An id is a `# speaker` label, `NARRATOR`, or a description such as "the speaker of quotation
    3". Trained models take the ids as input, so their wording is fixed. Two different ids may
    still be one person if either is from a quotation.
    """

    speaker_id: str
    addressee_id: str | None = None
    is_quotation: bool = False
    speaker_word: Attribution | None = None
    addressee_word: Attribution | None = None


@dataclass
class _Turn:
    """Consecutive quotations by one speaker."""

    quotations: list[Quotation]
    speaker_id: str
    speaker: Attribution | None = None
    # Whether the speaker is inferred only from the alternation of turns.
    is_guessed: bool = False
    # The turns just before and after it in its conversation, if someone else speaks them.
    neighbours: "list[_Turn]" = field(default_factory=list)


def speech_contexts(document: Document) -> list[SpeechContext]:
    """Return the context of each word, by position."""
    contexts: list[SpeechContext] = []
    for sentence in document.sentences:
        context = SpeechContext(sentence.speaker or NARRATOR, sentence.addressee)
        contexts += [context] * (sentence.end - sentence.start)
    labelled = sum(sentence.speaker is not None for sentence in document.sentences)
    # In a transcript, a labelled speaker quotes others. In a story, the label says who is quoted.
    is_transcript = labelled > len(document.sentences) / 2
    for turn in _turns(document):
        for start, end, *_ in turn.quotations:
            if not is_transcript and contexts[start].speaker_id != NARRATOR:
                speaker = None if turn.is_guessed else turn.speaker
                context = contexts[start]._replace(speaker_word=speaker)
            else:
                context = _context_of(document, turn)
            contexts[start:end] = [context] * (end - start)
    return contexts


def _context_of(document: Document, turn: _Turn) -> SpeechContext:
    """Take the speaker of a neighbouring turn as addressee, unless the turn names its addressee."""
    words = (word for quote in turn.quotations for word in document.words[quote.start : quote.end])
    has_vocative_name = any(word.deprel == "vocative" and word.upos == "PROPN" for word in words)
    context = SpeechContext(turn.speaker_id, is_quotation=True, speaker_word=turn.speaker)
    if has_vocative_name or not turn.neighbours:
        return context
    other, reason = turn.neighbours[0], "it is said in a turn beside that speaker's"
    addressee = other.speaker and Attribution(other.speaker.word, reason)
    return context._replace(addressee_id=other.speaker_id, addressee_word=addressee)


def _turns(document: Document) -> list[_Turn]:
    """Group the quotations into turns, and find the speaker of each."""
    turns: list[_Turn] = []
    conversation: list[_Turn] = []
    quotations = list(quotations_of(document))
    has_paragraphs = any(sentence.opens_paragraph for sentence in document.sentences[1:])
    for index, quotation in enumerate(quotations):
        speaker = _tagged_speaker(document, quotation)
        if not speaker and not _is_speech(document, quotation):
            turns.append(_Turn([quotation], f"quotation {index + 1}"))
            continue
        last = conversation[-1] if conversation else None
        if last and _continues(document, last, quotation, speaker, has_paragraphs):
            last.quotations.append(quotation)
            last.speaker = last.speaker or speaker
            continue
        if last and quotation.start - last.quotations[-1].end > _MAX_CONVERSATION_GAP:
            _identify_speakers(document, conversation)
            conversation = []
        previous_end = quotations[index - 1].end if index else 0
        speaker = speaker or _acting_speaker(document, previous_end, quotation)
        conversation.append(_Turn([quotation], f"the speaker of quotation {index + 1}", speaker))
        turns.append(conversation[-1])
    _identify_speakers(document, conversation)
    return turns


def _is_speech(document: Document, quotation: Quotation) -> bool:
    """Return whether a quotation is speech, rather than a title or a quoted term."""
    words = document.words[quotation.start : quotation.end]
    has_clause = any(word.upos in ("VERB", "AUX", "INTJ") for word in words)
    opens_sentence = quotation.start - 1 == document.sentences[words[0].sentence].start
    return opens_sentence or (has_clause and words[-1].form.endswith(_TURN_ENDINGS))


def _tagged_speaker(document: Document, quotation: Quotation) -> Attribution | None:
    """Return the subject of the quotation's speech tag, such as *said Ada*."""
    verb = speech_verb(document, quotation.start, quotation.end)
    # In *said Ada*, a parser may take the subject for an object.
    subject = verb and (subject_of(document, verb) or dependent(document, verb, "obj"))
    if not verb or not subject or quotation.start <= subject.position < quotation.end:
        return None
    return Attribution(subject, f"it is quoted, and that is the subject of '{verb.form}'")


def _acting_speaker(document: Document, previous_end: int, quote: Quotation) -> Attribution | None:
    """Return the subject of a sentence that opens the paragraph just before the quotation.

    In `Ada frowned. "I doubt it."` that is Ada. `previous_end` is where the last quotation ended.
    """
    index = document.words[quote.start].sentence
    if index == 0 or document.sentences[index].opens_paragraph:
        return None
    before = document.sentences[index - 1]
    if before.start <= previous_end or not before.opens_paragraph:
        return None
    for word in document.words[before.start : before.end]:
        if relation(word) == "nsubj" and word.depth == 1 and _is_person(word):
            return Attribution(word, "it is quoted, and that is who acts just before the quotation")
    return None


def _is_person(word: Word) -> bool:
    if pronoun := PRONOUNS.get(word.form.lower()):
        return pronoun.family in ("I", "he", "she")
    noun = lexicon.noun(word.lemma.lower())
    return word.upos == "PROPN" or bool(noun and noun.animacy & ANIMATE)


def _continues(
    document: Document,
    turn: _Turn,
    quotation: Quotation,
    speaker: Attribution | None,
    has_paragraphs: bool,
) -> bool:
    """Return whether a quotation, whose tag names `speaker` if it has one, is part of the turn."""
    last = turn.quotations[-1]
    if speaker and turn.speaker:
        return speaker.word is turn.speaker.word
    # The number of words between the two, with their quotation marks.
    gap = quotation.start - last.end
    if not last.is_closed:
        return gap <= 1
    # Two marks side by side close one turn and open the next.
    if gap <= 2 or quotation.paragraph != last.paragraph:
        return False
    sentence = document.words[quotation.start].sentence
    is_same_sentence = sentence == document.words[last.end].sentence
    if is_same_sentence or has_paragraphs:
        return is_same_sentence or not speaker
    # Without paragraphs, it continues the turn if it follows the tag of a statement.
    tag = turn.speaker and turn.speaker.word
    if speaker or not tag or tag.position < last.end or document.forms[last.end - 1] == "?":
        return False
    return sentence - tag.sentence <= 1


def _identify_speakers(document: Document, conversation: Sequence[_Turn]) -> None:
    """Give the turns of one speaker the same id, and find each turn's neighbours.

    Turns whose tags name the same subject have one speaker. An untagged turn has the speaker of
    the turn before last.
    """
    ids: dict[str, str] = {}
    for index, turn in enumerate(conversation):
        if turn.speaker:
            turn.speaker_id = ids.setdefault(
                _tag_text(document, turn.speaker.word), turn.speaker_id
            )
        elif index > 1 and conversation[index - 2].speaker_id != conversation[index - 1].speaker_id:
            earlier = conversation[index - 2]
            turn.speaker_id, turn.is_guessed = earlier.speaker_id, True
            reason = "it is quoted, and that speaker had the turn before last"
            turn.speaker = earlier.speaker and Attribution(earlier.speaker.word, reason)
    for turn, reply in pairwise(conversation):
        is_near = reply.quotations[0].start - turn.quotations[-1].end <= _MAX_REPLY_GAP
        if is_near and not _may_be_one_speaker(turn, reply):
            turn.neighbours.append(reply)
            reply.neighbours.insert(0, turn)


def _may_be_one_speaker(turn: _Turn, reply: _Turn) -> bool:
    # A subject such as *a voice* may be anybody, even the previous speaker.
    is_vague = any(t.speaker and not _is_person(t.speaker.word) for t in (turn, reply))
    # As in: "No," said Ada. "Never," she added.
    is_pronoun = reply.speaker is not None and reply.speaker.word.upos == "PRON"
    is_same_paragraph = turn.quotations[-1].paragraph == reply.quotations[0].paragraph
    return turn.speaker_id == reply.speaker_id or is_vague or (is_pronoun and is_same_paragraph)


def _tag_text(document: Document, subject: Word) -> str:
    """Return a tag's subject with its names and adjectives, such as "old man"."""
    parts = [word for word in document.children[subject.position] if word.upos in ("PROPN", "ADJ")]
    return " ".join(word.form.lower() for word in sorted([subject, *parts]))
