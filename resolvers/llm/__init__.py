"""A language model behind an OpenAI-compatible chat endpoint."""

from importlib.util import find_spec

from scorer import InputError

from ..contract import Resolve
from .options import Options

__all__ = ["Options", "load"]


def load(options: Options) -> Resolve:
    if not find_spec("openai"):
        raise InputError(
            "install the extra 'llm' with `pip install '.[llm]'` in coref-harness's folder."
        )
    from .resolver import LanguageModel

    return LanguageModel(options)
