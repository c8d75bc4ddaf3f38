"""A resolved text as a page for its reader, with no key."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from typing import NamedTuple

from scorer.document import Document, Entity

from ..pipeline.inputs import PreparedDocument
from ..plugins.output import Output
from ..products.cast import cast_of
from .passages import Data, numbered, reasons_of, rows_of, text_of


class Draft(NamedTuple):
    """What needs the resolver. The rest of a reading takes longer, and can be made later."""

    document: Document
    entities: Sequence[Entity]
    known: Data

    @classmethod
    def of(cls, prepared: PreparedDocument, output: Output) -> "Draft":
        numbers = numbered(output.entities)
        known = {"id": prepared.name, "system": output.system, "failed": output.failed}
        rows = rows_of(numbers, reasons_of(output, numbers))
        bare = replace(prepared.as_written, annotations=(), chunk=None)
        return cls(bare, output.entities, known | {"mentions": rows})

    def reading(self) -> Data:
        numbers = numbered(self.entities)
        described = zip(self.entities, cast_of(self.document, self.entities), strict=True)
        entities = {numbers[entity[0]]: profile[:4] for entity, profile in described}
        return text_of(self.document, numbers) | self.known | {"entities": entities}


def reading_of(prepared: PreparedDocument, output: Output) -> Data:
    return Draft.of(prepared, output).reading()


def render(readings: Iterable[Data]) -> str:
    from .templates import filled

    documents = list(readings)
    return filled("reader.html", documents=documents, data=documents)


def framed(drafts: Iterable[Draft]) -> str:
    """For a notebook, whose own page the frame keeps apart from this one."""
    style = "width: 100%; height: 32rem; border: 1px solid #8888; border-radius: 6px"
    page = escape(render(draft.reading() for draft in drafts))
    attributes = f'title="Entities" sandbox="allow-scripts" style="{style}"'
    return f'<iframe {attributes} srcdoc="{page}"></iframe>'
