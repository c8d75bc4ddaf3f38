"""From plain text to CoNLL-U, keeping each word's place in the text as it was read."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from scorer.characters import Span, split_token
from scorer.formats.conllu import Chunk
from scorer.problems import Place

from .parsing import Token, parse_paragraph

_INVISIBLE = "\ufeff\u200b\u00ad\u2060"
# Parsers are trained mostly on typewriter punctuation.
_PLAIN = str.maketrans("‘’ʼ“”„", "'''\"\"\"", _INVISIBLE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")
_PIECE = re.compile(rf"(\s[\s{_INVISIBLE}]*)|.[\u0300-\u036f]*")


class Text(NamedTuple):
    content: str
    id: str
    path: str


class ParsedText(NamedTuple):
    # With the words spelt as in the text.
    chunk: Chunk
    # With the words as the parser saw them. Resolvers get these, so typography changes nothing.
    plain: Chunk
    spans: Sequence[Span]


class _Paragraph(NamedTuple):
    plain: str
    # For each of its characters, the stretch of the text that it stands for.
    origins: Sequence[Span]


def _paragraphs(text: str) -> Iterator[_Paragraph]:
    def is_blank(line: re.Match[str]) -> bool:
        return not line[0].translate(_PLAIN).strip()

    for blank, group in groupby(_LINE.finditer(text), key=is_blank):
        if not blank:
            lines = list(group)
            characters, origins = [], []
            for piece in _PIECE.finditer(text, lines[0].start(), lines[-1].end()):
                plain = (
                    " " if piece[1] else unicodedata.normalize("NFC", piece[0]).translate(_PLAIN)
                )
                characters.append(plain)
                origins += [piece.span()] * len(plain)
            yield _Paragraph("".join(characters), origins)


def parse_text(text: Text, model: str) -> ParsedText:
    header = [f"# newdoc id = {' '.join(text.id.split())}\n"]
    lines, plain_lines, spans = list(header), list(header), list[Span]()
    number = 0
    for paragraph in _paragraphs(text.content):
        at = 0
        for tokens in parse_paragraph(paragraph.plain, model):
            number += 1
            comments = ["# newpar\n"] * (at == 0) + [
                f"# sent_id = {'_'.join(text.id.split())}-{number}\n"
            ]
            first = len(spans)
            rows: list[str] = []
            plain_lines += comments
            for token in tokens:
                start = paragraph.plain.index(token.form, at)
                at = start + len(token.form)
                own = _spans_of(token, start, paragraph)
                misc = "SpaceAfter=No" if paragraph.plain[at : at + 1].strip() else "_"
                rows += _rows(_as_written(token, own, text.content), misc)
                plain_lines += _rows(token, misc)
                spans += own
            written = " ".join(text.content[spans[first][0] : spans[-1][1]].split())
            lines += [*comments, f"# text = {written}\n", *rows, "\n"]
            plain_lines.append("\n")
    place = Place(text.path)
    return ParsedText(Chunk(lines, place), Chunk(plain_lines, place), spans)


def _spans_of(token: Token, start: int, paragraph: _Paragraph) -> list[Span]:
    spans = split_token(token.form, start, [word[1] for word in token.words])
    return [(paragraph.origins[first][0], paragraph.origins[end - 1][1]) for first, end in spans]


def _as_written(token: Token, spans: Sequence[Span], text: str) -> Token:
    def written(start: int, end: int) -> str:
        return " ".join(text[start:end].split())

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
    return ["\t".join(row) + "\n" for row in rows]
