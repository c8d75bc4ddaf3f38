"""From plain text to CoNLL-U, keeping each word's offsets in the original text."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from sys import intern
from typing import NamedTuple

from scorer import Document
from scorer.document import Chunk
from scorer.formats import conllu
from scorer.formats.conllu_lines import one_line
from scorer.formats.lines import BYTE_ORDER_MARK
from scorer.problems import CollectingLog, Place
from scorer.spacing import RunningText, Span, split_token

from .paragraphs import Block
from .parser import Paragraph, Token

_LINE_END = re.compile(r"\r\n?")


class ParsedText(NamedTuple):
    # With the words spelt as in the text.
    written: Document
    # With the words as the parser saw them. Resolvers get these, so typography changes nothing.
    plain: Document


def documents_of(
    content: str, name: str, place: Place, blocks: Sequence[Block], parsed: Sequence[Paragraph]
) -> ParsedText:
    """Build the document `name` from a text, its blocks, and the parse of each block."""
    header = [f"# newdoc id = {one_line(name)}\n"]
    lines, plain_lines, spans = list(header), list(header), list[Span]()
    number = 0
    for block, sentences in zip(blocks, parsed, strict=True):
        at = 0
        for tokens in sentences:
            number += 1
            comments = _comments(block, f"{'_'.join(name.split())}-{number}", is_first=at == 0)
            rows: list[str] = []
            text = ""
            plain_lines += comments
            for token in tokens:
                start = block.plain.index(token.form, at)
                at = start + len(token.form)
                word_spans = _spans_of(token, start, block)
                is_joined = bool(block.plain[at : at + 1].strip())
                misc = "SpaceAfter=No" if is_joined else "_"
                written = _as_written(token, word_spans, content)
                rows += _rows(written, misc)
                text += written.form + " " * (not is_joined)
                plain_lines += _rows(token, misc)
                spans += word_spans
            lines += [*comments, f"# text = {text.rstrip()}\n", *rows, "\n"]
            plain_lines.append("\n")
    as_read = RunningText(content, spans)
    return ParsedText(
        _document(lines, place, as_read),
        _document(plain_lines, place, _normalise_line_ends(as_read)),
    )


def _comments(block: Block, name: str, is_first: bool) -> list[str]:
    # A turn is in the paragraph of its label.
    comments = ["newpar"] * (is_first and not block.speaker) + [f"sent_id = {name}"]
    if block.speaker:
        comments += [f"speaker = {block.speaker}", f"addressee = {block.addressee}"]
    return [f"# {comment}\n" for comment in comments]


def _document(lines: Sequence[str], place: Place, written: RunningText) -> Document:
    return replace(
        conllu.parse(Chunk(lines, place), CollectingLog()), word_lines=(), written=written
    )


def _normalise_line_ends(written: RunningText) -> RunningText:
    """Drop the byte order mark and make every line end a newline, moving the offsets to match."""
    text, offsets = written
    dropped = [match.start() for match in re.finditer(f"\r(?=\n)|^{BYTE_ORDER_MARK}", text)]
    if dropped:
        offsets = [(a - bisect_left(dropped, a), b - bisect_left(dropped, b)) for a, b in offsets]
    return RunningText(_LINE_END.sub("\n", text.removeprefix(BYTE_ORDER_MARK)), offsets)


def _spans_of(token: Token, start: int, block: Block) -> list[Span]:
    spans = split_token(token.form, start, [word[1] for word in token.words])
    return [(block.starts[first], block.ends[end - 1]) for first, end in spans]


def _as_written(token: Token, spans: Sequence[Span], text: str) -> Token:
    def written(start: int, end: int) -> str:
        return one_line(text[start:end])

    form = written(spans[0][0], spans[-1][1])
    if len(set(spans)) < len(spans):
        return Token(form, token.words)
    pairs = zip(token.words, spans, strict=True)
    return Token(form, [[word[0], written(*span), *word[2:]] for word, span in pairs])


def _rows(token: Token, misc: str) -> list[str]:
    rows = [list(word) for word in token.words]
    if len(rows) > 1:
        rows.insert(0, [f"{rows[0][0]}-{rows[-1][0]}", token.form, *"_" * 8])
    rows[0][9] = misc
    # A text's two documents have nearly the same rows, and so can share them.
    return [intern("\t".join(row) + "\n") for row in rows]
