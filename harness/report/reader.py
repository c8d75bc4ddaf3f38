"""Renders a resolved text as a page, without a key."""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from html import escape
from typing import NamedTuple

from resolvers.english.names.display import name_in
from scorer.document import Document, Entity, Mention, reading_order

from ..pipeline.corrections import name_key
from ..pipeline.inputs import PreparedDocument
from ..plugins.output import Output, Speech
from ..products.cast import cast_of
from ..products.sureness import sureness_of
from .passages import PARAGRAPHS, Data, text_of
from .paths import path_shortener
from .reasons import Reason, Reasons, rounded, rows_of
from .templates import render_template
from .wording import as_sentence, is_reworded, objection_for, sentence_for

_QUOTATION_MARKS = "\"'`“”‘’„«»"


class Draft(NamedTuple):
    """The part of a page's data that needs the resolver's output. The slower rest can wait."""

    document: Document
    entities: Sequence[Entity]
    quotations: Sequence[Speech]
    listed: Mapping[Mention, str]
    types: Sequence[str | None]
    stored_names: Mapping[Mention, Sequence[str]]
    reasons: Mapping[Mention, Reason]
    sureness: Mapping[Mention, float]
    fields: Data

    @classmethod
    def of(cls, prepared: PreparedDocument, output: Output) -> "Draft":
        mentions = {mention for entity in output.entities for mention in entity}
        recorded = Reasons(output, mentions)
        system = path_shortener([output.system])(output.system)
        return cls(
            replace(prepared.as_written, annotations=(), chunk=None),
            output.entities,
            output.quotations,
            output.listed,
            output.types,
            output.stored_names,
            {mention: recorded.of(mention) for mention in mentions},
            sureness_of(prepared.as_written, output),
            {"id": prepared.name, "system": system, "failed": output.failed},
        )

    def page_data(self) -> Data:
        # The most mentioned are numbered first, since neighbouring numbers differ most in colour.
        by_size = sorted(range(len(self.entities)), key=lambda i: -len(self.entities[i]))
        number_of = {index: number for number, index in enumerate(by_size)}
        numbers = {mention: number_of[i] for i in by_size for mention in self.entities[i]}
        numbers = {mention: numbers[mention] for mention in sorted(numbers, key=reading_order)}
        given = self.quotations, self.listed, self.types, self.stored_names
        cast = cast_of(self.document, self.entities, *given)
        entries = (cast[index] for index in by_size)
        return {
            **text_of(self.document, numbers, PARAGRAPHS),
            **self.fields,
            **self._names(numbers),
            **self._mentions(numbers),
            "entities": [(e.name, e.type, e.character, e.merged) for e in entries],
            "quotations": [self._quotation(speech, number_of) for speech in self.quotations],
        }

    def _mentions(self, numbers: Mapping[Mention, int]) -> Data:
        """Return the mentions' rows, and for each the index of its reason in `sentences`."""
        reasons, sentences, explained = {}, dict[str, int](), []
        for mention in numbers:
            reason = self.reasons[mention]
            reasons[mention] = reason._replace(
                # The page offers it as technical detail, if it says more than the sentence does.
                evidence=reason.evidence if is_reworded(reason.rule) else "",
                probability=self.sureness.get(mention),
                rivals=[r._replace(rule="", why=objection_for(r.why)) for r in reason.rivals],
            )
            sentence = sentence_for(reason.rule, reason.evidence) if reason.antecedent else ""
            explained.append(sentences.setdefault(sentence, len(sentences)))
        return {"mentions": rows_of(numbers, reasons), "sentences": [*sentences], "why": explained}

    def _names(self, mentions: Iterable[Mention]) -> Data:
        """Return the names that `--cast` tells apart, and for each mention the index of its own."""
        names: dict[str, tuple[int, str, bool]] = {}
        named = []
        for mention in mentions:
            index = None
            if name := name_in(self.document, mention):
                first = len(names), name.text, name.is_proper
                index = names.setdefault(name_key(name.text), first)[0]
            named.append(index)
        return {"names": [name[1:] for name in names.values()], "named": named}

    def _quotation(self, speech: Speech, number_of: Mapping[int, int]) -> list[object]:
        """The quotation is drawn with its marks."""
        forms, start, end = self.document.forms, speech.start, speech.end
        start -= start > 0 and not forms[start - 1].strip(_QUOTATION_MARKS)
        end += end < len(forms) and not forms[end].strip(_QUOTATION_MARKS) and self._is_joined(end)
        roles = (None if i is None else number_of[i] for i in (speech.speaker, speech.addressee))
        return [start, end, *roles, as_sentence(speech.evidence), rounded(speech.probability)]

    def _is_joined(self, word: int) -> bool:
        """A mark after a space opens the next paragraph of a long speech."""
        return self.document.offsets[word - 1][1] >= self.document.offsets[word][0]


def page_data(prepared: PreparedDocument, output: Output) -> Data:
    return Draft.of(prepared, output).page_data()


def render(pages: Iterable[Data]) -> str:
    documents = list(pages)
    # The browser keeps a user's corrections under this, so they never apply to other entities.
    found = [(d["id"], d["entities"], [row[:3] for row in d["mentions"]]) for d in documents]
    data = {"documents": documents, "checksum": zlib.crc32(json.dumps(found).encode())}
    return render_template("reader.html", documents=documents, data=data)


def as_iframe(drafts: Iterable[Draft]) -> str:
    """Return the page in an iframe, which isolates it from the notebook around it."""
    style = "width: 100%; height: 32rem; border: 1px solid #8888; border-radius: 6px"
    page = escape(render(draft.page_data() for draft in drafts))
    attributes = f'title="Entities" sandbox="allow-scripts allow-downloads" style="{style}"'
    return f'<iframe {attributes} srcdoc="{page}"></iframe>'
