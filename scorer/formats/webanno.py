"""Reading and writing WebAnno TSV 3, the format of INCEpTION and of GUM's `tsv` folder."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from ..document import Document, Sentence, sentences_of
from ..files import atomic_write
from ..problems import Place
from ..spacing import RunningText, found_in, utf16_length
from . import offsets, webanno_syntax
from .brackets import Brackets
from .clusters import annotations_by_entity, word_span
from .document_files import files_written
from .format import JOINED_WORDS, Format, Holds, InputFile, joined_words, spaces_in_words
from .lines import FilePath
from .names import WEBANNO
from .webanno_layers import Marked, find_coreference
from .webanno_syntax import (
    NO_ANNOTATION,
    NO_VALUE,
    TEXT,
    Block,
    Row,
    escape_text,
    escape_value,
)

_EXTENSION = ".tsv"
# The layer that INCEpTION calls Coreference, which every new project has.
_HEADER = (
    "#FORMAT=WebAnno TSV 3.3\n"
    "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink"
    "|referenceType|referenceRelation\n\n\n"
)


def _read(file: InputFile) -> list[Document]:
    place, log = Place(file.name), file.log
    layers, blocks = webanno_syntax.parse(file.lines, place, log)
    rows = [row for block in blocks for row in block.rows]
    found = find_coreference(layers, rows, file.options.field, place, log)
    forms, word_lines, sentences, covered = _words(blocks, found.mentions)
    brackets, wordless = Brackets(log, place), 0
    for entity, type, marked in found.mentions:
        if words := [word for row in marked for word in covered[row.line]]:
            brackets.add(entity, min(words), max(words), marked[0].line, (None, type, ""))
        else:
            wordless += 1
    if wordless:
        cause = f"mentions that cover no text are left out ({wordless:,})."
        log.warn(place, cause, kind="files with empty mentions")
    return [
        Document(
            None,
            forms,
            sentences,
            brackets.annotations(range(len(forms))),
            format=WEBANNO,
            place=place,
            word_lines=word_lines,
            written=found_in(_running_text(blocks), forms),
            entity_links=found.links,
            unread={"other layers": len(layers) - len(found.layers)},
        )
    ]


def _words(
    blocks: Sequence[Block], mentions: Sequence[Marked]
) -> tuple[list[str], list[int], list[Sentence], dict[int, list[int]]]:
    """Cut the tokens into words, wherever a mention starts or ends inside one.

    Return the words, their lines, the sentences, and the words of the row on each line.
    """
    edges = {e for m in mentions for row in m.rows if row.is_part for e in (row.start, row.end)}
    forms, lines, sentences, covered = list[str](), list[int](), [], {}
    # Where each word of the latest token starts.
    starts: dict[int, int] = {}
    for block in blocks:
        first = len(forms)
        for row in block.rows:
            if not row.is_part:
                pieces = _pieces(row, edges)
                starts = dict(enumerate(pieces, len(forms)))
                forms += pieces.values()
                lines += [row.line] * len(pieces)
            covered[row.line] = [
                word for word, at in starts.items() if not row.is_part or row.start <= at < row.end
            ]
        if len(forms) > first:
            sentences.append(Sentence(first, len(forms), block.id))
    return forms, lines, sentences, covered


def _pieces(token: Row, edges: set[int]) -> dict[int, str]:
    """Return the parts of a token between the edges, by their offsets."""
    if not edges:
        return {token.start: token.text}
    at = list(accumulate(map(utf16_length, token.text), initial=token.start))
    cuts = [0, *(cut for cut in range(1, len(token.text)) if at[cut] in edges), len(token.text)]
    return {at[start]: token.text[start:end] for start, end in pairwise(cuts)}


def _running_text(blocks: Sequence[Block]) -> str:
    """Join the sentences. The file gives only the length of what stood between them."""
    pieces = [block.text for block in blocks[:1]]
    for before, block in pairwise(blocks):
        gap = block.rows[0].start - max(row.end for row in before.rows)
        pieces += ["\n\n" if gap > 1 else " " * gap, block.text]
    return "".join(pieces)


def _is_spelt(document: Document) -> bool:
    """Tell whether the running text spells each word, as it does not in Spanish "del"."""
    pairs = zip(document.forms, document.offsets, strict=True)
    return all(form and document.text[start:end].strip() == form for form, (start, end) in pairs)


def _chain_cells(document: Document) -> dict[int, list[tuple[str, str]]]:
    """Return, for each word, the type and the link of each mention that covers it."""
    cells: dict[int, list[tuple[str, str]]] = {}
    for chain, entity in enumerate(annotations_by_entity(document), 1):
        for link, mention in enumerate(sorted(entity, key=lambda a: a.nodes), 1):
            type = escape_value(mention.type) if mention.type else NO_VALUE
            for word in range(*word_span(document, mention.nodes, "WebAnno TSV")):
                cell = f"{type}[{chain}]", f"{NO_VALUE}->{chain}-{link}"
                cells.setdefault(word, []).append(cell)
    return cells


def _blocks(document: Document) -> Iterator[str]:
    running = RunningText(document.text, document.offsets)
    text, spans = running if _is_spelt(document) else offsets.tokenised(document)
    utf16 = list(accumulate(map(utf16_length, text), initial=0))
    cells = _chain_cells(document)
    for number, sentence in enumerate(sentences_of(document) if document.forms else (), 1):
        whole = text[spans[sentence.start][0] : spans[sentence.end - 1][1]]
        lines = [TEXT + escape_text(line) for line in whole.split("\n")]
        for token, word in enumerate(range(sentence.start, sentence.end), 1):
            start, end = spans[word]
            types, links = zip(*cells.get(word, [(NO_ANNOTATION, NO_ANNOTATION)]), strict=True)
            row = f"{number}-{token}\t{utf16[start]}-{utf16[end]}\t{escape_value(text[start:end])}"
            lines.append(f"{row}\t{'|'.join(types)}\t{'|'.join(links)}\t")
        yield "".join(f"{line}\n" for line in lines)


def _write_one(document: Document, path: FilePath) -> None:
    # INCEpTION refuses a blank line after the last sentence.
    with atomic_write(path) as stream:
        stream.write((_HEADER + "\n".join(_blocks(document))).encode())


def _write(documents: Iterable[Document], path: FilePath) -> None:
    with files_written(documents, path, _EXTENSION, _write_one):
        pass


def _alterations(document: Document) -> dict[str, int]:
    if _is_spelt(document):
        return {}
    return spaces_in_words(document) | {JOINED_WORDS: joined_words(document)}


_HOLDS = Holds.DOCUMENT_IDS | Holds.SENTENCES | Holds.TYPES | Holds.CROSSING | Holds.SPACING
FORMATS = [
    Format(
        WEBANNO,
        _read,
        extensions=(_EXTENSION,),
        recognises=webanno_syntax.HEADER.match,
        write=_write,
        holds=_HOLDS,
        alters=_alterations,
        header=webanno_syntax.HEADER,
        one_per_file=True,
        splits_text=True,
        writes_folder=True,
    )
]
