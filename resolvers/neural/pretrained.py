"""Loading a pretrained transformer, and checking that it is whole and is the right one.

transformers is imported inside functions: it takes seconds, and stored vectors do not need it.
"""

import gc
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from scorer import InputError
from scorer.problems import Place, quoted

from . import hub
from .debiasing import Debiaser, debiased, read_debiasers
from .devices import encoder_device
from .encoder import EncoderSpec
from .features import Array
from .windows import Vocabulary, Window, plain_tokenizer

# The layers used of a 12-layer encoder, scaled for other depths. The top ones specialize in
# predicting masked words, and say less about syntax and coreference.
_LAYERS_OF_TWELVE = (2, 6, 8, 10)
_HASH_PREFIX = "sha256-"
# A copy of an encoder does not say which commit it is. This is `_hash_of_sample` for the commits
# and the depths of the shipped models.
_SAMPLE_HASHES = {
    ("e2da8e2f811d1448a5b465c236feacd80ffbac7b", 10): "c834c3c9346bbe50",
    ("722cf37b1afa9454edce342e7895e588b6ff1d59", 18): "5b09faca6216a599",
}
_SAMPLE_SIZE = 64
UNUSED_WEIGHTS = ("pooler.", "decoder.")
_ONLY_SAFETENSORS = (
    "Weights in other formats, such as pytorch_model.bin, are not read, since they can hold code. "
    "If you trust them, load them with transformers, and write the model and its tokenizer to a "
    "new folder with `save_pretrained`."
)


def layers_of(model: Any) -> nn.ModuleList:
    """Return a transformer's list of layers, or an empty one if they share their weights."""
    count = model.config.num_hidden_layers
    lists = (m for m in model.modules() if isinstance(m, nn.ModuleList) and len(m) == count)
    return next(lists, nn.ModuleList())


