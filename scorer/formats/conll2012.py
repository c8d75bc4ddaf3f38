"""Reading and writing CoNLL-2012."""

import re
from collections.abc import Iterable, Iterator, Sequence

from .. import limits
from ..document import ColumnLines, Document, Sentence, sentences_of
from ..problems import InputError, Log, Place, quoted
from .brackets import Brackets
from .clusters import word_span
from .conll_layouts import other_layout
from .conllu_writer import BracketedSpan, bracket_marks
from .format import Format, Holds, InputFile, spaces_in_words, text_writer
from .lines import BYTE_ORDER_MARK
from .names import CONLL_2012

UNKNOWN_WORD = ""
# Of the full layout, which has at least twelve columns. They count from 0.
_WORD_COLUMN, _TAG_COLUMN, _SPEAKER_COLUMN, _FULL_WIDTH = 3, 4, 9, 12
_PLACEHOLDERS = ("-", "_", "*")
# A line with fewer columns than this has its word, if any, just before the brackets.
_MIN_WIDTH = 5
BEGIN = re.compile(r"\ufeff?\s*#\s*begin document(.*)", re.DOTALL)
_END = re.compile(r"\s*#\s*end document")
_PART = re.compile(r"\s*part\s+([0-9]{1,9})")
_BRACKET = re.compile(r"\(([^()|]+)(\)?)|([^()|]+)\)|\||([^()|]+|.)")


def part_name(document: str, part: int) -> str:
    """Return the id of a part of a document, which is the same in every format."""
    return f"{document}_{part}" if part else document


def named_speakers(labels: Iterable[object]) -> Sequence[str | None]:
    """Return each word's speaker, None for a placeholder, and nothing if no word has one."""
    speakers = [None if label in (None, "", "-", "_") else str(label) for label in labels]
    return speakers if any(speakers) else ()


def _document_id(header: str) -> str | None:
    name, separator, rest = header.rpartition(";")
    part = _PART.fullmatch(rest.strip())
    if not separator or not (part or not rest.strip()):
        name, part = header, None
    name = name.strip()
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return part_name(name, int(part[1]) if part else 0) or None


def _read(file: InputFile) -> Iterator[Document]:
    path, log = file.name, file.log
    current: _Parser | None = None
    for number, line in enumerate(file.lines, 1):
        if "#" in line and (begin := BEGIN.match(line)):
            if current:
                yield current.without_end()
            current = _Parser(Place(path, number, _document_id(begin[1])), begin[1].strip(), log)
        elif current and "#" in line and _END.match(line):
            yield current.document()
            current = None
        elif current:
            current.add(line, number)
        elif (text := line.removeprefix(BYTE_ORDER_MARK).strip()) and not text.startswith("#"):
            raise InputError(
                "this line is outside '#begin document' and '#end document'. Add them or, if the "
                "file is not CoNLL-2012, name its format.",
                Place(path, number),
            )
    if current:
        yield current.without_end()


class _Parser:
    def __init__(self, place: Place, header: str, log: Log) -> None:
        self._header = header
        self._lines: list[str] = []
        self._place = place
        self._log = log
        self._brackets = Brackets(log, place)
        self._is_narrow = False
        self._forms: list[str] = []
        self._speakers: list[str | None] = []
        self._word_lines: list[int] = []
        self._sentences: list[Sentence] = []

    def add(self, line: str, number: int) -> None:
        # In three columns, as GUM has them, a word may hold a space.
        tabbed = line.strip().split("\t")
        cells = tabbed if len(tabbed) == 3 and tabbed[0].isdecimal() else line.split()
        if not cells:
            self._end_sentence()
        elif not cells[0].startswith("#") or _is_word_line(cells):
            if cells[-1] not in ("-", "_"):
                self._read_brackets(cells[-1], number)
            self._is_narrow = len(cells) < _MIN_WIDTH
            narrow = cells[-2] if len(cells) > 1 else UNKNOWN_WORD
            self._forms.append(narrow if self._is_narrow else cells[_WORD_COLUMN])
            self._speakers.append(cells[_SPEAKER_COLUMN] if len(cells) >= _FULL_WIDTH else None)
            self._word_lines.append(number)
            self._lines.append(line)
            if len(self._forms) > limits.DOCUMENT_LINES:
                raise limits.exceeded("the number of lines", limits.DOCUMENT_LINES, self._place)

    def _read_brackets(self, column: str, number: int) -> None:
        offset = len(self._forms)
        for opening, is_closed, closing, stray in _BRACKET.findall(column):
            if is_closed:
                self._brackets.add(opening, offset, offset, number)
            elif opening:
                self._brackets.open(opening, offset, number)
            elif closing:
                self._brackets.close(closing, offset, number)
            # Some tools repeat a mention's id on each of its inner words.
            elif stray and not self._brackets.is_open(stray):
                self._log.error(
                    self._place.at(number),
                    f"the last column is {quoted(column)}. It must be brackets such as (3 or 3), "
                    "or - for none.",
                )

    def _end_sentence(self) -> None:
        start = self._sentences[-1].end if self._sentences else 0
        if len(self._forms) > start:
            self._sentences.append(Sentence(start, len(self._forms)))

    def without_end(self) -> Document:
        self._log.error(self._place, "'#end document' is missing. Is the file cut short?")
        return self.document()

    def document(self) -> Document:
        self._end_sentence()
        forms: Sequence[str] = self._forms
        sentences: Sequence[Sentence] = self._sentences
        if layout := other_layout(self._lines):
            forms, sentences = layout.forms, layout.sentences or sentences
        elif self._is_narrow:
            # The column before the last may only count the words, and sentences may be unmarked.
            forms = [UNKNOWN_WORD] * len(forms) if all(map(str.isdecimal, forms)) else forms
            sentences = sentences if len(sentences) > 1 else []
        return Document(
            id=self._place.document,
            forms=forms,
            sentences=sentences,
            annotations=self._brackets.annotations(range(len(self._forms))),
            format=CONLL_2012,
            place=self._place,
            word_lines=self._word_lines,
            word_speakers=() if layout else named_speakers(self._speakers),
            columns=None if layout or self._is_narrow else ColumnLines(self._header, self._lines),
            topics=layout.topics if layout else (),
            unread={"words' other columns": len(forms)} if layout else {},
        )


