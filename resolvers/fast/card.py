"""The files of an exported model, and the schema of its `model.json`."""

from pathlib import Path

from msgspec import Struct

from scorer.schema import Count, PositiveInt, StoredFormat

from ..neural.model_card import CARD, StoredEncoder

KIND, VERSION = "exported", 1
SHIPPED = Path(__file__).parent / "model"
TOKENIZER, ENCODER = "tokenizer.json", "encoder"
FORMAT = StoredFormat(CARD, VERSION, "Restore it, or make one with `harness export`.")


class ExportedCard(Struct, kw_only=True):
    """A folder has an encoder, and a resolver, a parser or both over it."""

    version: int
    kind: str
    written_by: str
    encoder: StoredEncoder
    # The other fields of a `Vocabulary`.
    start: Count
    separator: Count
    max_length: PositiveInt
    int8: bool
    # The SHA-256 of each of the folder's other files.
    files: dict[str, str]


def card_file(kind: str) -> str:
    """Name the copy of the `model.json` of the resolver or parser that was exported."""
    return f"{kind}.json"


def graph_file(step: str) -> str:
    return f"{step}.onnx"
