"""What `convert` writes for readers, from the entities that a file already has."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from scorer import Document
from scorer.files import atomic_write
from scorer.formats.lines import FilePath
from scorer.problems import Log

from ..pipeline.inputs import PreparedDocument
from ..pipeline.pipeline import Run
from ..pipeline.settings import RunSettings
from ..plugins.stored_output import stored_output
from .resolve_formats import Writer, writer_for


def write_product(documents: Iterable[Document], path: FilePath, format: str, log: Log) -> None:
    """Write the documents in one of `PRODUCTS`, as `resolve` does."""
    writer, run = writer_for(format, threshold=None), Run(RunSettings())
    run.log = log
    with atomic_write(path) as stream:
        rendered = run.over(documents, [], partial(_render, writer))
        stream.writelines(text.encode() for text in writer.join(rendered))


def _render(writer: Writer, prepared: PreparedDocument) -> Any:
    return writer.render(prepared, stored_output(prepared.document))
