"""Exporting trained models for ONNX Runtime."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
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
from ..learned.average import Average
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
from ..neural.steps import Steps
from ..neural.torch_encoder import TorchEncoder
from ..neural.training import log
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
    """A resolver or a parser."""

    folder: Path
    module: nn.Module
    encoder: TorchEncoder
    # Runs each of its steps on a text's lines.
    run: Callable[[Steps, Sequence[str]], None]


def export(sources: Sequence[Path], folder: Path, is_int8: bool = False) -> list[str]:
    """Export a resolver, a parser, or one of each over the same encoder, to one folder.

    Return the models' kinds.
    """
    parts: dict[str, _Part] = {}
    for source in sources:
        kind = parser.KIND if kind_of(source) == parser.KIND else learned.KIND
        if kind in parts:
            raise InputError("give at most one resolver and one parser.", Place(str(source)))
        parts[kind] = (_read_parser if kind == parser.KIND else _read_resolver)(source)
        if len({part.encoder.identity for part in parts.values()}) > 1:
            cause = f"it has another encoder than {sources[0]}, so export each to its own folder."
            raise InputError(cause, Place(str(source)))
    files = {card_file(kind): (part.folder / CARD).read_bytes() for kind, part in parts.items()}
    for part in parts.values():
        files |= _step_files(part)
    _write(folder, files | _encoder_files(part.encoder, is_int8), part.encoder, is_int8)
    return list(parts)


def _read_parser(folder: Path) -> _Part:
    model, encoder, _ = stored_parser.read_model(folder)

    def run(steps: Steps, lines: Sequence[str]) -> None:
        BiaffineParser(steps, model.labels, model.config, encoder).parse_texts([lines])

    return _Part(folder, model, encoder, run)


def _read_resolver(folder: Path) -> _Part:
    model, _ = stored_resolver.read_model(str(folder.absolute()))
    if model.partner:
        raise InputError("a model that has a partner cannot be exported.", Place(str(folder)))
    encoder, module = model.encoder, model.networks
    # Every word is a candidate, so that each step runs, whatever the model has learned.
    config = replace(module.config, min_anchor_logit=-inf)

    def run(steps: Steps, lines: Sequence[str]) -> None:
        passages = passages_of(document := Document.from_words(list(map(str.split, lines))))
        tokens = token_features(document, passages, trees=False, rules=False)
        networks = Average([Networks(steps, config, encoder.spec)])
        MentionScorer(networks, config, model.scheme).run(
            encoder.encode([passages.text]), tokens, ()
        )

    return _Part(folder, module, encoder, run)


def _step_files(part: _Part) -> dict[str, bytes]:
    steps, files = _Recorder(part.module), {}
    for text in _TEXTS:
        part.run(steps, text.split("\n"))
    for step, (example, *_, other) in steps.inputs.items():
        graph = graphs.traced(part.module, getattr(part.module, step), example)
        files[graph_file(step)] = graphs.stored_in_half(graph).SerializeToString()
        _check(files, step, other, TorchSteps(part.module)(step, *other))
    return files


def _encoder_files(encoder: TorchEncoder, is_int8: bool) -> dict[str, bytes]:
    # Debiasing looks words up as it runs, which a graph cannot do.
    if encoder.spec.debiased:
        log("The exported encoder is not debiased, so a few links will differ from the model's.")
    transformer = encoder.load_whole()._replace(debiasers=())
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
        encoder=StoredEncoder(*encoder.spec._replace(debiased=False)),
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
