"""The CoNLL-U reader, with CorefUD's `Entity` brackets."""

import re
from array import array
from collections.abc import Iterable, Iterator
from functools import partial

from .. import limits
from ..document import (
    DEFAULT_FIELDS,
    MAX_DECIMAL,
    Chunk,
    Dependency,
    Document,
    EntityLink,
    MultiwordToken,
    Node,
    Sentence,
    empty_node,
)
from ..problems import Log, Place, quoted
from ..words import ROOT, has_space_after
from . import stanza_chains
from .brackets import Brackets
from .entity_attribute import ENTITY_VALUE, NUMBERS, EntityAttribute
from .lines import BYTE_ORDER_MARK

_COMMENT = re.compile(
    r"\ufeff?\s*#\s*(newdoc(?:_id)?\b|newpar\b|[^=\s]*)(?:\s+id\b)?\s*=?(.*)", re.DOTALL
)
_EMPTY_NODE_ID = re.compile(r"([0-9]{1,9})\.([0-9]{1,9})")
_RANGE_ID = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_SENTENCE_COMMENTS = frozenset({"sent_id", "speaker", "addressee", "newpar"})
# Most comments, such as `# text`, mean nothing to the parser. This pattern skips them quickly.
_IGNORED_COMMENT = re.compile(
    rf"# (?!{'|'.join(_SENTENCE_COMMENTS)}|global\.Entity|meta::genre|meta::topic|topic)\w"
)
_LINK_ATTRIBUTE = re.compile(r"(?:^|\|) *(Bridge|SplitAnte)=([^|]*)")
_LINK = re.compile(r"([^<,]+)<([^:,]+):?([^,]*)")


def comment_of(line: str) -> tuple[str, str] | None:
    """Return the name and value of a comment line, or None for any other line."""
    found = _COMMENT.match(line)
    return (found[1].replace("newdoc_id", "newdoc"), found[2].strip()) if found else None


def is_blank(line: str) -> bool:
    return not line.removeprefix(BYTE_ORDER_MARK).strip()


def split(lines: Iterable[str], path: str) -> Iterator[Chunk]:
    """Cut a file's lines into documents, before each block of comments that holds a `# newdoc`.

    In a file without any, a `# doc_id` starts a document unless it repeats the last one.
    """
    pending: list[str] = []
    first_line = 1
    fields = DEFAULT_FIELDS
    headers: list[tuple[int, str]] = []
    last_newdoc = -1
    opener: tuple[str, str] | None = None
    max_lines = limits.DOCUMENT_LINES
    for line in lines:
        may_matter = "#" in line and ("doc" in line or "global.Entity" in line)
        if may_matter and (comment := comment_of(line)):
            if comment[0] == "global.Entity":
                headers.append((len(pending), comment[1]))
            elif comment[0] == "newdoc" or (
                comment[0] == "doc_id" and _starts_document(comment, opener)
            ):
                is_opened = opener and opener[0] == "doc_id" and not has_nodes(pending)
                opener = comment
                if cut := 0 if is_opened else _start_of_comments(pending, last_newdoc):
                    yield Chunk(pending[:cut], Place(path, first_line), fields)
                    fields = next((value for at, value in reversed(headers) if at < cut), fields)
                    headers = [(at - cut, value) for at, value in headers if at >= cut]
                    first_line += cut
                    del pending[:cut]
                last_newdoc = len(pending)
        pending.append(line)
        if len(pending) > max_lines:
            raise limits.exceeded(
                "the document's number of lines", max_lines, Place(path, first_line)
            )
    if last_newdoc >= 0 or has_nodes(pending):
        yield Chunk(pending, Place(path, first_line), fields)


def _starts_document(doc_id: tuple[str, str], opener: tuple[str, str] | None) -> bool:
    return opener is None or (opener[0] == "doc_id" and opener != doc_id)


def _start_of_comments(pending: list[str], last_newdoc: int) -> int:
    """Return the index at which the new document starts, or 0 if only a preamble came before."""
    if last_newdoc < 0 and not has_nodes(pending):
        return 0
    cut = len(pending)
    while cut > last_newdoc + 1 and comment_of(pending[cut - 1]):
        cut -= 1
    return cut


def has_nodes(lines: Iterable[str]) -> bool:
    return any(not is_blank(line) and not comment_of(line) for line in lines)


def parse(chunk: Chunk, log: Log, is_key: bool = True) -> Document:
    """Parse one document. If it has both `Entity` and Stanza's chains, the latter are predicted."""
    has_chains = any(stanza_chains.ATTRIBUTE in line for line in chunk.lines)
    by_stanza = has_chains and not (is_key and any("Entity=" in line for line in chunk.lines))
    return _Parser(chunk, log, by_stanza).document()


