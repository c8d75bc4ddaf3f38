"""Reading an exported model: its resolver, its parser, and the encoder that they share."""

import hashlib
from functools import lru_cache
from pathlib import Path

from scorer import InputError
from scorer.fingerprint import short_hash
from scorer.guard import note_input
from scorer.problems import Place

from ..learned import config as learned
from ..learned.average import Average
from ..learned.networks import Networks
from ..learned.resolver import Learned
from ..neural.model_card import CARD, C, check_kind, parse_card
from ..neural.parser import config as parser
from ..neural.parser.parsing import BiaffineParser
from .card import FORMAT, KIND, SHIPPED, ExportedCard, card_file
from .options import Options
from .runtime import OnnxEncoder, OnnxSteps


class ExportedModel:
    def __init__(self, folder: Path, text: bytes) -> None:
        """`text` is the content of the folder's `model.json`."""
        self._folder, self._place = folder, Place(str(folder))
        check_kind(text, KIND, self._place)
        self.card = FORMAT.parse(text, ExportedCard, self._place)
        self.fingerprint = short_hash([text])
        self.encoder, self.steps = OnnxEncoder(self.card, self._read), OnnxSteps(self._read)

    def _read(self, name: str) -> bytes:
        content = _read_file(self._folder, name)
        if hashlib.sha256(content).hexdigest() != self.card.files.get(name):
            raise InputError(f"{name} is damaged, or another model's. {FORMAT.remedy}", self._place)
        return content

    def has(self, kind: str) -> bool:
        return card_file(kind) in self.card.files

    def card_of(self, kind: str, schema: type[C]) -> C:
        if not self.has(kind):
            cause = f"no '{kind}' model was exported to this folder."
            raise InputError(f"{cause} Give `harness export` one.", self._place)
        return parse_card(self._read(card_file(kind)), kind, schema, self._place)


def _read_file(folder: Path, name: str) -> bytes:
    try:
        return (folder / name).read_bytes()
    except OSError as error:
        cause = f"cannot read {name}: {error.strerror}."
        raise InputError(f"{cause} {FORMAT.remedy}", Place(str(folder))) from None


# So that a folder's parser and its resolver get the same encoder.
_model = lru_cache(maxsize=2)(ExportedModel)


def read_model(folder: Path) -> ExportedModel:
    model = _model(folder, _read_file(folder, CARD))
    for name in CARD, *model.card.files:
        note_input(folder / name)
    return model


def read_resolver(options: Options) -> Learned:
    folder = Path(options.model).expanduser().absolute() if options.model else SHIPPED
    model = read_model(folder)
    card = model.card_of(learned.KIND, learned.LearnedCard)
    networks = Average([Networks(model.steps, card.config, model.encoder.spec)])
    resolver = Learned(networks, [model.encoder], card, options.for_resolving(), model.fingerprint)
    resolver.parser_folder = folder if model.has(parser.KIND) else None
    return resolver


def read_parser(folder: Path) -> BiaffineParser:
    model = read_model(folder)
    card = model.card_of(parser.KIND, parser.ParserCard)
    return BiaffineParser(model.steps, card.labels, card.config, model.encoder, model.fingerprint)
