"""Removing gender stereotypes from the encoder's vectors of nouns such as *nurse* and *engineer*.

Before each of the lower layers, a linear probe measures a noun's stereotype, and the noun is moved
along the direction from *man* to *woman* until it has none. The upper layers then cannot use it to
resolve a pronoun. This is hard debiasing (Bolukbasi et al. 2016), applied within a transformer.
`scripts/fit_debiasing.py` fits the probes, and lists the nouns in the same file.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor, nn

from scorer import InputError
from scorer.spacing import Span

from . import SHIPPED
from .devices import encoder_device
from .encoder import EncoderSpec
from .windows import Window

# A noun with a capital letter is usually part of a name or a title.
_LOWER_CASE_WORD = re.compile(r"\b[a-z]+\b")


class Debiaser(NamedTuple):
    """For the input of one layer."""

    # `probe @ vector - offset` is a noun's stereotype, and 0 for the average noun.
    probe: Tensor
    offset: Tensor
    # A step that raises the stereotype by 1.
    direction: Tensor

    def apply(self, states: Tensor, windows: Sequence[Window]) -> Tensor:
        """`states` is [windows, pieces, width]."""
        moved = states.clone()
        for row, window in enumerate(windows):
            for noun in window.neutral_nouns:
                stereotype = self.probe @ states[row, noun].mean(0) - self.offset
                moved[row, noun] -= stereotype * self.direction
        return moved


def path_of(spec: EncoderSpec) -> Path:
    """Return the file of an encoder's debiasers, which may not exist. Models depend on it."""
    return SHIPPED / "debiasing" / f"{spec.revision}.safetensors"


def read_debiasers(spec: EncoderSpec) -> list[Debiaser]:
    """Return one for each of the lower layers, or none if the encoder is not debiased."""
    if not spec.debiased:
        return []
    if not path_of(spec).is_file():
        raise InputError("this version cannot debias the model's encoder. Upgrade coref-harness.")
    stored = load_file(path_of(spec))
    return list(map(Debiaser, *(stored[name].to(encoder_device()) for name in Debiaser._fields)))


@cache
def _listed_nouns(path: Path) -> frozenset[str]:
    with safe_open(path, "pt") as file:
        return frozenset(file.metadata()["nouns"].split())


def neutral_nouns_in(text: str, spec: EncoderSpec) -> Iterator[Span]:
    """Yield the characters of each singular noun for a person of any gender."""
    nouns = _listed_nouns(path_of(spec))
    return (match.span() for match in _LOWER_CASE_WORD.finditer(text) if match[0] in nouns)


@contextmanager
def debiased(
    layers: nn.ModuleList, debiasers: Sequence[Debiaser], windows: Sequence[Window]
) -> Iterator[None]:
    """Within the block, the layers debias these windows."""

    def hook(debiaser: Debiaser, _: nn.Module, args: tuple[Any, ...]) -> tuple[Any, ...]:
        return debiaser.apply(args[0], windows), *args[1:]

    with ExitStack() as hooks:
        for layer, debiaser in zip(layers, debiasers, strict=False):
            hooks.enter_context(layer.register_forward_pre_hook(partial(hook, debiaser)))
        yield