def document_id(lines: Iterable[str]) -> str | None:
    return _newdoc_value(lines) or None


def opens_document(lines: Iterable[str]) -> bool:
    return _newdoc_value(lines) is not None


def with_newdoc(chunk: Chunk, newdoc: str) -> Chunk:
    """Put a `# newdoc` line first, so that the chunk does not run into the document before it."""
    first, *rest = chunk.lines
    lines = [f"{newdoc}\n", first.removeprefix(BYTE_ORDER_MARK), *rest]
    return chunk._replace(lines=lines, place=chunk.place.at(0))


def _newdoc_value(lines: Iterable[str]) -> str | None:
    comments: dict[str, str] = {}
    for line in lines:
        if comment := comment_of(line):
            comments.setdefault(*comment)
        elif not is_blank(line):
            break
    return comments.get("newdoc") or comments.get("doc_id", comments.get("newdoc"))


class _Parser:
    def __init__(self, chunk: Chunk, log: Log, by_stanza: bool) -> None:
        self._chunk = chunk
        self._log = log
        self._place = chunk.place._replace(document=document_id(chunk.lines))
        self._brackets = Brackets(log, self._place)
        self._entity = EntityAttribute(chunk.fields, self._brackets, log, self._place)
        self._attribute = stanza_chains.ATTRIBUTE if by_stanza else "Entity="
        # A bound method here would make a reference cycle, which keeps each document in memory.
        chains = partial(stanza_chains.read_chains, self._brackets, log, self._place)
        self._read_brackets = chains if by_stanza else self._entity.read
        self._forms: list[str] = []
        self._rows: list[str] = []
        self._word_lines = array("q")
        self._sentences: list[Sentence] = []
        self._empty_nodes: dict[Node, frozenset[Dependency]] = {}
        self._multiword_tokens: list[MultiwordToken] = []
        self._links: list[EntityLink] = []
        self._comments: dict[str, str] = {}
        self._genre: str | None = None
        self._topic: str | None = None
        self._sentence_start = 0

    def document(self) -> Document:
        forms, rows, word_lines = self._forms, self._rows, self._word_lines
        empty_nodes, read_brackets = self._empty_nodes, self._read_brackets
        attribute, number_of, is_ignored = self._attribute, NUMBERS.get, _IGNORED_COMMENT.match
        next_id, first = 1, self._place.line
        # The commonest kinds of line are handled here, which saves calls.
        for number, line in enumerate(self._chunk.lines, 1 if first is None else first):
            row = line.rstrip()
            cells = row.split("\t")
            if len(cells) == 10 and number_of(cells[0]) == next_id:
                if attribute in cells[9]:
                    read_brackets(cells[9], len(forms) + len(empty_nodes), number)
                if "<" in cells[9]:
                    self._read_links(cells[9], number)
                forms.append(cells[1])
                rows.append(row)
                word_lines.append(number)
                next_id += 1
            elif not row:
                self._end_sentence()
                next_id = 1
            elif not is_ignored(line):
                self._other_line(line.removeprefix(BYTE_ORDER_MARK), number)
                next_id = len(forms) - self._sentence_start + 1
        self._end_sentence()
        nodes = sorted([*range(len(forms)), *empty_nodes]) if empty_nodes else range(len(forms))
        return Document(
            id=self._place.document,
            forms=forms,
            sentences=self._sentences,
            annotations=self._brackets.annotations(nodes),
            rows=rows,
            empty_nodes=empty_nodes,
            multiword_tokens=[token for token in self._multiword_tokens if token.end <= len(forms)],
            genre=self._genre,
            place=self._place,
            word_lines=word_lines,
            chunk=self._chunk,
            entity_links=self._links or (),
            entity_fields=self._entity.fields,
            has_entity_header=self._entity.is_declared,
            topics=[(0, self._topic)] if self._topic else (),
        )

    def _read_links(self, misc: str, number: int) -> None:
        for kind, value in _LINK_ATTRIBUTE.findall(misc):
            for antecedent, anaphor, relation in _LINK.findall(value.strip()):
                self._links.append(EntityLink(kind, antecedent, anaphor, relation, number))

    def _other_line(self, line: str, number: int) -> None:
        if not line or line.isspace():
            self._end_sentence()
        elif comment := comment_of(line):
            self._comment(*comment, number)
        else:
            self._node(line, number)

    def _comment(self, name: str, value: str, number: int) -> None:
        if name in _SENTENCE_COMMENTS:
            # In a file without blank lines, this is the first sign that a sentence is over.
            self._end_sentence()
            self._comments[name] = value
        elif name == "global.Entity":
            self._entity.declare(value, number)
        elif name == "meta::genre":
            self._genre = value or None
        elif name in ("meta::topic", "topic", "topic_id"):
            self._topic = self._topic or value

    def _end_sentence(self) -> None:
        start, end = self._sentence_start, len(self._forms)
        if end > start:
            comments = self._comments
            speaker, addressee = comments.get("speaker") or None, comments.get("addressee") or None
            id, opens_paragraph = comments.get("sent_id"), "newpar" in comments
            self._sentences.append(Sentence(start, end, id, speaker, addressee, opens_paragraph))
            self._sentence_start = end
            self._comments = {}

    def _node(self, line: str, number: int) -> None:
        cells = self._ten_cells(line, number)
        node_id = cells[0].strip()
        if node_id == "1" or node_id.startswith(("1-", "0.")):
            self._end_sentence()
        if found := _RANGE_ID.fullmatch(node_id):
            self._multiword_token(int(found[1]), int(found[2]), cells, number)
            return
        offset = len(self._forms) + len(self._empty_nodes)
        if found := _EMPTY_NODE_ID.fullmatch(node_id):
            if not self._add_empty_node(int(found[1]), int(found[2]), cells[8], number):
                return
        else:
            expected = len(self._forms) - self._sentence_start + 1
            if node_id != str(expected):
                self._out_of_order(node_id, expected, number)
            self._forms.append(cells[1])
            self._rows.append("\t".join(cells))
            self._word_lines.append(number)
        self._read_brackets(cells[9], offset, number)
        self._read_links(cells[9], number)

    def _ten_cells(self, line: str, number: int) -> list[str]:
        cells = line.rstrip().split("\t")
        if len(cells) == 9 and line.count("\t") >= 9:
            return [*cells, "_"]
        if len(cells) != 10:
            hint = (
                "Use tabs, not spaces." if len(line.split()) >= 10 > len(cells) else "Correct it."
            )
            self._error(
                number, f"a word line needs 10 tab-separated columns, not {len(cells)}. {hint}"
            )
            cells = [*line.split(), *"_" * 10][:10]
        return cells

    def _out_of_order(self, node_id: str, expected: int, number: int) -> None:
        # After one missing line every later ID is off by as much; that is one fault, not many.
        previous = self._rows[-1].partition("\t")[0] if expected > 1 else ""
        if not (previous.isdecimal() and len(previous) < 10 and node_id == str(int(previous) + 1)):
            self._error(
                number,
                f"the ID is {quoted(node_id)} where {expected} should come. "
                "Look for a lost, repeated or misplaced line.",
            )

    def _multiword_token(self, first: int, last: int, cells: list[str], number: int) -> None:
        if ENTITY_VALUE.search(cells[9]):
            self._error(number, "Entity= is on a multiword token's line. Move it to the words.")
        start = len(self._forms)
        if first == start - self._sentence_start + 1 and last > first:
            end = start + last - first + 1
            token = MultiwordToken(start, end, cells[1], has_space_after(cells[9]))
            self._multiword_tokens.append(token)

    def _add_empty_node(self, word: int, decimal: int, deps: str, number: int) -> bool:
        node = self._node_at(word, decimal)
        if (
            word != len(self._forms) - self._sentence_start
            or not 1 <= decimal <= MAX_DECIMAL
            or node <= next(reversed(self._empty_nodes), ROOT)
        ):
            self._error(
                number, f"empty node {word}.{decimal} is out of order. Renumber or move it."
            )
            return False
        self._empty_nodes[node] = frozenset(self._dependencies(deps, number))
        return True

    def _dependencies(self, deps: str, number: int) -> Iterator[Dependency]:
        for dependency in deps.split("|") if deps not in ("_", "") else ():
            parent, _, relation = dependency.partition(":")
            if found := _EMPTY_NODE_ID.fullmatch(parent if "." in parent else f"{parent}.0"):
                yield self._node_at(int(found[1]), int(found[2])), relation
            else:
                self._error(number, f"DEPS {quoted(deps)} is not parent:relation. Correct it.")

    def _node_at(self, word: int, decimal: int) -> Node:
        if not decimal:
            return self._sentence_start + word - 1 if word else ROOT
        return empty_node(self._sentence_start + word - 1, decimal, opens_sentence=word == 0)

    def _error(self, number: int, message: str) -> None:
        self._log.error(self._place.at(number), message)
