"""The CoNLL-2012 writer."""

from ..document import Document, Sentence, is_empty
from ..problems import InputError
from .conllu_writer import Stretch, bracket_marks


def word_span(document: Document, nodes: tuple[float, ...], format: str) -> tuple[int, int]:
    """The start and exclusive end of a mention, for formats that have only spans of words."""
    words = [int(node) for node in nodes if not is_empty(node)]
    if not words or words[-1] - words[0] + 1 != len(words):
        raise InputError(
            f"{format} cannot express a zero or a mention with a gap. Write CoNLL-U instead.",
            document.place_of(max(0, int(nodes[0]))),
        )
    return words[0], words[-1] + 1


def write(document: Document, name: str) -> str:
    """Twelve columns, of which only the word, its tag, its speaker and coreference are filled."""
    numbers: dict[str, str] = {}
    stretches = []
    for annotation in document.annotations:
        number = numbers.setdefault(annotation.entity, str(len(numbers)))
        start, end = word_span(document, annotation.nodes, "CoNLL-2012")
        stretches.append(Stretch(start, end - 1, annotation.entity, number, number))
    marks = bracket_marks(stretches, document.place)
    lines = [f"#begin document ({name}); part 000"]
    for sentence in document.sentences or [Sentence(0, len(document.forms))]:
        for at in range(sentence.start, sentence.end):
            tag = document.words[at].xpos if document.rows else "-"
            cells = [name, "0", str(at - sentence.start), document.forms[at], tag, *"*---"]
            cells += [sentence.speaker or "-", "*", "|".join(marks.get(at, "-"))]
            lines.append("\t".join("_".join(cell.split()) or "_" for cell in cells))
        lines.append("")
    return "\n".join([*lines, "#end document", ""])
