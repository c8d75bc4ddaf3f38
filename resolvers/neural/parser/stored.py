"""A trained parser in its folder."""

from pathlib import Path

from .. import model_folder
from ..devices import TorchSteps
from ..torch_encoder import TorchEncoder
from .config import KIND, ParserCard
from .model import ParserModel
from .parsing import BiaffineParser


def read_model(
    folder: Path,
) -> tuple[ParserModel, TorchEncoder, model_folder.StoredModel[ParserCard]]:
    with model_folder.reading(folder, KIND, ParserCard) as stored:
        model = ParserModel(stored.encoder, stored.card.labels, stored.card.config)
        return model, stored.load_into(model), stored


def parser_of(model: ParserModel, encoder: TorchEncoder, fingerprint: str = "") -> BiaffineParser:
    return BiaffineParser(TorchSteps(model), model.labels, model.config, encoder, fingerprint)


def read_parser(folder: Path) -> BiaffineParser:
    model, encoder, stored = read_model(folder)
    return parser_of(model, encoder, stored.fingerprint)
