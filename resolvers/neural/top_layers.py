"""Running only the top layers of a transformer, over the vectors that the frozen one gave.

Training then runs the lower layers once, and resolving shares them with the parser.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from scorer import InputError

from .devices import encoder_device
from .features import Array
from .pretrained import TorchTransformer, layers_of
from .windows import Vocabulary, Window

_TOLERANCE = 0.01


class TopLayers(NamedTuple):
    """Implements `windows.Transformer`, for windows that have their `frozen` vectors."""

    # The model without its lower layers. It gives those of the encoder's layers that it has left.
    top: TorchTransformer
    # How many of the encoder's layers are below them. The last of those is their input.
    shared: int
    # [1, width]: the input for the start token, which has no frozen vector. It is an empty text's.
    start: Tensor

    @property
    def vocabulary(self) -> Vocabulary:
        return self.top.vocabulary

    @property
    def model(self) -> Any:
        return self.top.model

    def tensors(self, windows: Sequence[Window]) -> list[Tensor]:
        """As `run`, but with gradients."""
        frozen = [self._frozen_layers(window) for window in windows]
        inputs = [torch.cat([self.start, rows[:, -1].to(self.start)]) for rows in frozen]
        with self.top.debiasing(windows):
            states = self.states(inputs, max(window.padded for window in windows)).cpu()
        return [
            torch.cat([below, above[1 : 1 + len(below)]], 1)[w.kept.start - 1 : w.kept.stop - 1]
            for w, below, above in zip(windows, frozen, states, strict=True)
        ]

    @torch.no_grad()
    def run(self, windows: Sequence[Window]) -> list[Array]:
        return [rows.half().numpy() for rows in self.tensors(windows)]

    def _frozen_layers(self, window: Window) -> Tensor:
        """[pieces, shared, width], with the margins."""
        assert window.frozen is not None
        pieces = np.arange(window.with_margins.start, window.with_margins.stop)
        return torch.from_numpy(window.frozen[pieces][:, : self.shared]).float()

    def states(self, inputs: Sequence[Tensor], length: int) -> Tensor:
        """Pad each input, [pieces, width], to `length`. Return [inputs, length, layers, width]."""
        length = min(length, self.vocabulary.max_length)
        padded = pad_sequence([*inputs, self.start.expand(length, -1)], batch_first=True)[:-1]
        mask = torch.tensor([[at < len(rows) for at in range(length)] for rows in inputs])
        ids = torch.zeros(mask.shape, dtype=torch.long, device=encoder_device())

        def with_inputs(_: nn.Module, args: tuple[Any, ...]) -> tuple[Any, ...]:
            return padded, *args[1:]

        with layers_of(self.model)[0].register_forward_pre_hook(with_inputs, prepend=True):
            return self.top.states(ids, mask.to(encoder_device()))


@torch.no_grad()
def top_layers_of(transformer: TorchTransformer, count: int) -> TopLayers:
    """Take all but the top `count` layers out of a transformer. It cannot be used afterwards."""
    vocabulary, model, layers = transformer.vocabulary, transformer.model, transformer.layers
    below = layers[-1] - count
    shared = layers.index(below) + 1
    empty_text = torch.tensor([[vocabulary.start, vocabulary.separator]], device=encoder_device())
    (whole,) = transformer.states(empty_text)

    del layers_of(model)[:below]
    model.config.num_hidden_layers = count
    # The pieces' embeddings are never read now, and they are most of the remaining weights.
    model.set_input_embeddings(
        nn.Embedding(1, model.get_input_embeddings().embedding_dim)
        .requires_grad_(False)
        .to(whole.device)
    )
    top = transformer._replace(layers=tuple(layer - below for layer in layers[shared:]))
    made = TopLayers(top._replace(debiasers=top.debiasers[below:]), shared, whole[:1, shared - 1])
    (found,) = made.states([whole[:, shared - 1]], len(whole))
    if not torch.allclose(found, whole[:, shared:], _TOLERANCE, _TOLERANCE):
        raise InputError("this encoder's top layers do not run by themselves. Use tune=whole.")
    return made
