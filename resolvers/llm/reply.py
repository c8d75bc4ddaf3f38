"""A server's reply, in the shapes that the services which follow OpenAI's API give it."""

import json
import re
from http import HTTPStatus
from typing import Any, NamedTuple

from msgspec import Struct, ValidationError, convert

from scorer.schema import Count

# Mistral has "model_length". Gemini adds a cause, as in "content_filter: RECITATION".
_CUT_OFF = "length", "model_length", "content_filter"
# The server broke off: OpenRouter's, Mistral's, vLLM's and DeepSeek's words for it.
_FAILED = "error", "abort", "aborted", "insufficient_system_resource"
_ERROR_STATUS = re.compile("[45][0-9][0-9]")


class Reply(Struct, frozen=True):
    """What is used of a completion. This is also the schema of its entry in the cache."""

    text: str
    finish_reason: str | None
    prompt_tokens: Count = 0
    completion_tokens: Count = 0

    @property
    def is_cut_off(self) -> bool:
        return (self.finish_reason or "").startswith(_CUT_OFF)

    @property
    def has_failed(self) -> bool:
        return self.finish_reason in _FAILED


class Failure(NamedTuple):
    """An error that a response's body reports, whatever its HTTP status."""

    # The status that it stands for.
    status: int
    message: str
    is_quota_exhausted: bool = False


class _Part(Struct):
    type: str = "text"
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message | None = None
    finish_reason: str | None = None
    error: Any = None


class _Usage(Struct):
    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None


class _Body(Struct):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None


def _parse(content: str) -> _Body:
    try:
        return convert(json.loads(content), _Body)
    except (ValueError, ValidationError, RecursionError):
        return _Body()


def reply_in(content: str) -> Reply | None:
    """Return the reply in a response's body, or None if that is no chat completion."""
    body = _parse(content)
    if not body.choices:
        return Reply("", None) if body.choices == [] or not content.strip() else None
    choice, usage = body.choices[0], body.usage or _Usage()
    message = choice.message or _Message()
    text = message.content or message.refusal or ""
    if isinstance(text, list):
        # Parts of other types hold the model's reasoning.
        text = "".join(part.text for part in text if part.type == "text")
    return Reply(text, choice.finish_reason, usage.prompt_tokens or 0, usage.completion_tokens or 0)


def failure_in(content: str) -> Failure | None:
    """Return the error in a response's body, if there is one."""
    body = _parse(content)
    choice = body.choices[0] if body.choices else _Choice()
    error = body.error or choice.error
    if not error and choice.finish_reason not in _FAILED:
        return None
    details = error if isinstance(error, dict) else {}
    message = details.get("message") or error or f"finish_reason is {choice.finish_reason}"
    code = details.get("code")
    status = int(str(code)) if _ERROR_STATUS.fullmatch(str(code)) else HTTPStatus.BAD_GATEWAY
    return Failure(status, str(message), "insufficient_quota" in (code, details.get("type")))
