"""CoNLL-U lines, without coreference, for a document that was not read from any."""

from collections.abc import Iterator
from itertools import pairwise

from ..document import Chunk, Document, Node, Sentence, decimal_of, is_empty, sentences_of
from ..words import NO_SPACE, ROOT, plain_row
from .conll2012 import tags_of


def one_line(text: str) -> str:
    return " ".join(text.split())


def chunk_of(document: Document) -> Chunk:
    """Return CoNLL-U lines for the words, trees and empty nodes, without any coreference."""
    lines = [f"# newdoc id = {one_line(document.id)}" if document.id else "# newdoc"]
    lines += [f"# meta::genre = {one_line(document.genre)}"] if document.genre else []
    lines += [f"# meta::topic = {one_line(topic)}" for _, topic in document.topics[:1]]
    zeros: dict[tuple[int, int], list[Node]] = {}
    for node in document.empty_nodes or ():
        zeros.setdefault((document.sentence_of(node), int(node // 1)), []).append(node)
    tokens = {token.start: token for token in document.multiword_tokens}
    rows = list(map(plain_row, document.rows)) or _bare_rows(document)
    for number, sentence in enumerate(sentences_of(document) if document.forms else ()):
        lines += _comments(sentence._replace(speaker=document.speaker_of(sentence.start)))
        for at in range(sentence.start - 1, sentence.end):
            if at >= sentence.start:
                word_id = at - sentence.start + 1
                if token := tokens.get(at):
                    misc = "_" if token.space_after else "SpaceAfter=No"
                    span = f"{word_id}-{token.end - sentence.start}"
                    lines.append("\t".join([span, token.form, *"_" * 7, misc]))
                form = one_line(document.forms[at]) or "_"
                lines.append("\t".join([str(word_id), form, rows[at].split("\t", 2)[2]]))
            lines += (_zero(document, node, sentence) for node in zeros.get((number, at), ()))
        lines.append("")
    return Chunk([f"{line}\n" for line in lines], document.place)


def _bare_rows(document: Document) -> list[str]:
    """Return lines with only the tags and spacing that the document has."""
    joined = (end == start for (_, end), (start, _) in pairwise(document.offsets))
    return [
        "\t".join([*"_" * 4, tag or "_", *"_" * 4, NO_SPACE if is_joined else "_"])
        for tag, is_joined in zip(tags_of(document), [*joined, False], strict=False)
    ]


def _comments(sentence: Sentence) -> Iterator[str]:
    if sentence.opens_paragraph:
        yield "# newpar"
    said = {"sent_id": sentence.id, "speaker": sentence.speaker, "addressee": sentence.addressee}
    yield from (f"# {name} = {one_line(value)}" for name, value in said.items() if value)


def _zero(document: Document, node: Node, sentence: Sentence) -> str:
    def name(node: Node) -> str:
        word = 0 if node == ROOT else int(node // 1) - sentence.start + 1
        return f"{word}.{decimal_of(node)}" if is_empty(node) else str(word)

    parents = sorted((document.empty_nodes or {})[node])
    deps = "|".join(f"{name(parent)}:{relation}" for parent, relation in parents)
    return "\t".join([name(node), *"_" * 7, deps or "_", "_"])
