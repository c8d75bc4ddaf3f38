"""The record that describes a file format. `table` lists the records."""

import re
from collections.abc import Callable, Iterable, Mapping
from enum import Flag, auto
from itertools import count, pairwise
from typing import NamedTuple, TypeAlias

from ..document import Document
from ..files import atomic_write
from ..problems import Log
from .lines import FilePath

Writer: TypeAlias = Callable[[Iterable[Document], FilePath], None]


class Holds(Flag):
    """What a format can hold besides words and entities whose mentions are nested spans."""

    NOTHING = 0
    DOCUMENT_IDS = auto()
    SENTENCES = auto()
    TREES = auto()
    SPEAKERS = auto()
    HEADS = auto()
    TYPES = auto()
    # Bridges and split antecedents.
    ENTITY_LINKS = auto()
    # Discontinuous mentions.
    GAPS = auto()
    # Two mentions of one entity that overlap without nesting.
    CROSSING = auto()
    # Zero mentions, each written after its parent word.
    ZEROS = auto()
    # Empty nodes in their own places, with their dependencies.
    EMPTY_NODES = auto()
    # A speaker for each word, and not only for each sentence.
    WORD_SPEAKERS = auto()
    # Which words have no space between them.
    SPACING = auto()
    # Each word's XPOS.
    TAGS = auto()
    # The rest of CoNLL-U: lemmas, features, multiword tokens, comments and MISC.
    UD_FIELDS = auto()
    # The rest of CoNLL-2012: parses, senses, named entities and arguments.
    OTHER_COLUMNS = auto()
    # Non-referring expressions, discourse deixis and minimal spans of several words.
    OTHER_ANAPHORA = auto()
    # A topic for each document, and entity ids that hold across documents.
    TOPICS = auto()


class ReadOptions(NamedTuple):
    """What the user adds to a format's name, as in `json:field=predictions,end=included`."""

    # The JSON key that holds the clusters, or the type of brat's coreference relations.
    field: str | None = None
    end_included: bool | None = None


class InputFile(NamedTuple):
    """What a reader is given."""

    # Each with its line end. They can be read only once.
    lines: Iterable[str]
    name: str
    log: Log
    # Chooses between the gold and the predictions of a file that holds both.
    is_key: bool = True
    options: ReadOptions = ReadOptions()
    # If not, a JSON record without clusters gives just its words.
    needs_clusters: bool = True


class Format(NamedTuple):
    name: str
    read: Callable[[InputFile], Iterable[Document]]
    # In lower case. Messages advise the first.
    extensions: tuple[str, ...] = ()
    # Whether a file's first line of content, or a comment before it, shows this format.
    recognises: Callable[[str], object] | None = None
    # It is given documents from which `fitting` has removed what the format cannot hold.
    write: Writer | None = None
    holds: Holds = Holds.NOTHING
    # Other formats are saved under its extensions too, so a file's content is checked.
    shares_extensions: bool = False
    # It has a word on each line, so a stricter limit on a line's length applies.
    in_columns: bool = False
    # It gives mentions by character offsets, so its words are only provisional.
    by_characters: bool = False
    # Whether a first line that nothing recognises could be a faulty line of this format.
    resembles: Callable[[str], object] = bool
    # Its tool cuts raw text into words, and may cut it otherwise than a key does.
    splits_text: bool = False
    # A file holds one document, which takes its id from the file's name in a folder.
    one_per_file: bool = False
    # The extensions of the files that go with one of its own, under the same name.
    companions: tuple[str, ...] = ()
    # How each of its files starts, if unrelated files often have its extension.
    header: re.Pattern[str] | None = None
    # Its files give entities ids, which may hold across documents. Other formats only list them.
    names_entities: bool = False
    # Its writer is given a folder, in which it names the files itself.
    writes_folder: bool = False
    # Counts, by kind, what its writer changes in a document although `holds` covers it.
    alters: Callable[[Document], Mapping[str, int]] = lambda _: {}


JOINED_WORDS = "marks of words with no space after them"


def joined_words(document: Document) -> int:
    """Count the words that the next one follows without a space."""
    return sum(end == start for (_, end), (start, _) in pairwise(document.offsets))


def spaces_in_words(document: Document) -> dict[str, int]:
    """Count the words with a space, for a format that has to write it as another character."""
    return {"spaces in words": sum(" " in form for form in document.forms)}


def text_writer(
    render: Callable[[Document, int], str], join: Callable[[Iterable[str]], Iterable[str]] = iter
) -> Writer:
    """Return a writer that puts all documents in one UTF-8 file.

    Args:
        render: Gives a document's text, from the document and its number, counted from 1.
        join: Adds whatever stands between or around the documents' texts.
    """

    def write(documents: Iterable[Document], path: FilePath) -> None:
        with atomic_write(path) as stream:
            stream.writelines(text.encode() for text in join(map(render, documents, count(1))))

    return write