class TorchTransformer(NamedTuple):
    """Implements `windows.Transformer`."""

    vocabulary: Vocabulary
    model: Any
    # The id of the padding token.
    padding: int
    layers: tuple[int, ...]
    debiasers: Sequence[Debiaser] = ()

    def debiasing(self, windows: Sequence[Window]) -> AbstractContextManager[None]:
        return debiased(layers_of(self.model), self.debiasers, windows)

    def states(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        """[windows, pieces] to [windows, pieces, layers, width]."""
        found = self.model(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        # Vectors are kept in half precision, which a few of T5's exceed.
        largest = torch.finfo(torch.half).max
        used = [found.hidden_states[layer].float() for layer in self.layers]
        return torch.stack(used, 2).clamp(-largest, largest)

    def tensors(self, windows: Sequence[Window]) -> list[Tensor]:
        """As `run`, but with gradients."""
        length = min(max(window.padded for window in windows), self.vocabulary.max_length)
        ids = [w.ids + [self.padding] * (length - len(w.ids)) for w in windows]
        mask = [[at < len(w.ids) for at in range(length)] for w in windows]
        with self.debiasing(windows):
            states = self.states(*(torch.tensor(x, device=encoder_device()) for x in (ids, mask)))
        return [rows[window.kept] for window, rows in zip(windows, states.cpu(), strict=True)]

    @torch.no_grad()
    def run(self, windows: Sequence[Window]) -> list[Array]:
        return [rows.half().numpy() for rows in self.tensors(windows)]


@contextmanager
def _load_errors(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # The hub's clients share no base class for their errors.
        cause = str(error).strip().partition("\n")[0]
        folder = hub.local_folder(name)
        remedy = (
            f"Check its files in {folder}."
            if folder
            else "Check its name and your connection to huggingface.co. Offline, put a copy of it "
            f"in a folder named {quoted(Path(name).name)}, within a folder that "
            f"{hub.FOLDER_VARIABLE} names."
        )
        raise InputError(
            f"the encoder {quoted(name, 200)} could not be loaded ({cause}). {remedy}"
        ) from error


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide the list of the weights that are left out, and the bar for reading the others."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def _whole_folder(name: str, revision: str | None) -> Path:
    folder = hub.local_folder(name) or hub.snapshot(name, revision)
    if missing := hub.missing_files(folder):
        remedy = _ONLY_SAFETENSORS if missing == [hub.WEIGHTS] else "Copy the whole encoder."
        cause = f"the encoder {quoted(name, 200)} lacks {', '.join(missing)}."
        raise InputError(f"{cause} {remedy}", Place(str(folder)))
    return folder


def describe(name: str, depth: int | None = None) -> EncoderSpec:
    """Pin the encoder's revision, and choose its layers. `depth` is the highest one to use."""
    from transformers import AutoConfig

    with _load_errors(name):
        folder = _whole_folder(name, None)
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        count, width = config.num_hidden_layers, config.hidden_size
    revision = _hash_of_files(folder) if hub.local_folder(name) else folder.name
    name = str(folder.resolve()) if Path(name).is_dir() else name
    top = count * _LAYERS_OF_TWELVE[-1] / 12 if depth is None else depth
    if not 0 < top <= count:
        raise InputError(f"depth must be from 1 to {count} for this encoder.")
    layers = {max(1, round(top * layer / _LAYERS_OF_TWELVE[-1])) for layer in _LAYERS_OF_TWELVE}
    return EncoderSpec(name, revision, tuple(sorted(layers)), width)


def _hash_of_files(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return _HASH_PREFIX + digest.hexdigest()


def _hash_of_sample(model: Any) -> str:
    """Hash the start of each weight, in a way that survives saving the model again."""
    used = (w for name, w in model.named_parameters() if not name.startswith(UNUSED_WEIGHTS))
    starts = sorted(w.detach().flatten()[:_SAMPLE_SIZE].half().numpy().tobytes() for w in used)
    return hashlib.sha256(b"".join(starts)).hexdigest()[:16]


def load(spec: EncoderSpec) -> TorchTransformer:
    """Load the tokenizer, and the model up to the last layer that is used."""
    from transformers import AutoModel, AutoTokenizer

    with _load_errors(spec.name):
        is_hashed = spec.revision.startswith(_HASH_PREFIX)
        folder = _whole_folder(spec.name, None if is_hashed else spec.revision)
        with _quietly():
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            model, report = AutoModel.from_pretrained(
                folder,
                trust_remote_code=False,
                num_hidden_layers=spec.layers[-1],
                use_safetensors=True,
                dtype="float32",
                ignore_mismatched_sizes=True,
                output_loading_info=True,
            )
    # Loading leaves reference cycles through our callers' frames, which keep their vectors alive.
    gc.collect()
    if fault := _fault_of_weights(spec, model, report) or _fault_of_tokenizer(tokenizer, model):
        raise InputError(f"the encoder {quoted(spec.name, 200)} {fault}", Place(str(folder)))
    # Only the first half of a model such as T5 reads the text.
    model = model.get_encoder() if hasattr(model, "decoder") else model
    model.to(encoder_device()).eval().requires_grad_(False)
    separator = _first_id(tokenizer.sep_token_id, tokenizer.eos_token_id)
    start = _first_id(tokenizer.cls_token_id, tokenizer.bos_token_id, separator)
    padding = _first_id(tokenizer.pad_token_id, separator)
    splitter = plain_tokenizer(tokenizer.backend_tokenizer)
    vocabulary = Vocabulary(splitter, start, separator, _max_length(tokenizer, model))
    return TorchTransformer(vocabulary, model, padding, spec.layers, read_debiasers(spec))


def _first_id(*ids: int | None) -> int:
    return next(number for number in ids if number is not None)


def _max_length(tokenizer: Any, model: Any) -> int:
    positions = getattr(model.config, "max_position_embeddings", -1)
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    # RoBERTa and its relatives number positions from after the padding token's id.
    if isinstance(table, nn.Embedding) and table.padding_idx is not None:
        positions -= table.padding_idx + 1
    return int(min(limit for limit in (positions, tokenizer.model_max_length) if limit > 0))


def _fault_of_weights(spec: EncoderSpec, model: Any, report: dict[str, Any]) -> str | None:
    # transformers gives these random values, and only logs it.
    unread = [*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])]
    if unread := sorted(name for name in unread if not name.startswith(UNUSED_WEIGHTS)):
        return (
            f"has weights that do not match its config.json: {len(unread)} are missing or of "
            f"another shape, such as {unread[0]}. Copy the whole encoder again."
        )
    is_same = model.config.hidden_size == spec.width
    if copy := hub.local_folder(spec.name):
        if spec.revision.startswith(_HASH_PREFIX):
            is_same &= _hash_of_files(copy) == spec.revision
        elif expected := _SAMPLE_HASHES.get((spec.revision, spec.layers[-1])):
            is_same &= _hash_of_sample(model) == expected
    if not is_same:
        return "is not the one that the model was trained on. Restore it, or train the model again."
    return None


def _fault_of_tokenizer(tokenizer: Any, model: Any) -> str | None:
    if not tokenizer.is_fast:
        return "has a tokenizer that gives no character offsets. Choose another encoder."
    if tokenizer.sep_token_id is None and tokenizer.eos_token_id is None:
        return "has a tokenizer with no separator or end token. Choose another encoder."
    known = model.get_input_embeddings().num_embeddings
    if not len(tokenizer.all_special_ids) < tokenizer.vocab_size <= known:
        return (
            f"has a tokenizer of {tokenizer.vocab_size:,} pieces, and weights for {known:,}. "
            "Copy the whole encoder again."
        )
    return None
