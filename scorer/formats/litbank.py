"""LitBank's tsv: NAME.ann gives mentions by sentence and word in NAME.txt, a sentence a line."""

import re
from itertools import accumulate, pairwise

from ..document import Document, Sentence
from ..problems import Place, quoted
from .brackets import Brackets
from .document_files import companion
from .format import Format, InputFile
from .lines import BYTE_ORDER_MARK, numbered_rows, read_lines
from .names import LITBANK

_NUMBER = r"\t([0-9]{1,9})"
# The id, the first and the last word, each as a sentence and a word from 0, the text and the type.
_MENTION = re.compile(rf"MENTION\t(\S+){_NUMBER * 4}\t([^\t]*)\t?([^\t]*).*")
_COREF = re.compile(r"COREF\t(\S+)\t([^\t]+)\s*")
# A predicate or an apposition. As in LitBank's CoNLL files, it is not joined to its entity.
_ATTRIBUTE = re.compile(r"(COP|APPOS)\t")


def _read(file: InputFile) -> list[Document]:
    place, log = Place(file.name), file.log
    mentions: dict[str, tuple[int, re.Match[str]]] = {}
    entities: dict[str, tuple[int, str]] = {}
    attributes = 0
    for number, row in numbered_rows(file.lines):
        if found := _MENTION.fullmatch(row):
            if mentions.setdefault(found[1], (number, found))[0] != number:
                log.error(place.at(number), f"the id {quoted(found[1])} is already used.")
        elif found := _COREF.fullmatch(row):
            if entities.setdefault(found[1], (number, found[2].strip()))[1] != found[2].strip():
                log.error(place.at(number), f"{quoted(found[1])} is already in another entity.")
        elif _ATTRIBUTE.match(row):
            attributes += 1
        else:
            cause = "this is no line of LitBank, which starts with MENTION, COREF, COP or APPOS."
            log.error(place.at(number), f"{cause} Tabs separate its columns.")
    for name in sorted(entities.keys() - mentions.keys()):
        log.error(place.at(entities[name][0]), f"{quoted(name)} is no MENTION here.")

    text_path = companion(file.name, ".txt", "text")
    sentences = [line.removeprefix(BYTE_ORDER_MARK).split() for line in read_lines(text_path)]
    forms = [word for sentence in sentences for word in sentence]
    starts = list(accumulate(map(len, sentences), initial=0))
    brackets = Brackets(log, place)
    for name, (number, found) in mentions.items():
        first, last = (
            starts[min(int(sentence), len(sentences))] + int(word)
            for sentence, word in (found.group(2, 3), found.group(4, 5))
        )
        words = forms[first : last + 1]
        cause = f"{text_path.name} has {quoted(' '.join(words))} here, not {quoted(found[6])}."
        if not words or last >= len(forms):
            log.error(place.at(number), f"{cause} Was the text changed?")
            continue
        if "".join(words) != "".join(found[6].split()):
            log.warn(place.at(number), f"{cause} Was the text changed?", kind="differing mentions")
        entity = entities[name][1] if name in entities else name
        brackets.add(entity, first, last, number, (None, found[7] or None, ""))
    return [
        Document(
            None,
            forms,
            [Sentence(start, end) for start, end in pairwise(starts) if start < end],
            brackets.annotations(range(len(forms))),
            format=LITBANK,
            place=place,
            unread={"links of predicates and appositions": attributes},
        )
    ]


FORMATS = [
    Format(LITBANK, _read, recognises=re.compile(r"(MENTION|COREF)\tT").match, one_per_file=True)
]
