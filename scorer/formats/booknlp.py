"""BookNLP's output: NAME.entities gives mentions by their words in NAME.tokens."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ..document import Document, Sentence
from ..problems import InputError, Place, quoted
from ..spacing import found_in
from .brackets import Brackets
from .document_files import companion
from .format import Format, InputFile
from .lines import numbered_rows, read_lines
from .names import BOOKNLP

_TOKEN_NUMBERS = "paragraph_ID", "sentence_ID", "token_ID_within_document"
# In spite of their names, these count characters.
_OFFSETS = "byte_onset", "byte_offset"
_MENTION_NUMBERS = "COREF", "start_token", "end_token"
_NUMBER = re.compile(r"-?[0-9]{1,12}")


def _table(
    lines: Iterable[str], name: str, numbers: Sequence[str], texts: Sequence[str]
) -> Iterator[tuple[int, list[int], list[str]]]:
    """Yield each row's line, and its values in the named columns. No cell is ever in quotes."""
    rows = numbered_rows(lines)
    line, header = next(rows, (1, ""))
    columns = header.split()
    if missing := [column for column in (*numbers, *texts) if column not in columns]:
        remedy = "Run BookNLP with coref in its pipeline, and keep its header and tabs."
        raise InputError(f"the column {quoted(missing[0])} is missing. {remedy}", Place(name, line))
    for line, row in rows:
        cells = dict(zip(columns, row.split("\t"), strict=False))
        has_numbers = all(_NUMBER.fullmatch(cells.get(column, "")) for column in numbers)
        if not (has_numbers and all(column in cells for column in texts)):
            cause = f"this row needs the header's columns, with numbers in {', '.join(numbers)}."
            raise InputError(cause, Place(name, line))
        yield line, [int(cells[column]) for column in numbers], [cells[column] for column in texts]


def _words(path: str) -> tuple[list[str], list[Sentence], str]:
    """Return the words, the sentences and the running text."""
    forms, pieces, starts = list[str](), list[str](), dict[int, bool]()
    last_paragraph = last_sentence = last_end = None
    for line, numbers, (form,) in _table(
        read_lines(path), path, (*_TOKEN_NUMBERS, *_OFFSETS), ["word"]
    ):
        paragraph, sentence, position, start, end = numbers
        if position != len(forms):
            cause = f"this is token {position} where {len(forms)} should come."
            raise InputError(f"{cause} Look for a lost or repeated line.", Place(path, line))
        if sentence != last_sentence:
            starts[position] = paragraph != last_paragraph
        space = "\n\n" if paragraph != last_paragraph else " " * (start != last_end)
        pieces.append(space + form if forms else form)
        forms.append(form)
        last_paragraph, last_sentence, last_end = paragraph, sentence, end
    spans = pairwise([*starts, len(forms)])
    sentences = [Sentence(start, end, opens_paragraph=starts[start]) for start, end in spans]
    return forms, sentences, "".join(pieces)


def _read(file: InputFile) -> list[Document]:
    place = Place(file.name)
    mentions = list(_table(file.lines, file.name, _MENTION_NUMBERS, ["cat", "text"]))
    tokens_path = companion(file.name, ".tokens", "list of words")
    forms, sentences, text = _words(str(tokens_path))
    brackets = Brackets(file.log, place)
    for line, (entity, first, last), (type, quote) in mentions:
        words = forms[first : last + 1] if 0 <= first <= last < len(forms) else []
        # If its tagger marks the end of the input too, BookNLP gives only the mention's first word.
        if words and ("".join(words) == "".join(quote.split()) or quote.endswith("[SEP]")):
            # A negative number marks a mention that is in no entity.
            name = str(entity) if entity >= 0 else f"line {line}"
            brackets.add(name, first, last, line, (None, type or None, ""))
        else:
            cause = f"{tokens_path.name} has {quoted(' '.join(words))} here, not {quoted(quote)}."
            file.log.error(place.at(line), f"{cause} Are both files from one run?")
    return [
        Document(
            None,
            forms,
            sentences,
            brackets.annotations(range(len(forms))),
            format=BOOKNLP,
            place=place,
            written=found_in(text, forms),
            unread={"sentences' tags and trees from BookNLP": len(sentences)},
        )
    ]


FORMATS = [
    Format(
        BOOKNLP,
        _read,
        extensions=(".entities",),
        recognises=re.compile(r"COREF\tstart_token\t").match,
        one_per_file=True,
        companions=(".tokens", ".quotes", ".supersense", ".book", ".book.html", ".txt"),
        splits_text=True,
    )
]
