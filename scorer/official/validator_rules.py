"""The tests of UD's validator, at level 2 with --coref, that a resolver's output can fail.

Each kind of fault has the name that udtools 0.2 gives it. Tests of features and of enhanced
dependencies are left out.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..document import SPLIT_ANTECEDENT, Annotation, Document
from ..formats.entity_attribute import ENTITY_VALUE
from ..problems import Place, quoted
from ..words import has_space_after
from .faults import Fault, numbered_lines
from .scorer_rules import headers

ENTITY_TYPES = {"person", "place", "organization", "animal", "plant", "object", "substance"}
ENTITY_TYPES |= {"time", "number", "abstract", "event", "other"}
_UPOS = re.compile("ADJ|ADP|ADV|AUX|CCONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB|X")
_DEPREL = re.compile(r"[a-z]+(:[a-z]+)?")
_VALID_HEADER = re.compile(r"eid-etype-head(-other)?(-(?!other\b)[a-z]+)*")
_OPENING, _WHOLE, _CLOSING = r"(?:\([^( )]+)", r"(?:\([^( )]+\))", r"(?:[^( )]+\))"
# A one-word mention stands inside the brackets that open on its word, or else those that close.
_BRACKETS = re.compile(rf"{_WHOLE}*+{_CLOSING}*+|{_CLOSING}*+(?:{_OPENING}(?=\(|$))++{_WHOLE}*+")
_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
_COLUMNS = 10
_Found = Iterator[tuple[str, int, str]]


def is_valid_header(fields: str) -> bool:
    names = fields.split("-")
    return bool(_VALID_HEADER.fullmatch(fields)) and len(set(names)) == len(names)


def crosses(mention: Annotation, other: Annotation) -> bool:
    """Tell whether two mentions share a node, and neither lies within the other."""
    if mention.nodes[-1] < other.nodes[0] or other.nodes[-1] < mention.nodes[0]:
        return False
    shared = set(mention.nodes) & set(other.nodes)
    return 0 < len(shared) < min(len(mention.nodes), len(other.nodes))


def validator_faults(documents: Sequence[Document]) -> Iterator[Fault]:
    """Yield what UD's validator would refuse in a file."""
    for document, number, fields in headers(documents):
        if not is_valid_header(fields):
            cause = "global.Entity must start with eid-etype-head, and any 'other' must come next"
            yield _fault("spurious-global-entity", document.place.at(number), cause)
    earlier: set[str] = set()
    for document in documents:
        for found in _lines, _sentences, _entities, _links:
            for kind, number, cause in found(document):
                yield _fault(kind, document.place.at(number), cause)
        firsts = {mention.entity: mention.line for mention in reversed(document.annotations)}
        if "eid" in document.entity_fields.split("-"):
            for entity in sorted(earlier & firsts.keys(), key=firsts.__getitem__):
                cause = f"the entity id {quoted(entity)} is used in an earlier document too"
                yield _fault("entity-across-newdoc", document.place.at(firsts[entity]), cause)
        earlier |= firsts.keys()


def _fault(kind: str, place: Place, cause: str) -> Fault:
    # Types are not scored, and many files have a placeholder there.
    is_error = kind != "spurious-entity-type"
    return Fault(kind, place, f"{cause}. This fails UD's validation ({kind}).", is_error)


def _lines(document: Document) -> _Found:
    before, number = "", 0
    for number, line in numbered_lines(document):
        text = line.rstrip("\r\n")
        if text.startswith("\ufeff"):
            yield "invalid-line", number, "the file starts with a byte-order mark"
            text = text[1:]
        if "\r" in line:
            yield "non-unix-newline", number, "the line ends with a carriage return"
        if text.isspace():
            yield "pseudo-empty-line", number, "a blank line holds white space"
        elif not text and not before:
            yield "empty-sentence", number, "this blank line follows no sentence"
        elif text.startswith("#") and before[:1].isdecimal():
            yield "misplaced-comment", number, "a comment follows a word without a blank line"
        elif text[:1].isdecimal():
            yield from ((kind, number, cause) for kind, cause in _cell_faults(text.split("\t")))
        before = text.strip()
    if before:
        yield "missing-empty-line", number, "no blank line follows the last sentence"


