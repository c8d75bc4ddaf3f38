"""CoNLL-U's record, and writing a document with its own ids, types and links."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..document import SPLIT_ANTECEDENT, Annotation, Chunk, Document, EntityLink, Node
from ..links import bridges_of, located_links
from ..problems import CollectingLog
from . import conllu, conllu_writer
from .conllu_lines import chunk_of
from .format import Format, Holds, InputFile, text_writer
from .names import CONLLU

_FIRST_WORD = re.compile(r"(1|1-[0-9]+|0\.1)(\t[^\t]*){9}")


def _read(file: InputFile) -> Iterator[Document]:
    for chunk in conllu.split(file.lines, file.name):
        yield conllu.parse(chunk, file.log, file.is_key)


def as_conllu(document: Document, number: int) -> str:
    """Return the document as CoNLL-U. Lines that still match the document are kept as they are."""
    chunk = document.chunk
    original = conllu.parse(chunk, CollectingLog()) if chunk else document
    reverted = replace(
        document.with_annotations(original.annotations),
        entity_links=original.entity_links,
        format=original.format,
    )
    if not chunk or reverted != original:
        return with_entities_of(document, chunk_of(document), number)
    if number > 1 and not conllu.opens_document(chunk.lines):
        chunk = conllu.with_newdoc(chunk, "# newdoc")
    if original != document or any("coref_chains=" in line for line in chunk.lines):
        return with_entities_of(document, chunk, number)
    if any("global.Entity" in line for line in chunk.lines):
        return "".join(chunk.lines)
    return "".join(conllu_writer.with_header(chunk.lines, chunk.fields))


def with_entities_of(document: Document, chunk: Chunk, number: int) -> str:
    """Return the chunk's text with the document's entities in place of its own."""
    has_id_first = document.entity_fields.split("-")[0] in ("eid", "GRP")
    if has_id_first and all(annotation.bracket for annotation in document.annotations):
        style = _original_style(document.entity_fields)
    else:
        document, style = _with_new_ids(document, number), conllu_writer.default_style()
    return conllu_writer.write(chunk, document, style._replace(items=link_items(document)))


def _with_new_ids(document: Document, number: int) -> Document:
    """In CorefUD an id names one entity in the whole file, so it holds the document's number.

    In a document with a topic, the ids hold across documents already.
    """
    ids = {
        old: conllu_writer.as_field(old) if document.topics else f"d{number}.e{new}"
        for new, old in enumerate(document.entity_ids, 1)
    }
    annotations = [a._replace(entity=ids[a.entity]) for a in document.annotations]
    links = [
        link._replace(antecedent=ids[link.antecedent], anaphor=ids[link.anaphor])
        for link in intact_links(document)
    ]
    return replace(document, annotations=annotations, entity_links=links)


def _original_style(header: str) -> conllu_writer.Style:
    """Write each bracket with the fields that it was read with, brought up to date."""
    names = header.split("-")

    def opening(annotation: Annotation, name: str, head: str) -> str:
        values = [name, *annotation.bracket.split("-")[1:]]
        if annotation.type and "etype" in names:
            values += [""] * (names.index("etype") + 1 - len(values))
        for at, (field, value) in enumerate(zip(names, values, strict=False)):
            if field == "etype" and value != annotation.type:
                values[at] = conllu_writer.as_field(annotation.type or "")
            elif field == "head" and value:
                values[at] = head
            elif field == "minspan" and value and len(annotation.nodes) == 1:
                values[at] = "1"
        return "-".join(values)

    return conllu_writer.Style(header, opening)


def intact_links(document: Document) -> Sequence[EntityLink]:
    """Return the links whose entities have mentions. A split antecedent needs all its parts."""
    ids, links = set(document.entity_ids), document.entity_links
    broken = {link for link in links if not {link.antecedent, link.anaphor} <= ids}
    incomplete = {(link.kind, link.anaphor) for link in broken if link.kind == SPLIT_ANTECEDENT}
    return [k for k in links if k not in broken and (k.kind, k.anaphor) not in incomplete]


def link_items(document: Document) -> dict[Node, list[str]]:
    """Return the links as items of MISC, each on the first node of a mention of its anaphor."""
    values: dict[tuple[Node, str], list[str]] = {}
    for link in located_links(replace(document, entity_links=intact_links(document))):
        value = f"{link.antecedent}<{link.anaphor}:{link.relation}".removesuffix(":")
        values.setdefault((link.anaphor_nodes[0], link.kind), []).append(value)
    items: dict[Node, list[str]] = {}
    for (node, kind), links in values.items():
        items.setdefault(node, []).append(f"{kind}={','.join(links)}")
    return items


def _alterations(document: Document) -> dict[str, int]:
    types = (a.type for a in document.annotations if a.type and not a.bracket)
    # CorefUD names only the antecedent's entity, and has no place for non-referring expressions.
    by_entity = [link._replace(antecedent_nodes=()) for link in intact_links(document)]
    kept = bridges_of(replace(document, entity_links=by_entity))
    return {
        "spellings of types": sum(conllu_writer.as_field(type) != type for type in types),
        "exact antecedents of bridges": len(bridges_of(document).items() - kept.items()),
        "changes of topic within a document": len(document.topics[1:]),
    }


FORMATS = [
    Format(
        CONLLU,
        _read,
        extensions=(".conllu",),
        recognises=_FIRST_WORD.match,
        write=text_writer(as_conllu, conllu_writer.concatenate),
        holds=~(Holds.CROSSING | Holds.WORD_SPEAKERS | Holds.OTHER_COLUMNS | Holds.OTHER_ANAPHORA),
        alters=_alterations,
        names_entities=True,
        shares_extensions=True,
        in_columns=True,
        resembles=re.compile("[0-9]").match,
    )
]
