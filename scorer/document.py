"""The one document model behind every format and every resolver."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import groupby
from math import ceil, floor
from operator import index
from typing import Any, NamedTuple, TypeAlias

from .problems import InputError, Place
from .repair.record import Repair
from .spacing import RunningText, Span, split_token
from .words import ROOT, Tree, Word, parse_tree, parse_words, plain_words

# A word is its position in the document, an int from 0. An empty node is a fraction between two
# words, so that nodes sort in text order and two files may differ in their empty nodes.
Node: TypeAlias = float
Dependency: TypeAlias = tuple[Node, str]
# The empty node N.k lies k steps after word N. A sentence's 0.k starts half a word later.
_STEPS_PER_WORD = 2**20
MAX_DECIMAL = _STEPS_PER_WORD // 2 - 1
DEFAULT_FIELDS = "eid-etype-head-other"
# The kinds of `EntityLink`, named as in CorefUD.
BRIDGE, SPLIT_ANTECEDENT = "Bridge", "SplitAnte"


def empty_node(word_before: int, decimal: int, opens_sentence: bool = False) -> Node:
    """Return the position of an empty node.

    `opens_sentence` keeps a sentence's 0.1 apart from the N.1 that ends the sentence before.
    """
    return word_before + 0.5 * opens_sentence + decimal / _STEPS_PER_WORD


def decimal_of(node: Node) -> int:
    """Return the k of the empty node whose CoNLL-U ID is N.k."""
    return round(node % 0.5 * _STEPS_PER_WORD)


def is_empty(node: Node) -> bool:
    return node % 1 != 0


class Mention(NamedTuple):
    """A mention: its words and empty nodes, one of which is the head.

    Attributes:
        nodes: Positions in the document, from 0, in text order. An empty node's is a fraction.
        head: The one of `nodes` that is the head.
    """

    nodes: tuple[Node, ...]
    head: Node

    @classmethod
    def span(cls, start: int, end: int, head: int) -> "Mention":
        """Return the mention of a range of words.

        Args:
            start: The position of its first word in the document, from 0.
            end: The position after its last word.
            head: The position of its head in the document.
        """
        return cls(tuple(range(start, end)), head)

    @property
    def start(self) -> int:
        """The position of the first word."""
        return ceil(self.nodes[0])

    @property
    def end(self) -> int:
        """The position after the last word."""
        return floor(self.nodes[-1]) + 1


Entity: TypeAlias = tuple[Mention, ...]


def reading_order(mention: Mention) -> tuple[Node, Node, tuple[Node, ...]]:
    """Sort key: by first node, the outer mention before the inner."""
    return mention.nodes[0], -mention.nodes[-1], mention.nodes


def runs_of(places: Iterable[int]) -> list[range]:
    """Group ascending integers into ranges of consecutive ones."""
    groups = (list(run) for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0]))
    return [range(run[0][1], run[-1][1] + 1) for run in groups]


def checked_span(span: Any, size: int, unit: str) -> Span:
    """Return a user's span as two ints, if it lies within `size`. NumPy's integers are accepted."""
    try:
        start, end = map(index, span)
    except (TypeError, ValueError):
        raise InputError(f"the span {span!r} must be a pair of whole numbers.") from None
    if not 0 <= start < end <= size:
        cause = f"is empty or outside the {size:,} {unit}. The end is excluded."
        raise InputError(f"the span {(start, end)} {cause}")
    return start, end


class Annotation(NamedTuple):
    """A mention as a file states it, which may leave the head open."""

    entity: str
    nodes: tuple[Node, ...]
    head: Node | None
    line: int
    # The entity's type as this mention gives it, such as "person".
    type: str | None = None
    # The fields of its opening bracket in CoNLL-U, such as "e1-person-2-new".
    bracket: str = ""
    # The words that a partial match must hold, if the file gives these in place of a head.
    minimal: tuple[Node, ...] = ()


class EntityLink(NamedTuple):
    """A bridge or a part of a split antecedent, between two entities named by their ids."""

    kind: str
    antecedent: str
    anaphor: str
    # Of a bridge, such as "subset".
    relation: str = ""
    # The line of the anaphor's mention that carries the link.
    line: int = 0
    # The nodes of the two mentions, if the file names them. Otherwise `scorer.links` finds them.
    antecedent_nodes: tuple[Node, ...] = ()
    anaphor_nodes: tuple[Node, ...] = ()


class Sentence(NamedTuple):
    """A sentence of a document.

    Attributes:
        start: The position of its first word in the document, from 0.
        end: The position after its last word.
        id: Its `sent_id`.
        speaker: Who says it, from CoNLL-U's `# speaker` or a label in plain text.
        addressee: To whom it is said.
        opens_paragraph: Whether a new paragraph starts with it.
    """

    start: int
    end: int
    id: str | None = None
    speaker: str | None = None
    addressee: str | None = None
    opens_paragraph: bool = False


class MultiwordToken(NamedTuple):
    start: int
    end: int
    form: str
    space_after: bool


class Chunk(NamedTuple):
    """One document's CoNLL-U lines: cheap to cut out and to send to another process."""

    lines: Sequence[str]
    place: Place
    # The `global.Entity` in force where the chunk starts.
    fields: str = DEFAULT_FIELDS


