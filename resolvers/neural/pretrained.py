"""Finding and loading a pretrained transformer, from the Hugging Face hub or a folder.

transformers is imported inside functions: it takes seconds, and stored vectors do not need it.
"""

import gc
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from scorer import InputError
from scorer.problems import quoted

FOLDER_VARIABLE = "HARNESS_ENCODERS"
# The layers used of a 12-layer encoder, scaled for other depths. The top ones specialize in
# predicting masked words, and say less about syntax and coreference.
_LAYERS_OF_TWELVE = (2, 6, 8, 10)


class EncoderSpec(NamedTuple):
    """Everything that the vectors depend on. A model folder records it."""

    name: str
    # A commit on the hub, or the hash of a folder's weights.
    revision: str
    layers: tuple[int, ...]
    width: int


@contextmanager
def _load_errors(name: str) -> Iterator[None]:
    from transformers.utils import logging

    # Otherwise it lists the weights of each layer that is left out.
    logging.set_verbosity_error()
    try:
        yield
    except Exception as error:  # The hub's clients share no base class for their errors.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"the encoder {quoted(name, 200)} could not be loaded ({cause}). Check its name and "
            f"your connection to huggingface.co. Offline, put a copy of it in a folder named "
            f"{quoted(Path(name).name)}, within a folder that {FOLDER_VARIABLE} names."
        ) from error


def _folder(name: str) -> Path | None:
    copies = os.environ.get(FOLDER_VARIABLE)
    places = [Path(copies, Path(name).name)] if copies else []
    return next((place for place in (*places, Path(name)) if place.is_dir()), None)


def _source(name: str, revision: str | None) -> dict[str, Any]:
    folder = _folder(name)
    return {
        "pretrained_model_name_or_path": str(folder or name),
        "revision": None if folder else revision,
        "trust_remote_code": False,
    }


def describe(name: str, depth: int | None = None) -> EncoderSpec:
    """Pin the encoder's current revision, and choose its layers.

    `depth` is the highest layer to use.
    """
    from huggingface_hub import hf_hub_download
    from transformers import AutoConfig

    with _load_errors(name):
        if folder := _folder(name):
            revision = _hash_of_weights(folder)
            name = str(folder.resolve()) if Path(name).is_dir() else name
        else:
            revision = Path(hf_hub_download(name, "config.json")).parent.name
        config = AutoConfig.from_pretrained(**_source(name, revision))
    top = config.num_hidden_layers * _LAYERS_OF_TWELVE[-1] / 12 if depth is None else depth
    if not 0 < top <= config.num_hidden_layers:
        raise InputError(f"depth must be from 1 to {config.num_hidden_layers} for this encoder.")
    layers = {max(1, round(top * layer / _LAYERS_OF_TWELVE[-1])) for layer in _LAYERS_OF_TWELVE}
    return EncoderSpec(name, revision, tuple(sorted(layers)), config.hidden_size)


def _hash_of_weights(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"sha256-{digest.hexdigest()}"


def load(spec: EncoderSpec) -> tuple[Any, Any]:
    """Return the tokenizer, and the model cut after the last layer that is used."""
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging

    is_hashed = spec.revision.startswith("sha256-")
    source = _source(spec.name, None if is_hashed else spec.revision)
    with _load_errors(spec.name):
        # A download shows its own progress; this bar is for reading the weights from disk.
        logging.set_tqdm_hook(_hidden_bar)
        tokenizer = AutoTokenizer.from_pretrained(**source)
        path = source.pop("pretrained_model_name_or_path")
        model = AutoModel.from_pretrained(
            path, **source, num_hidden_layers=spec.layers[-1], use_safetensors=True, dtype="float32"
        )
    # Loading leaves reference cycles through our callers' frames. Until they are collected, they
    # keep the first text's vectors in memory: 6 KB a piece, or about 900 MB for a novel.
    gc.collect()
    folder = _folder(spec.name)
    has_other_weights = folder and is_hashed and _hash_of_weights(folder) != spec.revision
    if has_other_weights or model.config.hidden_size != spec.width:
        raise InputError(
            f"the encoder in {folder or spec.name} is not the one that the model was trained on. "
            "Restore it, or train the model again."
        )
    return tokenizer, model.eval().requires_grad_(False)


def _hidden_bar(factory: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return factory(*arguments, **options | {"disable": True})
