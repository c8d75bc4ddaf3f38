"""The records that `harness.resolve` yields, which a notebook displays as highlighted text."""

from collections import deque
from collections.abc import Generator
from contextlib import suppress
from importlib import import_module
from itertools import islice
from typing import Any

from ..pipeline.inputs import PreparedDocument
from ..plugins.output import Output
from ..writers import as_record
from .passages import Data
from .reader import Draft, as_iframe

_DOCUMENTS_SHOWN = 10


def record_and_draft(prepared: PreparedDocument, output: Output) -> tuple[Data, Draft]:
    return as_record(prepared, output), Draft.of(prepared, output)


class Record(dict[str, Any]):
    def __init__(self, record: Data, draft: Draft) -> None:
        super().__init__(record)
        self._draft = draft

    def __reduce__(self) -> tuple[type, tuple[Data]]:
        # Pickle as a plain dict, so that what a user stores does not depend on this class.
        return dict, (dict(self),)

    def _repr_html_(self) -> str:
        return as_iframe([self._draft])


def _dump_as_dict_in_yaml() -> None:
    """PyYAML looks up a value's exact class, so it would refuse a record."""
    with suppress(ImportError):
        yaml = import_module("yaml")
        for dumper in yaml.representer.SafeRepresenter, yaml.SafeDumper, yaml.Dumper:
            dumper.add_representer(Record, dumper.represent_dict)


_dump_as_dict_in_yaml()


class Records(Generator[Record, None, None]):
    """A generator of records. Displaying it resolves the first few, which it still yields."""

    def __init__(self, records: Generator[Record, None, None]) -> None:
        self._records, self._shown = records, deque[Record]()

    def send(self, value: None) -> Record:
        return self._shown.popleft() if self._shown else self._records.send(value)

    def throw(self, *arguments: Any) -> Record:
        self._shown.clear()
        return self._records.throw(*arguments)

    def _repr_html_(self) -> str | None:
        self._shown.extend(islice(self._records, _DOCUMENTS_SHOWN - len(self._shown)))
        return as_iframe(record._draft for record in self._shown) if self._shown else None