class ColumnLines(NamedTuple):
    """One document's CoNLL-2012 lines."""

    # What follows `#begin document`.
    header: str
    words: Sequence[str]


@dataclass(frozen=True)
class Document:
    """Words and sentences, with whatever trees and coreference the file gave them.

    Get one from `read` or `Document.from_words`.

    Attributes:
        id: The document's id, if it has one.
        forms: The words.
        sentences: The sentences. Empty if the file does not mark them.
        annotations: The mentions as the file states them, each with its entity's id and type.
        rows: Each word's CoNLL-U line, if it has one. `words` gives them parsed.
        empty_nodes: Each empty node's dependencies. None if the format has no empty nodes.
        multiword_tokens: The tokens that stand for several words, such as "don't".
        genre: The value of `# meta::genre`.
        format: The name of the format that it was read from.
        place: Its file and line, for messages.
        word_lines: Each word's line number in the file.
        chunk: The CoNLL-U lines that it was read from. A writer keeps their other columns.
        written: The running text and each word's offsets, if the file gives them.
        repairs: What was changed in a system's answer to give these annotations.
        entity_links: The bridges and split antecedents.
        entity_fields: The `global.Entity` that names the fields of each annotation's bracket.
        has_entity_header: Whether that line stands in this document, and not only before it.
        word_speakers: Each word's speaker in CoNLL-2012 or JSON. Resolvers do not see these.
        columns: The CoNLL-2012 lines that it was read from. A writer keeps their other columns.
        unread: Counts, by kind, of what the file has and no other attribute holds, such as notes.
        non_referring: Expressions that refer to nothing, such as the "it" of "it rains".
        deixis: The mentions of discourse deixis, whose entities join a pronoun to a passage.
        deixis_links: The split antecedents among those entities.
        topics: The first word and the name of each run of words that has one topic.
        cast_and_quotations: Those two keys of a JSON lines record as they were read, and under
            `ids` the id of each of the record's entities.
    """

    id: str | None
    forms: Sequence[str]
    sentences: Sequence[Sentence] = ()
    annotations: Sequence[Annotation] = ()
    rows: Sequence[str] = ()
    empty_nodes: Mapping[Node, frozenset[Dependency]] | None = None
    multiword_tokens: Sequence[MultiwordToken] = ()
    genre: str | None = None
    format: str = "conllu"
    place: Place = field(default=Place("<document>"), compare=False)
    word_lines: Sequence[int] = field(default=(), compare=False)
    chunk: Chunk | None = field(default=None, compare=False)
    written: RunningText | None = field(default=None, compare=False)
    repairs: Sequence[Repair] = field(default=(), compare=False)
    entity_links: Sequence[EntityLink] = ()
    entity_fields: str = field(default=DEFAULT_FIELDS, compare=False)
    word_speakers: Sequence[str | None] = ()
    columns: ColumnLines | None = field(default=None, compare=False)
    unread: Mapping[str, int] = field(default_factory=dict, compare=False)
    non_referring: Sequence[Annotation] = ()
    deixis: Sequence[Annotation] = ()
    deixis_links: Sequence[EntityLink] = ()
    topics: Sequence[tuple[int, str]] = ()
    cast_and_quotations: Mapping[str, Any] = field(default_factory=dict, compare=False)
    has_entity_header: bool = field(default=False, compare=False)

    @classmethod
    def from_words(
        cls,
        sentences: Iterable[Iterable[str]],
        entities: Iterable[Iterable[Span]] = (),
        id: str | None = None,
    ) -> "Document":
        """Make a document from tokenised text.

        Args:
            sentences: A list of words for each sentence.
            entities: For each entity, its mentions as `(start, end)`. Positions count words over
                the whole document from 0, and the end is excluded.
            id: The document's id.
        """
        forms: list[str] = []
        nonempty = []
        for sentence in sentences:
            words = list(sentence)
            if isinstance(sentence, str) or not all(isinstance(word, str) for word in words):
                raise InputError("give each sentence as a list of words, as in [['It', 'rains']].")
            nonempty += [Sentence(len(forms), len(forms) + len(words))] if words else []
            forms += words
        annotations: dict[Span, Annotation] = {}
        for number, entity in enumerate(entities, 1):
            for span in (checked_span(given, len(forms), "words") for given in entity):
                if span in annotations:
                    raise InputError(f"the span {span} is given twice. Remove one of them.")
                annotations[span] = Annotation(f"e{number}", tuple(range(*span)), None, 1)
        place = Place("<document>", None, id)
        return cls(id, forms, nonempty, list(annotations.values()), format="words", place=place)

    def __getstate__(self) -> dict[str, object]:
        # Without the cached properties, which are large and quick to make again.
        return {declared.name: getattr(self, declared.name) for declared in fields(self)}

    def __repr__(self) -> str:
        return f"<Document {self.id!r}: {len(self.forms)} words>"

    @cached_property
    def tree(self) -> Tree:
        """The basic dependencies, with any cycle cut."""
        return parse_tree(self.rows, [sentence[:2] for sentence in self.sentences], self.place_of)

    @cached_property
    def has_tree(self) -> bool:
        """Whether the words have dependency trees.

        They have none if every HEAD is `_` or an unlabelled 0, or is the word before.
        """
        has_arcs = is_chain = False
        is_plain = True
        for row in self.rows:
            number, *_, head, relation, _ = row.split("\t", 8)
            has_arcs = has_arcs or head not in ("_", "0") or relation == "root"
            follows = len(number) < 10 and number.isdecimal() and head == str(int(number) - 1)
            is_plain = is_plain and follows and relation in ("_", "dep", "root")
            is_chain = is_plain and (is_chain or head != "0")
            if has_arcs and not is_plain:
                return True
        return has_arcs and not is_chain

    @cached_property
    def words(self) -> Sequence[Word]:
        """The words with their tags and heads. Without CoNLL-U lines, each is an untagged root."""
        if not self.rows:
            return plain_words(self.forms, self._sentence_spans)
        return parse_words(self.rows, self._sentence_spans, self.tree)

    @property
    def _sentence_spans(self) -> list[tuple[int, int]]:
        return [sentence[:2] for sentence in sentences_of(self)]

    @cached_property
    def entities(self) -> Sequence[Entity]:
        """Each entity's mentions. An undeclared head comes from the tree, or is the first word."""
        entities: dict[str, list[Mention]] = {}
        for entity, nodes, head, *_ in self.annotations:
            if head is None and self.has_tree:
                head = derived_head(nodes, self)
            elif head is None:
                head = next((node for node in nodes if not is_empty(node)), nodes[0])
            entities.setdefault(entity, []).append(Mention(nodes, head))
        return list(map(tuple, entities.values()))

    @property
    def entity_ids(self) -> list[str]:
        """The id that the file gives each of `entities`."""
        return list(dict.fromkeys(annotation.entity for annotation in self.annotations))

    @property
    def entity_types(self) -> dict[str, str]:
        """The type of each entity that has one, by id. Its first typed mention decides."""
        return {a.entity: a.type for a in reversed(self.annotations) if a.type}

    def with_annotations(self, annotations: Sequence[Annotation] = ()) -> "Document":
        """Return the same words with other coreference, and none of this document's links.

        Args:
            annotations: The new mentions, which carry their own entity ids and types.
        """
        bare = replace(self, entity_links=(), non_referring=(), deixis=(), deixis_links=())
        return replace(
            bare, annotations=annotations, entity_fields=DEFAULT_FIELDS, cast_and_quotations={}
        )

    def speaker_of(self, word: int) -> str | None:
        """Return a word's speaker, if the file names one.

        Args:
            word: The word's position in the document.
        """
        if self.word_speakers:
            return self.word_speakers[word]
        return self.sentences[self.sentence_of(word)].speaker if self.sentences else None

    @cached_property
    def _running_text(self) -> RunningText:
        return self.written or _join_words(self)

    @property
    def text(self) -> str:
        """The text as people wrote it, with multiword tokens whole."""
        return self._running_text.text

    @property
    def offsets(self) -> Sequence[Span]:
        """Each word's range of characters in `text`."""
        return self._running_text.offsets

    @cached_property
    def children(self) -> Sequence[Sequence[Word]]:
        """Each word's dependents in text order, by its position."""
        children: list[list[Word]] = [[] for _ in self.words]
        for word in self.words:
            if word.parent != ROOT:
                children[word.parent].append(word)
        return children

    @cached_property
    def _sentence_ends(self) -> list[int]:
        return [sentence.end for sentence in self.sentences[:-1]]

    def sentence_of(self, node: Node) -> int:
        """Return the number of a node's sentence, from 0.

        Args:
            node: The position of a word or an empty node.
        """
        return bisect_right(self._sentence_ends, node + 0.5)

    def head_of(self, mention: Mention) -> Word:
        """Return a mention's head word or, for an empty node, the word before it.

        Args:
            mention: A mention in this document.
        """
        return self.words[int(mention.head)]

    def words_of(self, mention: Mention) -> list[Word]:
        """Return a mention's words, without its empty nodes.

        Args:
            mention: A mention in this document.
        """
        return [self.words[int(node)] for node in mention.nodes if not is_empty(node)]

    def text_of(self, mention: Mention) -> str:
        """Return a mention's words joined by spaces, with ∅ for an empty node.

        Args:
            mention: A mention in this document.
        """
        return " ".join("∅" if is_empty(node) else self.forms[int(node)] for node in mention.nodes)

    def place_of(self, word: int) -> Place:
        """Return the file and line of a word, for a message.

        Args:
            word: The word's position in the document.
        """
        if not self.word_lines:
            return self.place
        return self.place.at(self.word_lines[min(word, len(self.word_lines) - 1)])


