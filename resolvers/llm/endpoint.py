"""Send chat completion requests. The client library does the retrying and waiting."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from threading import Lock
from typing import Any, NamedTuple

import openai

from scorer import InputError
from scorer.problems import quoted

from .options import Options

# The version of a stored reply, in the cache and in the folder of answers.
VERSION = 1
Message = dict[str, str]
_NOT_FOUND_HINT = " Check url, which usually ends in /v1, and model."
_ABOUT_SCHEMA = re.compile(r"response_format|schema|structured|grammar", re.IGNORECASE)
# A local server may be started with a key such as "x", which is no secret and occurs in any text.
_MIN_SECRET_LENGTH = 8


class Reply(NamedTuple):
    text: str
    finish_reason: str | None
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def is_cut_off(self) -> bool:
        return self.finish_reason in ("length", "content_filter")


class Request(NamedTuple):
    body: dict[str, Any]
    # A hash of everything that determines the reply.
    cache_key: str


class Endpoint:
    """A connection to the server, which adds what it uses to `usage`. Threads may share it."""

    def __init__(self, options: Options, usage: Counter[str]) -> None:
        self._options, self._usage, self._lock = options, usage, Lock()
        self._url = options.url.rstrip("/").removesuffix("/chat/completions")
        self._accepts_schema = True
        hooks = {"request": [lambda _: self.count({"requests": 1})]}
        self._client = openai.OpenAI(
            base_url=self._url,
            # The library insists on a key, and a server that needs none ignores it.
            api_key=options.key or "none",
            timeout=options.timeout,
            max_retries=options.retries,
            http_client=openai.DefaultHttpxClient(event_hooks=hooks, follow_redirects=False),
        )

    def close(self) -> None:
        self._client.close()

    def count(self, used: Mapping[str, int]) -> None:
        with self._lock:
            self._usage.update(used)

    def request(self, messages: Sequence[Message], schema: Mapping[str, Any] | None) -> Request:
        """Build a request, which asks for an answer in `schema` if there is one."""
        options = self._options
        body: dict[str, Any] = {"model": options.model, "messages": messages}
        optional = {"temperature": options.temperature, "max_completion_tokens": options.max_tokens}
        body |= {name: value for name, value in optional.items() if value is not None}
        if schema and options.schema:
            named = {"name": "coreference", "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        body |= options.extra_fields
        content = json.dumps(["reply", VERSION, self._url, body], sort_keys=True)
        return Request(body, hashlib.sha256(content.encode()).hexdigest())

    def send(self, request: Request) -> Reply:
        """Send a request, and send it again while the reply is empty."""
        tries = self._options.retries + 1
        for _ in range(tries):
            reply = self._post(request.body)
            used = {"prompt tokens": reply.prompt_tokens, "reply tokens": reply.completion_tokens}
            self.count(used)
            if reply.text.strip() or reply.is_cut_off:
                return reply
        raise InputError(f"{self._url} gave an empty reply, {tries} times.")

    def _post(self, body: Mapping[str, Any]) -> Reply:
        """Post a request. Once the server has refused a schema, none is sent any more."""
        fields = {n: v for n, v in body.items() if n != "response_format" or self._accepts_schema}
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=fields.pop("model"), messages=fields.pop("messages"), extra_body=fields
            )
        except openai.APIStatusError as error:
            is_refusal = error.status_code in (400, 422) and _ABOUT_SCHEMA.search(error.message)
            if not (is_refusal and "response_format" in fields):
                raise InputError(self._describe_error(error)) from None
            self._accepts_schema = False
            self.count({"schemas refused": 1})
            return self._post(body)
        except openai.APITimeoutError:
            cause = f"{self._url} gave no reply within {self._options.timeout:g} seconds"
            raise InputError(f"{cause}. Raise timeout, or lower window.") from None
        except openai.APIConnectionError as error:
            cause = self._redact(str(error.__cause__ or error))
            raise InputError(f"{self._url} cannot be reached: {cause}") from None
        return self._parse_reply(response.text)

    def _parse_reply(self, content: str) -> Reply:
        try:
            if not content.strip() or (data := json.loads(content))["choices"] == []:
                return Reply("", None)
            choice, usage = data["choices"][0], data.get("usage") or {}
            text = choice["message"].get("content") or choice["message"].get("refusal") or ""
            tokens = (int(usage.get(f"{side}_tokens") or 0) for side in ("prompt", "completion"))
            # Adding "" raises TypeError for content that is not a string.
            return Reply(self._redact(text + ""), choice.get("finish_reason"), *tokens)
        except (ValueError, LookupError, TypeError, AttributeError):
            cause = f"{self._url} sent no chat completion, but {quoted(self._redact(content), 200)}"
            raise InputError(f"{cause}.") from None

    def _describe_error(self, error: openai.APIStatusError) -> str:
        status, body = f"{self._url} answered {error.status_code}", error.body
        if error.status_code == 401:
            # Its message may quote a part of the key.
            return f"{status}: it needs a valid key in {self._options.key_variable}."
        message = body.get("message", body) if isinstance(body, dict) else body
        hint = _NOT_FOUND_HINT if error.status_code == 404 else ""
        return f"{status}: {quoted(self._redact(str(message or '')), 400)}.{hint}"

    def _redact(self, text: str) -> str:
        key = self._options.key
        return text.replace(key, "(the key)") if len(key) >= _MIN_SECRET_LENGTH else text
