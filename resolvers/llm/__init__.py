"""A language model behind an OpenAI-compatible chat endpoint."""

from importlib.util import find_spec

from scorer import InputError

from ..contract import Resolve
from .options import Options

__all__ = ["Options", "load"]


def load(options: Options) -> Resolve:
    """Return the resolver, or say how to install the client library that it needs."""
    if not find_spec("openai"):
        raise InputError(
            "install the extra 'llm' with `pip install '.[llm]'` in coref-harness's folder."
        )
    # Imported here, so that the options can be listed without the extra.
    from .resolver import LanguageModel

    return LanguageModel(options)
