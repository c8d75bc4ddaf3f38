"""The language model's options."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import SplitResult, parse_qs, urlsplit

from ..contract import CorpusPath

_DEFAULT_VARIABLE = "OPENAI_API_KEY"
_MINIMUMS = {"window": 20, "max_tokens": 1, "concurrency": 1}
_MINIMUMS |= dict.fromkeys(("overlap", "carry", "shots", "retries", "temperature"), 0)


@dataclass(frozen=True)
class Options:
    # The endpoint's base address, and the model's name there.
    url: str = ""
    model: str = ""
    # The environment variable that holds the API key.
    key_variable: str = _DEFAULT_VARIABLE
    # Send the headers that OPENAI_... variables set, even if the server is not OpenAI's.
    openai_headers: bool = False
    # The prompting strategy, and a prompt file to use in place of its built-in one.
    way: Literal["inline", "group"] = "inline"
    prompt: Path | None = None
    # A corpus for few-shot examples, how many to show, and the seed that samples them.
    examples: CorpusPath | None = None
    shots: int = 2
    seed: int = 0
    # In words. A window of None is the whole document. An overlap of None is chosen by `Windows`.
    window: int | None = 600
    overlap: int | None = None
    # How many earlier entities are listed in a later window's prompt.
    carry: int = 150
    # Whether to ask the server for structured output, if the strategy has a schema.
    schema: bool = True
    # None leaves these two to the server.
    temperature: float | None = 0.0
    max_tokens: int | None = None
    # Further fields of the request, as a JSON object.
    extra: str = "{}"
    # Requests at a time, seconds for each, and retries of one that fails.
    concurrency: int = 4
    timeout: float = 600.0
    retries: int = 5
    # A folder for the prompts and the raw answers.
    answers: Path | None = None

    def __post_init__(self) -> None:
        # No message quotes a value, which could be a key that was put in the wrong place.
        address = self.address
        if address.scheme not in ("http", "https") or not address.hostname or not self.model:
            raise ValueError(
                "give both url and model, as in llm:url=http://localhost:8000/v1,model=NAME"
            )
        query = f"api-version={self.api_version}" if self.api_version else ""
        if address.username or address.password or address.query != query:
            cause = "url may hold no password, and no query but api-version."
            raise ValueError(f"{cause} Put a key in {_DEFAULT_VARIABLE}")
        if self.key_variable != _DEFAULT_VARIABLE and not self.key:
            raise ValueError("key_variable must name an environment variable that holds the key")
        if not (self.key.isascii() and self.key.isprintable()):
            raise ValueError("the key holds a character that cannot be sent")
        for name, minimum in _MINIMUMS.items():
            if (value := getattr(self, name)) is not None and not value >= minimum:
                raise ValueError(f"{name} must be at least {minimum}")
        if self.window and 2 * (self.overlap or 0) > self.window:
            raise ValueError("overlap must be at most half of window")
        if not 0 < self.timeout < 1e6:
            raise ValueError("timeout must be a number of seconds above 0")
        # Reading it checks it.
        self.extra_fields  # noqa: B018

    @property
    def address(self) -> SplitResult:
        """The base address, which is `url` without any /chat/completions."""
        parts = urlsplit(self.url)
        return parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions"))

    @property
    def api_version(self) -> str:
        """The version that an address at Azure names, if any."""
        return parse_qs(self.address.query).get("api-version", [""])[0]

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable, "").strip()

    @property
    def extra_fields(self) -> dict[str, Any]:
        try:
            fields = json.loads(self.extra)
        except ValueError:
            fields = None
        if not isinstance(fields, dict):
            raise ValueError('extra must be a JSON object, such as {"top_p": 0.9}')
        return fields