def _cell_faults(cells: Sequence[str]) -> Iterator[tuple[str, str]]:
    if len(cells) != _COLUMNS or not all(cell and cell == cell.strip() for cell in cells):
        yield "empty-column", "a column is empty, or starts or ends with white space"
        return
    if cells[0].isdecimal() and not _UPOS.fullmatch(cells[3]):
        yield "unknown-upos", f"{quoted(cells[3])} is no UPOS tag"
    if cells[0].isdecimal() and not _DEPREL.fullmatch(cells[7]):
        yield "invalid-deprel", f"{quoted(cells[7])} is no dependency relation"
    values = ENTITY_VALUE.findall(cells[9])
    if len(values) > 1:
        yield "multiple-entity-statements", "Entity= stands twice on one word"
    elif values and not _BRACKETS.fullmatch(values[0]):
        cause = "has a space, or a one-word mention outside the other brackets"
        yield "spurious-entity-statement", f"Entity={quoted(values[0])} {cause}"


def _sentences(document: Document) -> _Found:
    for is_blank, group in groupby(numbered_lines(document), lambda pair: pair[1].isspace()):
        numbers, lines = zip(*group, strict=True)
        rows = [line.rstrip().split("\t") for line in lines if line[:1].isdecimal()]
        if is_blank or not rows or any(len(row) != _COLUMNS for row in rows):
            continue
        heads = [row[6] for row in rows if row[0].isdecimal()]
        if not set(heads) <= set(map(str, range(len(heads) + 1))):
            yield "unknown-head", numbers[0], "a HEAD in this sentence is none of its words"
        elif heads.count("0") > 1:
            yield "multiple-roots", numbers[0], "this sentence has several roots"
        texts = [found[1].rstrip() for found in map(_TEXT.match, lines) if found]
        if not texts:
            yield "missing-text", numbers[0], "this sentence has no '# text'"
        elif texts[0].split() != _spelt(rows).split():
            cause = "the words and their SpaceAfter do not spell this sentence's '# text'"
            yield "missing-spaceafter", numbers[0], cause


def _spelt(rows: Sequence[Sequence[str]]) -> str:
    """Return a sentence's text, with each multiword token in place of its words."""
    pieces, covered = [], list[str]()
    for id, form, *_, misc in rows:
        first, _, last = id.partition("-")
        if "." not in id and id not in covered:
            pieces.append(form + " " * has_space_after(misc))
        if first.isdecimal() and last.isdecimal():
            covered = [str(word) for word in range(int(first), min(int(last), len(rows)) + 1)]
    return "".join(pieces)


def _entities(document: Document) -> _Found:
    fields = document.entity_fields.split("-")
    first_values: dict[str, dict[str, str]] = {}
    in_sentence: dict[tuple[str, int], list[Annotation]] = {}
    for mention in document.annotations:
        line, name = mention.line, quoted(mention.entity)
        values = dict(zip(fields, mention.bracket.split("-"), strict=False))
        if mention.bracket.count("-") >= len(fields):
            cause = f"a mention of {name} has more fields than global.Entity"
            yield "too-many-entity-attributes", line, cause
        if mention.type and mention.type not in ENTITY_TYPES:
            yield "spurious-entity-type", line, f"{quoted(mention.type)} is no type of CorefUD"
        first = first_values.setdefault(mention.entity, values)
        for field, kind in ("etype", "type"), ("identity", "identity"):
            if values.get(field, "") != first.get(field, ""):
                yield f"entity-{kind}-mismatch", line, f"mentions of {name} differ in {field}"
        others = in_sentence.setdefault((name, document.sentence_of(mention.nodes[0])), [])
        if any(crosses(mention, other) for other in others):
            yield "crossing-mentions-same-entity", line, f"two mentions of {name} cross"
        others.append(mention)


def _links(document: Document) -> _Found:
    starts = {(mention.entity, mention.line) for mention in document.annotations}
    parts = Counter(
        (link.anaphor, link.line) for link in document.entity_links if link.kind == SPLIT_ANTECEDENT
    )
    for link in document.entity_links:
        name = quoted(link.anaphor)
        if (link.anaphor, link.line) not in starts:
            cause = f"{link.kind} stands where no mention of {name} starts"
            yield f"misplaced-{link.kind.lower()}-statement", link.line, cause
        if link.kind == SPLIT_ANTECEDENT and parts[link.anaphor, link.line] == 1:
            yield "only-one-split-antecedent", link.line, f"{name} is split into a single part"
