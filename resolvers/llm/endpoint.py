"""Send chat completion requests. The client library does the retrying and waiting."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from threading import Lock
from typing import Any, NamedTuple

import openai
from msgspec.structs import replace

from scorer import InputError
from scorer.problems import quoted

from .headers import headers_to_send
from .options import Options
from .reply import Reply, failure_in, reply_in

# The version of a stored reply, in the cache and in the folder of answers.
VERSION = 1
Message = dict[str, str]
_NOT_FOUND_HINT = " Check url, which usually ends in /v1, and model."
_TEMPERATURE_HINT = " Reasoning models take no temperature: give temperature=none."
_REFUSED = 400, 422
_NEWER_LIMIT = "max_completion_tokens"
_ABOUT_SCHEMA = re.compile(r"response_format|schema|structured|grammar", re.IGNORECASE)
# A local server may be started with a key such as "x", which is no secret and occurs in any text.
_MIN_SECRET_LENGTH = 8


class Request(NamedTuple):
    body: dict[str, Any]
    # A hash of everything that determines the reply.
    cache_key: str


class Endpoint:
    """A connection to the server, which adds what it uses to `usage`. Threads may share it."""

    def __init__(self, options: Options, usage: Counter[str]) -> None:
        self._options, self._usage, self._lock = options, usage, Lock()
        self._url = options.address.geturl()
        # What the server takes, until it refuses it.
        self._accepts_schema = self._accepts_max_tokens = True
        hooks: dict[str, Any] = {"request": [self._before_request]}
        hooks["response"] = [self._after_response]
        self._client = openai.OpenAI(
            base_url=options.address._replace(query="").geturl(),
            default_query={"api-version": options.api_version} if options.api_version else None,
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

    def _before_request(self, request: Any) -> None:
        self.count({"requests": 1})
        headers = headers_to_send(request.headers, self._options)
        request.headers.clear()
        request.headers.update(headers)

    def _after_response(self, response: Any) -> None:
        """Count the tokens, and let the library know which failures are worth a retry."""
        response.read()
        if reply := reply_in(response.text):
            used = {"prompt tokens": reply.prompt_tokens, "reply tokens": reply.completion_tokens}
            self.count(used)
        if failure := failure_in(response.text):
            # OpenRouter has sent its 200 by the time that a model fails.
            if response.is_success:
                response.status_code = failure.status
            if failure.is_quota_exhausted:
                response.headers["x-should-retry"] = "false"

    def request(self, messages: Sequence[Message], schema: Mapping[str, Any] | None) -> Request:
        """Build a request, which asks for an answer in `schema` if there is one."""
        options = self._options
        body: dict[str, Any] = {"model": options.model, "messages": messages}
        optional = {"temperature": options.temperature, _NEWER_LIMIT: options.max_tokens}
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
            if reply.text.strip() or reply.is_cut_off:
                return reply
        raise InputError(f"{self._url} gave an empty reply, {tries} times.")

    def _accepted_fields(self, body: Mapping[str, Any]) -> dict[str, Any]:
        """Return a request's fields in the form that this server takes."""
        fields = {n: v for n, v in body.items() if n != "response_format" or self._accepts_schema}
        # Ollama ignores the newer name, and some servers refuse both names together. OpenAI's
        # reasoning models refuse the older name, but say so.
        is_ours = self._options.max_tokens and _NEWER_LIMIT not in self._options.extra_fields
        if is_ours and self._accepts_max_tokens:
            fields.setdefault("max_tokens", fields.pop(_NEWER_LIMIT))
        return fields

    def _post(self, body: Mapping[str, Any]) -> Reply:
        """Post a request, and again in another form if the server refuses the first."""
        fields = self._accepted_fields(body)
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=fields.pop("model"), messages=fields.pop("messages"), extra_body=fields
            )
        except openai.APIStatusError as error:
            refusal = error.message if error.status_code in _REFUSED else ""
            if _NEWER_LIMIT in refusal and _NEWER_LIMIT in body.keys() - fields.keys():
                self._accepts_max_tokens = False
            elif _ABOUT_SCHEMA.search(refusal) and "response_format" in fields:
                self._accepts_schema = False
                self.count({"schemas refused": 1})
            else:
                raise InputError(self._describe_error(error)) from None
            return self._post(body)
        except openai.APITimeoutError:
            cause = f"{self._url} gave no reply within {self._options.timeout:g} seconds"
            raise InputError(f"{cause}. Raise timeout, or lower window.") from None
        except openai.APIConnectionError as error:
            cause = self._redact(str(error.__cause__ or error))
            raise InputError(f"{self._url} cannot be reached: {cause}") from None
        if not (reply := reply_in(response.text)):
            shown = quoted(self._redact(response.text), 200)
            raise InputError(f"{self._url} sent no chat completion, but {shown}.")
        return replace(reply, text=self._redact(reply.text))

    def _describe_error(self, error: openai.APIStatusError) -> str:
        status = f"{self._url} answered {error.status_code}"
        if error.status_code == 401:
            # Its message may quote a part of the key.
            return f"{status}: it needs a valid key in {self._options.key_variable}."
        failure = failure_in(error.response.text)
        message = failure.message if failure else error.response.text
        hint = _NOT_FOUND_HINT if error.status_code == 404 else ""
        is_refusal = error.status_code in _REFUSED and self._options.temperature is not None
        if is_refusal and "temperature" in message.lower():
            hint = _TEMPERATURE_HINT
        return f"{status}: {quoted(self._redact(message), 400)}.{hint}"

    def _redact(self, text: str) -> str:
        key = self._options.key
        return text.replace(key, "(the key)") if len(key) >= _MIN_SECRET_LENGTH else text
