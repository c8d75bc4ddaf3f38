"""Chat completions from the server or the cache. The client library retries and waits."""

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

from ..metered import Store
from .options import Options

# Of a reply in the cache.
VERSION = 1
Message = dict[str, str]
_ABOUT_SCHEMA = re.compile(r"response_format|schema|structured|grammar", re.IGNORECASE)
# A local server may be started with a key such as "x", which is no secret and is in every text.
_SHORTEST_SECRET = 8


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
    # Of all that decides the reply.
    hash: str


class Endpoint:
    def __init__(self, options: Options, usage: Counter[str]) -> None:
        self._options, self._usage, self._lock = options, usage, Lock()
        self._url = options.url.rstrip("/").removesuffix("/chat/completions")
        self._takes_schema = True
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
        options = self._options
        body: dict[str, Any] = {"model": options.model, "messages": messages}
        optional = {
            "temperature": options.temperature,
            "max_completion_tokens": options.max_tokens,
            "response_format": _format_of(schema) if schema and options.schema else None,
        }
        body |= {name: value for name, value in optional.items() if value is not None}
        body |= options.extra_fields
        content = json.dumps(["reply", VERSION, self._url, body], sort_keys=True)
        return Request(body, hashlib.sha256(content.encode()).hexdigest())

    def kept(self, request: Request, cache: Store | None) -> Reply | None:
        stored = cache.get(request.hash) if cache else None
        self.count({"replies from the cache": 1} if stored else {})
        return Reply(**stored) if stored else None

    def send(self, request: Request) -> Reply:
        tries = self._options.retries + 1
        for _ in range(tries):
            reply = self._post(request.body)
            used = {"prompt tokens": reply.prompt_tokens, "reply tokens": reply.completion_tokens}
            self.count(used)
            if reply.text.strip() or reply.is_cut_off:
                return reply
        raise InputError(f"{self._url} gave an empty reply, {tries} times.")

    def _post(self, body: Mapping[str, Any]) -> Reply:
        fields = {n: v for n, v in body.items() if n != "response_format" or self._takes_schema}
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=fields.pop("model"), messages=fields.pop("messages"), extra_body=fields
            )
        except openai.APIStatusError as error:
            is_refusal = error.status_code in (400, 422) and _ABOUT_SCHEMA.search(error.message)
            if not (is_refusal and "response_format" in fields):
                raise InputError(self._cause(error)) from None
            self._takes_schema = False
            self.count({"schemas refused": 1})
            return self._post(body)
        except openai.APITimeoutError:
            cause = f"{self._url} gave no reply within {self._options.timeout:g} seconds"
            raise InputError(f"{cause}. Raise timeout, or lower window.") from None
        except openai.APIConnectionError as error:
            cause = self._hidden(str(error.__cause__ or error))
            raise InputError(f"{self._url} cannot be reached: {cause}") from None
        return self._reply_in(response.text)

    def _reply_in(self, content: str) -> Reply:
        if not content.strip():
            return Reply("", None)
        try:
            data = json.loads(content)
            if data["choices"] == []:
                return Reply("", None)
            choice, usage = data["choices"][0], data.get("usage") or {}
            text = choice["message"].get("content") or choice["message"].get("refusal") or ""
            tokens = (int(usage.get(f"{side}_tokens") or 0) for side in ("prompt", "completion"))
            return Reply(self._hidden(text + ""), choice.get("finish_reason"), *tokens)
        except (ValueError, LookupError, TypeError, AttributeError):
            cause = f"{self._url} sent no chat completion, but {quoted(self._hidden(content), 200)}"
            raise InputError(f"{cause}.") from None

    def _cause(self, error: openai.APIStatusError) -> str:
        status = f"{self._url} answered {error.status_code}"
        if error.status_code == 401:
            # Its message may quote a part of the key.
            return f"{status}: it needs a valid key in {self._options.key_variable}."
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        hint = " Check url, which usually ends in /v1, and model." * (error.status_code == 404)
        return f"{status}: {quoted(self._hidden(str(said or '')), 400)}.{hint}"

    def _hidden(self, text: str) -> str:
        key = self._options.key
        return text.replace(key, "(the key)") if len(key) >= _SHORTEST_SECRET else text


def _format_of(schema: Mapping[str, Any]) -> dict[str, Any]:
    named = {"name": "coreference", "strict": True, "schema": schema}
    return {"type": "json_schema", "json_schema": named}
