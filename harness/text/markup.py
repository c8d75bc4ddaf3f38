"""The prose of Markdown and HTML, with each character's place in the source."""

import html
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from html.parser import HTMLParser
from typing import TYPE_CHECKING, TypeAlias

from scorer.formats.lines import BYTE_ORDER_MARK
from scorer.spacing import Span

from ..corpora.extensions import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

# Text, with the span in the source of each of its characters.
Prose: TypeAlias = tuple[str, list[Span]]
# Inline code is read as this word, so that its sentence can still be parsed.
_CODE = "something"
_INLINE_CODE = frozenset({"code", "kbd", "samp", "tt", "var", "math"})
_NOT_PROSE = _INLINE_CODE | {"script", "style", "pre", "textarea", "template", "svg", "select"}
# Any other tag ends a paragraph.
_INLINE = _INLINE_CODE | {
    *("a", "abbr", "b", "bdi", "bdo", "big", "br", "cite", "data", "del", "dfn", "em", "font"),
    *("i", "img", "ins", "mark", "q", "s", "small", "span", "strike", "strong", "sub", "sup"),
    *("time", "u", "wbr"),
}
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n\w.*?\n\1[ \t]*(?=\r?\n|\Z)", re.DOTALL)
_LINE_END = re.compile(r"\r\n?|\n")


def prose_of(text: str, markup: Markup) -> list[Prose]:
    """Return each paragraph, heading, list item and table cell."""
    collector = _Collector()
    if markup == "html":
        _HtmlReader(collector, text, [(at, at + 1) for at in range(len(text))]).read()
    else:
        _read_markdown(collector, text)
    collector.end_block()
    return collector.blocks


class _Collector:
    """Gathers prose, and leaves out what lies within the tags of code."""

    def __init__(self) -> None:
        self.blocks: list[Prose] = []
        self._characters: list[str] = []
        self._origins: list[Span] = []
        self._open: list[str] = []
        self._code_start = 0

    def add(self, text: str, origin: Span) -> None:
        """Add text that as a whole stands for `origin`."""
        if not self._open:
            self._characters.append(text)
            self._origins += [origin] * len(text)

    def tag(self, name: str, is_end: bool, origin: Span) -> None:
        if name in _NOT_PROSE and not is_end:
            self._code_start = self._code_start if self._open else origin[0]
            self._open.append(name)
        elif name in self._open and is_end:
            del self._open[self._open.index(name) :]
            self.add(_CODE * (name in _INLINE_CODE), (self._code_start, origin[1]))
        if name == "br":
            self.add(" ", origin)
        elif name not in _INLINE:
            self.end_block()

    def end_block(self) -> None:
        if self._origins:
            self.blocks.append(("".join(self._characters), self._origins))
        self._characters, self._origins = [], []


class _HtmlReader(HTMLParser):
    def __init__(self, collector: _Collector, text: str, origins: list[Span]) -> None:
        super().__init__(convert_charrefs=False)
        self._collector, self._text, self._origins = collector, text, origins
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def read(self) -> None:
        self.feed(self._text)
        self.close()

    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _span_to(self, end: int) -> Span:
        return self._origins[self._position()][0], self._origins[end - 1][1]

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._collector.tag(tag, False, self._origins[self._position()])

    def handle_endtag(self, tag: str) -> None:
        self._collector.tag(tag, True, self._span_to(self._text.find(">", self._position()) + 1))

    def handle_data(self, data: str) -> None:
        start = self._position()
        for character, origin in zip(data, self._origins[start : start + len(data)], strict=False):
            # Line breaks mean nothing in HTML.
            self._collector.add(" " if character.isspace() else character, origin)

    def handle_entityref(self, name: str) -> None:
        start = self._position()
        end = start + len(f"&{name}")
        end += self._text.startswith(";", end)
        self._collector.add(html.unescape(self._text[start:end]), self._span_to(end))

    def handle_charref(self, name: str) -> None:
        self.handle_entityref(f"#{name}")


def _read_markdown(collector: _Collector, text: str) -> None:
    start = len(BYTE_ORDER_MARK) * text.startswith(BYTE_ORDER_MARK)
    if front_matter := _FRONT_MATTER.match(text, start):
        start = front_matter.end()
    line_starts = [start, *(match.end() for match in _LINE_END.finditer(text, start))]
    environment: dict[str, object] = {}
    cursor = start
    for token in _markdown().parse(text[start:], environment):
        if token.type not in ("inline", "html_block") or not token.map:
            continue
        # The cells of a table's row share a line.
        origins = list(_align(token.content, text, max(cursor, line_starts[token.map[0]])))
        cursor = origins[-1][1] if origins else cursor
        if token.type == "html_block":
            _HtmlReader(collector, token.content, origins).read()
        else:
            _read_inline(collector, token.content, origins, environment)
        collector.end_block()


def _align(content: str, text: str, cursor: int) -> Iterator[Span]:
    """Place a block's content in the source, which also has its indentation and list markers."""
    # The parser changes line ends and tabs, and unescapes a table's pipes. All else is as written.
    for match in re.finditer(r"(\s)|[^\s|]+|\|", content):
        found = -1 if match[1] else text.find(match[0], cursor)
        if found < 0:
            yield from [(cursor, cursor)] * len(match[0])
        else:
            cursor = found + len(match[0])
            yield from ((at, at + 1) for at in range(found, cursor))


def _read_inline(
    collector: _Collector, content: str, origins: list[Span], environment: dict[str, object]
) -> None:
    marks: dict[int, tuple[int, str]] = {}
    parser = _markdown()
    parser.inline.parse(content, parser, environment | {"content": content, "marks": marks}, [])
    at = 0
    while at < len(content):
        end, rule = marks.get(at, (at + 1, "text"))
        source, origin = content[at:end], (origins[at][0], origins[end - 1][1])
        if rule == "html_inline" and (tag := _TAG.match(source)):
            collector.tag(tag[2].lower(), bool(tag[1]), origin)
        elif rule in ("backticks", "autolink"):
            collector.add(_CODE, origin)
        elif rule == "entity":
            collector.add(html.unescape(source), origin)
        elif rule in ("text", "escape"):
            collector.add(source[-1], origin)
        at = end


@cache
def _markdown() -> "MarkdownIt":
    """Return a parser whose inline rules note what they match, since tokens have no offsets."""
    # Imported here, since most commands read no Markdown.
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # `_read_inline` does this step.
    parser.core.ruler.disable(["inline", "text_join"])
    # Nothing is rendered, so a link is a link whatever its scheme.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    ruler = parser.inline.ruler
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if name not in ("text", "newline"):
            ruler.at(name, partial(_noting, name, rule))
    # The ruler compiles its list on first use, which two threads must not do at once.
    parser.parse("text")
    ruler.getRules("")
    return parser


def _noting(
    name: str, rule: Callable[["StateInline", bool], bool], state: "StateInline", silent: bool
) -> bool:
    start = state.pos
    if not rule(state, silent):
        return False
    # An image's description is parsed as a text of its own.
    if silent or state.src != state.env["content"]:
        return True
    marks, source = state.env["marks"], state.src[start : state.pos]
    if name == "link":
        label_end = state.md.helpers.parseLinkLabel(state, start)
        marks |= {start: (start + 1, name), label_end: (state.pos, name)}
    elif name in ("emphasis", "strikethrough"):
        run = state.scanDelims(start, source[0] != "_")
        if run.can_open or run.can_close:
            marks[start] = state.pos, name
    elif source.strip("`") and not (name == "escape" and source[-1].isalnum()):
        marks[start] = state.pos, name
    return True
