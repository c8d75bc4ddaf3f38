"""Giving a document's words the tags and trees of another file, or of a parser."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, zip_longest

from scorer import Document, InputError, Sentence
from scorer.pairing import check_words
from scorer.problems import Log

from .parser import Columns

# A sentence of more words than the first number is cut into parts of the second.
_LONGEST_SENTENCE, _PART_LENGTH = 500, 150


def check_trees(document: Document, trees: Document, log: Log) -> None:
    """Check that `trees` has trees, and the same words and sentences as the document."""
    if trees.forms and not trees.has_tree:
        raise InputError("--trees needs CoNLL-U with HEAD and DEPREL filled in.", trees.place)
    check_words(document, trees, log)
    tree_sentences = trees.sentences if document.sentences else ()
    for sentence, other in zip_longest(document.sentences, tree_sentences):
        if sentence.end != other.end:
            where, length = document.place_of(sentence.start), sentence.end - sentence.start
            raise InputError(
                f"this sentence has {other.end - other.start} words, but {length} in "
                f"{where.path}, line {where.line}. Parse with the sentence breaks kept.",
                trees.place_of(other.start),
            )


def with_trees(document: Document, trees: Document) -> Document:
    """Return the document with the LEMMA, UPOS, XPOS, FEATS, HEAD and DEPREL of `trees`."""
    rows = [
        "\t".join([cells[0], form, *cells[2:8], "_", misc])
        for cells, form, misc in zip(
            (row.split("\t") for row in trees.rows), document.forms, _misc(document), strict=True
        )
    ]
    return replace(
        document,
        rows=rows,
        sentences=document.sentences or trees.sentences,
        # A fault in a tree is then reported in the file that holds it.
        place=trees.place,
        word_lines=trees.word_lines,
    )


def _misc(document: Document) -> Sequence[str]:
    return [row.rpartition("\t")[2] for row in document.rows] or "_" * len(document.forms)


def split_long_sentences(document: Document) -> Document:
    """Cut very long sentences into parts, since rules over a tree take more than linear time.

    A word whose parent is in another part becomes a root.
    """
    if all(end - start <= _LONGEST_SENTENCE for start, end, *_ in document.sentences):
        return document
    rows, sentences = list(document.rows), []
    for sentence in document.sentences:
        if sentence.end - sentence.start <= _LONGEST_SENTENCE:
            sentences.append(sentence)
            continue
        for start, end in pairwise(
            [*range(sentence.start, sentence.end, _PART_LENGTH), sentence.end]
        ):
            opens = sentence.opens_paragraph and start == sentence.start
            sentences.append(sentence._replace(start=start, end=end, opens_paragraph=opens))
            for at in range(start, end):
                _, *tags, _, relation, deps, misc = rows[at].split("\t")
                parent = document.tree.parents[at]
                arc = (parent - start + 1, relation) if start <= parent < end else (0, "root")
                rows[at] = "\t".join(map(str, (at - start + 1, *tags, *arc, deps, misc)))
    return replace(document, rows=tuple(rows), sentences=tuple(sentences))


def with_parse(document: Document, sentences: Sequence[Sequence[Columns]]) -> Document:
    """Return the document with a parser's tags and trees."""
    ends = accumulate(map(len, sentences), initial=0)
    rows = ["\t".join(columns) for sentence in sentences for columns in sentence]
    spans = [Sentence(*span) for span in pairwise(ends)]
    return with_trees(document, replace(document, rows=rows, sentences=spans))
