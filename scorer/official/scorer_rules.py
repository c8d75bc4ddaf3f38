"""What makes corefud-scorer 1.2, or udapi 0.5 with which it reads, stop with an error."""

import re
from collections.abc import Iterator, Sequence

from ..document import Document, Sentence, all_nodes, runs_of
from ..problems import quoted
from .faults import Fault, numbered_lines

# The only spellings that udapi knows.
HEADER = re.compile(r"# global.Entity\s*=\s*(\S+)")
_NEWDOC = re.compile(r"# newdoc(?:\s+id\s*=\s*(.+))?")
_SENTENCE_ID = re.compile(r"# sent_id\s*=?\s*(\S+)")
_FAILS = "The official scorer fails on this."


def headers(documents: Sequence[Document]) -> Iterator[tuple[Document, int, str]]:
    """Yield the document, the line and the fields of each `global.Entity`."""
    for document in documents:
        for number, line in numbered_lines(document):
            if found := HEADER.match(line.lstrip("\ufeff")):
                yield document, number, found[1]


def file_faults(documents: Sequence[Document]) -> Iterator[Fault]:
    """Yield what keeps the official scorer from reading a file."""
    declared = list(headers(documents))
    if not declared and any(document.annotations for document in documents):
        cause = f"there is no line '# global.Entity = eid-etype-head-other'. {_FAILS}"
        yield Fault("no header", documents[0].place, cause)
    for document, number, fields in declared:
        if fields != declared[0][2]:
            cause = "this global.Entity is not the first one. The official scorer reads only one."
            yield Fault("two headers", document.place.at(number), cause)
    if _newdoc(documents[0]) is None:
        cause = f"the first document does not start with '# newdoc id = NAME'. {_FAILS}"
        yield Fault("no newdoc", documents[0].place, cause)
    entities = {mention.entity for document in documents for mention in document.annotations}
    for document in documents:
        yield from _mention_faults(document)
        for link in document.entity_links:
            if link.antecedent == link.anaphor or not {link.antecedent, link.anaphor} <= entities:
                cause = f"{link.kind} does not join two entities that have mentions. {_FAILS}"
                yield Fault("broken link", document.place.at(link.line), cause)


def _mention_faults(document: Document) -> Iterator[Fault]:
    fields = document.entity_fields.split("-")
    offsets = {node: offset for offset, node in enumerate(all_nodes(document))}
    for mention in document.annotations:
        place, name = document.place.at(mention.line), f"a mention of {quoted(mention.entity)}"
        if document.sentence_of(mention.nodes[0]) != document.sentence_of(mention.nodes[-1]):
            yield Fault("two sentences", place, f"{name} runs into the next sentence. {_FAILS}")
        if mention.head is not None:
            continue
        if "head" in fields[: mention.bracket.count("-") + 1]:
            yield Fault("empty head", place, f"{name} has no number in its head field. {_FAILS}")
        runs = runs_of(offsets[node] for node in mention.nodes)
        if len(runs) > 1 and len(runs[-1]) == 1:
            yield Fault("gap without head", place, f"{name} has a gap but no head. {_FAILS}")


def _newdoc(document: Document) -> str | None:
    """Return the id as udapi reads it, which is empty for a bare `# newdoc`."""
    lines = (line.lstrip("\ufeff").rstrip("\r\n") for _, line in numbered_lines(document))
    return next((found[1] or "" for found in map(_NEWDOC.fullmatch, lines) if found), None)


def _sentence_ids(document: Document) -> list[str]:
    lines = (line.lstrip("\ufeff") for _, line in numbered_lines(document))
    return [found[1] for found in map(_SENTENCE_ID.match, lines) if found]


def pair_faults(key: Document, response: Document) -> Iterator[Fault]:
    """Yield what the official scorer finds unlike in two documents with the same words."""
    if _newdoc(response) != _newdoc(key):
        cause = f"the '# newdoc' line is not the same as in the key. {_FAILS}"
        yield Fault("other newdoc", response.place, cause)
    for word, (expected, found) in enumerate(zip(key.forms, response.forms, strict=True)):
        if found != expected:
            cause = f"the word {quoted(found)} is encoded otherwise in the key. {_FAILS}"
            yield Fault("other spelling", response.place_of(word), cause)
    pairs = list(zip(key.sentences, response.sentences, strict=False))
    if moved := next((theirs for ours, theirs in pairs if ours.end != theirs.end), None):
        cause = f"this sentence ends elsewhere in the key. {_FAILS}"
        yield Fault("other sentences", response.place_of(moved.start), cause)
    elif _sentence_ids(response) != _sentence_ids(key):
        # If our reader sees no difference, udapi does not know how the comment is spelt.
        for ours, theirs in [(a, b) for a, b in pairs if a.id != b.id] or pairs[:1]:
            cause = f"the sentence id is {_id(theirs)}, and {_id(ours)} in the key. {_FAILS}"
            yield Fault("other sentence id", response.place_of(theirs.start), cause)


def _id(sentence: Sentence) -> str:
    return quoted(sentence.id) if sentence.id else "missing"


def order_faults(responses: Sequence[Document], paired: Sequence[Document]) -> Iterator[Fault]:
    """Compare the responses in the file's order with the same ones in the key's order."""
    for found, expected in zip(responses, paired, strict=True):
        if found is not expected:
            cause = f"the documents are in another order: the key has {quoted(expected.id or '')}"
            yield Fault("other order", found.place, f"{cause} here. {_FAILS}")
            return