def all_nodes(document: Document) -> list[Node]:
    """Return the document's words and empty nodes in text order."""
    return sorted([*range(len(document.forms)), *(document.empty_nodes or ())])


def derived_head(nodes: Sequence[Node], document: Document) -> Node:
    """Return a mention's head: a word whose parent lies outside the mention.

    Among several, prefer the nearest to the root, then any but punctuation, then the first.
    """
    if len(nodes) == 1:
        return nodes[0]
    parents, depths, _ = document.tree
    inside = set(nodes)
    tops = [node for node in nodes if isinstance(node, int) and parents[node] not in inside]
    if len(tops) < 2:
        return tops[0] if tops else nodes[0]
    return min(tops, key=lambda top: (depths[top], document.rows[top].split("\t")[3] == "PUNCT"))


def sentences_of(document: Document) -> Sequence[Sentence]:
    """Return the sentences. A document without sentence breaks is one sentence."""
    return document.sentences or [Sentence(0, len(document.forms))]


def _join_words(document: Document) -> RunningText:
    """Build the running text from the tokens and their spacing."""
    tokens = {token.start: token for token in document.multiword_tokens}
    paragraphs = {sentence.start for sentence in document.sentences if sentence.opens_paragraph}
    pieces: list[str] = []
    spans: list[Span] = []
    length = 0
    space = ""
    while (at := len(spans)) < len(document.forms):
        if at and at in paragraphs:
            space = "\n\n"
        if token := tokens.get(at):
            end, form, space_after = token.end, token.form, token.space_after
        else:
            end, form = at + 1, document.forms[at]
            space_after = not document.rows or document.words[at].space_after
        spans += split_token(form, length + len(space), document.forms[at:end])
        pieces += [space, form]
        length += len(space) + len(form)
        space = " " * space_after
    return RunningText("".join(pieces), spans)
