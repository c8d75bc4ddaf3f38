"""The resolvers' reasons, in words for a reader who knows no linguistics."""

import re

_SAME_NOUN = "It repeats the main word of an earlier phrase, and nothing in it disagrees."
_SAID_TO_BE = "The sentence says that the two are the same."
_IN_APPOSITION = "It stands right beside the other and describes it."
# By rule. Where there is no sentence, the rule's own evidence is plain enough.
SENTENCES = {
    # Names and speech, which the sieve and `learned` share.
    "name": "",
    "cast": "",
    "narrator": "",
    "speaker": "",
    "addressee": "",
    "alias": "",
    "cataphora": "It points ahead, to the one whom its sentence is about.",
    # The sieve.
    "names": "",
    "quotations": "",
    "exact": "The same words were used before.",
    "relaxed": "Nearly the same words were used before.",
    "appos": _IN_APPOSITION,
    "pred": _SAID_TO_BE,
    "relpron": "A word such as “who” or “which” ties the two together.",
    "acronym": "One is the initials of the other.",
    "reflexive": "A word that ends in “-self” points back to the one who acts.",
    "extraposition": "The “it” stands in for this part of the sentence.",
    "strict_a": _SAME_NOUN,
    "strict_b": _SAME_NOUN,
    "strict_c": _SAME_NOUN,
    "elaboration": "It says more about something that was just mentioned.",
    "proper_head": "It is a longer or shorter form of the same name.",
    "relaxed_head": "The name is part of an earlier phrase.",
    "demonym": "One is the adjective for the other, as “Danish” is for “Denmark”.",
    "hypernym": "It says what kind of thing a nearby name is, as “the city” does for “Oslo”.",
    "pronoun": "The best fit among those just mentioned.",
    "demonstrative": "It points back to several that were just mentioned.",
    "deixis": "It points back to what was just said.",
    # ARKref.
    "appositive": _IN_APPOSITION,
    "role": "It is a role or title before the name.",
    "predicate": _SAID_TO_BE,
    "head": "It repeats the main word of an earlier phrase.",
    # `learned` names the kind of evidence that mattered most.
    "distance": "The model went mainly by how close together the two are.",
    "speakers": "The model went mainly by who is speaking, and to whom.",
    "wording": "The model went mainly by the words that the two share.",
    "agreement": "The model went mainly by how the two agree, as “she” does with a woman's name.",
    "syntax": "The model went mainly by the parts that the two play in their sentences.",
    "rules": "The model went mainly by what rules of grammar say about the two.",
    "combined": "The model found several small clues that point the same way.",
    "context": "The model judged by the sense of the passage.",
    "learned": "The model found this the likeliest.",
}
# The sieve's cues for a pronoun that mean something to a reader.
_CUES = {
    "subject": "the one who acts",
    "same sentence": "in the same sentence",
    "pronoun": "already being talked about",
    "often mentioned": "often mentioned",
    "known gender": "of the right gender",
}
# Terms of the trade in the rules' own evidence.
_TERMS = {
    r"it is in a speech tag of (.+)": r"it tells who speaks the quotation beside it: \1",
    r"the speech tag '(.+?)' (?=names|refers|describes)": r"“\1” ",
    r"the speech tag": "the sentence",
    r"the speaker of quotation \d+": "the same speaker",
    r"the '(I|we|you)' of": r"the “\1” of",
    r"\bturn(s?)\b": r"remark\1",
}
# A rival's probability is that of one link. As a number it would be compared with the sureness.
_CHANCES = {0.25: "also likely", 0.05: "possible", 0.0: "unlikely"}
# The start of a reason for turning a candidate down, and what to say in its place.
_OBJECTIONS = {
    r"outranked|it comes later in order": "fits less well",
    r"too few points": "fits too poorly",
    r"its gender is|its entity (has a gender|is (male|female|neuter))": "has the wrong gender",
    r"its entity has no word": "is described in other words",
    r"an indefinite refers back|a bare (noun|plural)": "more likely another of the same kind",
    r"(it|the mention) only modifies": "one of the two only describes another word",
    r"the clause is negated": "the sentence denies it",
    r"its entity is (singular|plural)|its number is": "differs in number",
    r"its person is": "is an “I” or a “you” there",
    r"its animacy is": "one is alive and the other is not",
    r"its entity is an argument|it is the subject of the verb": "that would need “-self”",
    r"it contains the pronoun|one contains the other|its head dom": "one is part of the other",
    r"it is quantified|it refers to no thing": "stands for no one in particular",
}


def is_reworded(rule: str) -> bool:
    return bool(SENTENCES.get(rule))


def sentence_for(rule: str, evidence: str) -> str:
    """Return why a link was made. A rule that is unknown here speaks for itself."""
    if not (sentence := SENTENCES.get(rule)):
        return as_sentence(evidence or f"the rule “{rule}” linked it")
    gains = re.findall(r"[:,] ([a-z ]+) \+\d", evidence) if rule == "pronoun" else []
    cues = [_CUES[cue] for cue in gains if cue in _CUES]
    return f"{sentence.removesuffix('.')}: {', and '.join(cues[:2])}." if cues else sentence


def objection_for(why: str) -> str:
    """Return why a candidate lost."""
    if match := re.fullmatch(r"probability ([01]\.\d+)", why):
        return next(words for least, words in _CHANCES.items() if float(match[1]) >= least)
    if match := re.fullmatch(r".+? is not (.+?): (.+)", why):
        return f"is not {match[1]}, since {match[2]}"
    return next((plain for start, plain in _OBJECTIONS.items() if re.match(start, why)), why)


def as_sentence(clause: str) -> str:
    for term, plain in _TERMS.items():
        clause = re.sub(term, plain, clause)
    return clause and f"{clause[0].upper()}{clause[1:].removesuffix('.')}."
