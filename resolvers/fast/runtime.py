"""Running exported graphs on ONNX Runtime."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import ArrayLike
from tokenizers import Tokenizer

from scorer import InputError
from scorer.problems import quoted

from ..neural import DEVICE_VARIABLE
from ..neural.encoder import Encoder, EncoderSpec
from ..neural.features import Array
from ..neural.windows import Vocabulary, Window, plain_tokenizer
from .card import ENCODER, TOKENIZER, ExportedCard, graph_file

# ONNX Runtime's name for each device, the best first.
_PROVIDERS = {
    "cuda": "CUDAExecutionProvider",
    "rocm": "ROCMExecutionProvider",
    "dml": "DmlExecutionProvider",
    "cpu": "CPUExecutionProvider",
}
_ONLY_FATAL_ERRORS = 4


def providers() -> list[tuple[str, dict[str, str]]]:
    """Return the provider that HARNESS_DEVICE names, or else the best one, and then the CPU's."""
    installed = onnxruntime.get_available_providers()
    found = [name for name, provider in _PROVIDERS.items() if provider in installed]
    wanted = os.environ.get(DEVICE_VARIABLE) or found[0]
    name, _, number = wanted.partition(":")
    if name not in found:
        cause = f"{DEVICE_VARIABLE} is {quoted(wanted)}, but ONNX Runtime has only"
        raise InputError(f"{cause} {', '.join(found)}.")
    chosen = {_PROVIDERS[name]: {"device_id": number} if number else {}, _PROVIDERS["cpu"]: {}}
    return list(chosen.items())


def _threads() -> int:
    """Follow OMP_NUM_THREADS, as torch and NumPy do. 0 means all cores."""
    given = os.environ.get("OMP_NUM_THREADS", "")
    return int(given) if given.isdecimal() else 0


@cache
def _share_memory_pool() -> None:
    """Give all graphs one pool, as large as the largest step needs.

    Without a pool, the holes that tensors leave in the heap grow with every text.
    """
    kinds = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    memory = onnxruntime.OrtMemoryInfo("Cpu", *kinds)
    onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))


class OnnxSteps:
    """Implements `Steps`. A graph is loaded when it is first run."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        """`read` returns the content of one of the model's files."""
        self._read = read
        self._session = cache(self._new_session)

    def _new_session(self, step: str, process: int) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _ONLY_FATAL_ERRORS
        options.intra_op_num_threads = _threads()
        # Each graph has threads of its own, which must rest while another graph runs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        _share_memory_pool()
        options.add_session_config_entry("session.use_env_allocators", "1")
        # A pattern is kept for each shape of input, and few shapes recur.
        options.enable_mem_pattern = False
        graph = self._read(graph_file(step))
        # On a CPU, this fused operator takes several times as long as its two parts.
        slower = ["SkipLayerNormFusion"]
        return onnxruntime.InferenceSession(graph, options, providers(), disabled_optimizers=slower)

    def __call__(self, step: str, *inputs: ArrayLike) -> Sequence[Array]:
        # A forked process has none of its parent's threads, so it needs sessions of its own.
        session = self._session(step, os.getpid())
        # Inputs are named by their number. A graph lacks those that its step never reads.
        names = (node.name for node in session.get_inputs())
        feed = {name: np.ascontiguousarray(inputs[int(name.split("_")[1])]) for name in names}
        outputs: list[Array] = session.run(None, feed)
        return outputs


class OnnxTransformer(NamedTuple):
    """Implements `Transformer`."""

    vocabulary: Vocabulary
    steps: OnnxSteps

    def run(self, windows: Sequence[Window]) -> list[Array]:
        # One at a time, since int8's scales would make each depend on the rest of its batch.
        return [self.steps(ENCODER, np.array([w.ids], np.int64))[0][0, w.kept] for w in windows]


class OnnxEncoder(Encoder):
    def __init__(self, card: ExportedCard, read: Callable[[str], bytes]) -> None:
        stored = card.encoder
        super().__init__(EncoderSpec(stored.name, stored.revision, stored.layers, stored.width))
        self._card, self._read = card, read

    def _load(self) -> OnnxTransformer:
        card, tokenizer = self._card, plain_tokenizer(Tokenizer.from_buffer(self._read(TOKENIZER)))
        vocabulary = Vocabulary(tokenizer, card.start, card.separator, card.max_length)
        return OnnxTransformer(vocabulary, OnnxSteps(self._read))
