"""A resolved text as a page for its reader, with no key."""

from collections.abc import Iterable
from html import escape

from ..analysis.cast import profiles
from ..pipeline.output import Output
from ..pipeline.trial import Trial
from .passages import Data, numbered, reasons_of, rows_of, text_of


def reading_of(trial: Trial, output: Output) -> Data:
    document, numbers = trial.as_written, numbered(output.entities)
    described = zip(output.entities, profiles(document, output.entities), strict=True)
    return text_of(document, numbers) | {
        "id": trial.name,
        "system": output.system,
        "failed": output.failed,
        "mentions": rows_of(numbers, reasons_of(output, numbers)),
        "entities": {numbers[entity[0]]: profile[:4] for entity, profile in described},
    }


def render(readings: Iterable[Data]) -> str:
    from .templates import filled

    documents = list(readings)
    return filled("reader.html", documents=documents, data=documents)


def framed(readings: Iterable[Data]) -> str:
    """For a notebook, whose own page the frame keeps apart from this one."""
    style = "width: 100%; height: 32rem; border: 1px solid #8888; border-radius: 6px"
    page = escape(render(readings))
    attributes = f'title="Entities" sandbox="allow-scripts" style="{style}"'
    return f'<iframe {attributes} srcdoc="{page}"></iframe>'
