"""Renders a resolved text as a page, without a key."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from typing import NamedTuple

from scorer.document import Document, Entity

from ..pipeline.inputs import PreparedDocument
from ..plugins.output import Output
from ..products.cast import cast_of
from .passages import PARAGRAPHS, Data, number_entities, text_of
from .reasons import Reasons, rows_of
from .templates import render_template


class Draft(NamedTuple):
    """The part of a page's data that needs the resolver's output. The slower rest can wait."""

    document: Document
    entities: Sequence[Entity]
    fields: Data

    @classmethod
    def of(cls, prepared: PreparedDocument, output: Output) -> "Draft":
        numbers = number_entities(output.entities)
        fields = {"id": prepared.name, "system": output.system, "failed": output.failed}
        reasons = Reasons(output, numbers)
        rows = rows_of(numbers, {mention: reasons.of(mention) for mention in numbers})
        bare = replace(prepared.as_written, annotations=(), chunk=None)
        return cls(bare, output.entities, fields | {"mentions": rows})

    def page_data(self) -> Data:
        numbers = number_entities(self.entities)
        described = zip(self.entities, cast_of(self.document, self.entities), strict=True)
        # The page takes each entry's name, other names, type and pronouns.
        entities = {numbers[entity[0]]: entry[:4] for entity, entry in described}
        return text_of(self.document, numbers, PARAGRAPHS) | self.fields | {"entities": entities}


def page_data(prepared: PreparedDocument, output: Output) -> Data:
    return Draft.of(prepared, output).page_data()


def render(pages: Iterable[Data]) -> str:
    documents = list(pages)
    return render_template("reader.html", documents=documents, data=documents)


def as_iframe(drafts: Iterable[Draft]) -> str:
    """Return the page in an iframe, which isolates it from the notebook around it."""
    style = "width: 100%; height: 32rem; border: 1px solid #8888; border-radius: 6px"
    page = escape(render(draft.page_data() for draft in drafts))
    attributes = f'title="Entities" sandbox="allow-scripts" style="{style}"'
    return f'<iframe {attributes} srcdoc="{page}"></iframe>'
