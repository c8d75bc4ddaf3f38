"""Exporting trained models for ONNX Runtime."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike
from torch import nn

from scorer import Document, InputError, __version__
from scorer.files import atomic_write
from scorer.problems import Place

from ..learned import config as learned
from ..learned import stored as stored_resolver
from ..learned.inference import MentionScorer
from ..learned.networks import Networks
from ..learned.token_features import token_features
from ..neural.devices import TorchSteps
from ..neural.features import IMPOSSIBLE, Array
from ..neural.model_card import CARD, StoredEncoder, kind_of
from ..neural.parser import config as parser
from ..neural.parser import stored as stored_parser
from ..neural.parser.parsing import BiaffineParser
from ..neural.passages import passages_of
from ..neural.torch_encoder import TorchEncoder
from ..neural.windows import split_text
from . import graphs
from .card import ENCODER, KIND, TOKENIZER, VERSION, ExportedCard, card_file, graph_file
from .runtime import OnnxSteps

# A graph is traced on the first text and tried on the second, in which every size is another.
_TEXTS = (
    "Ann sold her boat to Tom .\nHe likes it .",
    "The old mill stood by a river .\nIts owner and his two sons lived there .\nThey left it .",
)
# The most that a graph's output may differ from torch's, as a share of its largest value.
TOLERANCE = 0.01


class _Recorder(TorchSteps):
    """Keeps the inputs of each step."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__(module)
        self.inputs: dict[str, list[Sequence[Array]]] = {}

    def __call__(self, step: str, *inputs: ArrayLike) -> list[Array]:
        self.inputs.setdefault(step, []).append([np.array(array) for array in inputs])
        return super().__call__(step, *inputs)


class _Part(NamedTuple):
    """A resolver or a parser that has been run on the texts."""

    steps: _Recorder
    encoder: TorchEncoder


def export(sources: Sequence[Path], folder: Path, is_int8: bool = False) -> list[str]:
    """Export a resolver, a parser, or one of each over the same encoder, to one folder.

    Return the models' kinds.
    """
    files: dict[str, bytes] = {}
    encoders, kinds = [], []
    for source in sources:
        kind = parser.KIND if kind_of(source) == parser.KIND else learned.KIND
        if kind in kinds:
            raise InputError("give at most one resolver and one parser.", Place(str(source)))
        steps, encoder = (_run_parser if kind == parser.KIND else _run_resolver)(source)
        encoders.append(encoder)
        kinds.append(kind)
        if encoder.identity != encoders[0].identity:
            cause = f"it has another encoder than {sources[0]}, so export each to its own folder."
            raise InputError(cause, Place(str(source)))
        files[card_file(kind)] = (source / CARD).read_bytes()
        for step, (example, *_, other) in steps.inputs.items():
            graph = graphs.traced(steps.module, getattr(steps.module, step), example)
            files[graph_file(step)] = graphs.stored_in_half(graph).SerializeToString()
            _check(files, step, other, TorchSteps(steps.module)(step, *other))
    _write(folder, files | _encoder_files(encoders[0], is_int8), encoders[0], is_int8)
    return kinds


def _documents() -> list[Document]:
    return [Document.from_words(list(map(str.split, text.split("\n")))) for text in _TEXTS]


def _run_parser(folder: Path) -> _Part:
    model, encoder, _ = stored_parser.read_model(folder)
    steps = _Recorder(model)
    for text in _TEXTS:
        BiaffineParser(steps, model.labels, model.config, encoder).parse_texts([text.split("\n")])
    return _Part(steps, encoder)


def _run_resolver(folder: Path) -> _Part:
    model, _ = stored_resolver.read_model(str(folder.absolute()))
    steps = _Recorder(model.networks)
    # Every word is a candidate, so that each step runs, whatever the model has learned.
    config = replace(model.networks.config, min_anchor_logit=-inf)
    networks = Networks(steps, config, model.encoder.spec)
    for document, gives_reasons in zip(_documents(), (True, False), strict=True):
        passages = passages_of(document)
        (encoded,) = model.encoder.encode([passages.text])
        tokens = token_features(document, passages, trees=False, rules=False)
        MentionScorer(networks, config, model.scheme, gives_reasons).run(encoded, tokens, ())
    return _Part(steps, model.encoder)


def _encoder_files(encoder: TorchEncoder, is_int8: bool) -> dict[str, bytes]:
    transformer = encoder.transformer
    first, second = (split_text(text, transformer.vocabulary).windows[0] for text in _TEXTS)
    graph = graphs.traced(
        transformer.model, lambda ids: [transformer.states(ids).half()], [np.array([first.ids])]
    )
    exact = {graph_file(ENCODER): graph.SerializeToString()}
    whole = second._replace(kept=slice(len(second.ids)))
    _check(exact, ENCODER, [np.array([second.ids])], [np.array(transformer.run([whole]))])
    graph = graphs.stored_in_half(graphs.in_int8(graph) if is_int8 else graph)
    tokenizer = transformer.vocabulary.tokenizer.to_str().encode()
    return {graph_file(ENCODER): graph.SerializeToString(), TOKENIZER: tokenizer}


def _check(
    files: Mapping[str, bytes], step: str, inputs: Sequence[Array], expected: Sequence[Array]
) -> None:
    found = OnnxSteps(files.__getitem__)(step, *inputs)
    for ours, torchs in zip(found, expected, strict=True):
        margin = TOLERANCE * np.abs(torchs[torchs > IMPOSSIBLE / 2]).max()
        if ours.shape != torchs.shape or not np.allclose(ours, torchs, atol=margin):
            raise InputError(f"this model cannot be exported: '{step}' would give other results.")


def _write(folder: Path, files: Mapping[str, bytes], encoder: TorchEncoder, is_int8: bool) -> None:
    _, start, separator, max_length = encoder.transformer.vocabulary
    card = ExportedCard(
        version=VERSION,
        kind=KIND,
        written_by=__version__,
        encoder=StoredEncoder(*encoder.spec),
        start=start,
        separator=separator,
        max_length=max_length,
        int8=is_int8,
        files={name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    )
    text = msgspec.json.format(msgspec.json.encode(card), indent=1) + b"\n"
    # No file is replaced until all are written.
    with ExitStack() as stack:
        for name, content in {CARD: text, **files}.items():
            stack.enter_context(atomic_write(folder / name)).write(content)