def _is_word_line(cells: list[str]) -> bool:
    """Tell a comment from a word of a document whose id starts with #."""
    return len(cells) >= _MIN_WIDTH and cells[1].isdecimal() and cells[2].isdecimal()


def _cells_as_read(document: Document) -> list[list[str]]:
    """Return each word's cells before the coreference, unless the words have been changed."""
    rows = [line.split()[:-1] for line in document.columns.words] if document.columns else []
    words = [cells[_WORD_COLUMN] for cells in rows if len(cells) > _WORD_COLUMN]
    return rows if words == list(document.forms) else []


def tags_of(document: Document) -> list[str | None]:
    """Return each word's XPOS, from CoNLL-U's lines or from CoNLL-2012's."""
    if document.rows:
        tags = (row.split("\t")[_TAG_COLUMN] for row in document.rows)
        return [None if tag == "_" else tag for tag in tags]
    cells = (
        row[_TAG_COLUMN] if len(row) > _TAG_COLUMN else "-" for row in _cells_as_read(document)
    )
    return [None if tag in _PLACEHOLDERS else tag for tag in cells] or [None] * len(document.forms)


def other_values(document: Document) -> int:
    """Count the filled cells that hold neither a word, a tag, a speaker nor coreference."""
    return sum(
        cell not in _PLACEHOLDERS and (column != _SPEAKER_COLUMN or len(cells) < _FULL_WIDTH - 1)
        for cells in _cells_as_read(document)
        for column, cell in enumerate(cells)
        if column > _TAG_COLUMN
    )


def write(document: Document, name: str) -> str:
    """Return the document's lines. If it was read from CoNLL-2012, they keep their columns.

    Otherwise there are twelve, of which the word, its tag, its speaker and coreference are filled.
    """
    numbers: dict[str, str] = {}
    spans = []
    for annotation in document.annotations:
        number = numbers.setdefault(annotation.entity, str(len(numbers)))
        start, end = word_span(document, annotation.nodes, "CoNLL-2012")
        spans.append(BracketedSpan(start, end - 1, annotation.entity, number, number))
    marks = bracket_marks(spans, document.place)
    as_read, tags = _cells_as_read(document), tags_of(document)
    no_tag = "_" if document.rows else "-"
    header = document.columns.header if document.columns else ""
    is_renamed = _document_id(header) != name
    lines = [f"#begin document {f'({name}); part 000' if is_renamed else header}"]
    for sentence in sentences_of(document):
        for at in range(sentence.start, sentence.end):
            cells = [name, "0", str(at - sentence.start), document.forms[at], tags[at] or no_tag]
            cells += [*"*---", document.speaker_of(at) or "-", "*"]
            if as_read:
                cells = [*(cells if is_renamed else as_read[at])[:2], *as_read[at][2:]]
            cells.append("|".join(marks.get(at, "-")))
            lines.append("\t".join("_".join(cell.split()) or "_" for cell in cells))
        lines.append("")
    return "\n".join([*lines, "#end document", ""])


def _spaces(document: Document) -> dict[str, int]:
    speakers = set(map(document.speaker_of, range(len(document.forms))))
    spaced = sum(" " in speaker for speaker in speakers if speaker)
    return spaces_in_words(document) | {"spaces in the names of speakers": spaced}


_SPEAKERS = Holds.SPEAKERS | Holds.WORD_SPEAKERS
FORMATS = [
    Format(
        CONLL_2012,
        _read,
        extensions=(".conll", "_conll"),
        recognises=BEGIN.match,
        write=text_writer(lambda document, number: write(document, document.id or str(number))),
        holds=Holds.DOCUMENT_IDS | Holds.SENTENCES | _SPEAKERS | Holds.TAGS | Holds.OTHER_COLUMNS,
        alters=_spaces,
        names_entities=True,
        shares_extensions=True,
        in_columns=True,
    )
]
