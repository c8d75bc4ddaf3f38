"""The resolver: it works on several documents at once, and on each a window at a time."""

import json
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

from msgspec.structs import asdict

from scorer import InputError
from scorer.files import atomic_write
from scorer.problems import quoted
from scorer.repair.record import Repair

from .. import Document, Mention, Resolution
from ..metered import Metered, UnusableAnswer
from .endpoint import VERSION, Endpoint, Request
from .grouping import GroupingStrategy
from .inline import InlineStrategy
from .options import Options
from .prompting import Prompt
from .reply import Reply
from .strategy import Strategy
from .windows import Windows

_STRATEGIES: dict[str, type[Strategy]] = {"inline": InlineStrategy, "group": GroupingStrategy}
# With several documents for each thread, few threads sit idle while the longest one finishes.
_DOCUMENTS_PER_THREAD = 4
_FILE_NAME_LENGTH = 16


class LanguageModel(Metered):
    def __init__(self, options: Options) -> None:
        self._options, self._strategy = options, _STRATEGIES[options.way]
        self.NEEDS = self._strategy.needs
        self.usage = Counter(requests=0)
        self.batch_size = _DOCUMENTS_PER_THREAD * options.concurrency
        self._prompt = Prompt(options, self._strategy)
        self._endpoint = Endpoint(options, self.usage)

    def close(self) -> None:
        self._endpoint.close()

    def batch(
        self, pairs: Sequence[tuple[Document, Sequence[Mention]]]
    ) -> list[Resolution | InputError]:
        stopped, errors = Event(), list[InputError]()

        def try_resolve(document: Document, mentions: Sequence[Mention]) -> Resolution | InputError:
            if errors and not self.conditions.keep_going:
                return errors[0]
            try:
                return self._resolve(self._strategy(document, mentions), stopped)
            except InputError as error:
                if not isinstance(error, UnusableAnswer):
                    errors.append(error)
                return error

        pool = ThreadPoolExecutor(self._options.concurrency)
        try:
            return list(pool.map(try_resolve, *zip(*pairs, strict=True)))
        finally:
            # After Ctrl-C in a notebook the process lives on, and must send no more requests.
            stopped.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _resolve(self, strategy: Strategy, stopped: Event) -> Resolution:
        options, size = self._options, len(strategy.document.forms)
        windows = Windows(strategy.document, options.window, options.overlap)
        answered, start, requests, unusable = 0, -1, 0, list[str]()
        while answered < size and not stopped.is_set():
            window = windows.after(answered, start)
            start, reached = window.start, None
            if fields := strategy.prompt_fields(window, options.carry):
                requests += 1
                messages = self._prompt.messages(fields, strategy.document)
                request = self._endpoint.request(messages, strategy.schema)
                reply, reached = self._ask(request, strategy, window)
                if reply and not reached:
                    text = quoted(reply.text.strip())
                    cut_off = f"cut off by {quoted(reply.finish_reason or '')}, at {text}"
                    unusable.append(cut_off if reply.is_cut_off else text)
                    detail = f"{window.stop - answered:,} words are unanswered: {unusable[-1]}"
                    strategy.repairs.append(Repair("unusable answer", answered, detail))
            answered = reached or window.stop
        if unusable and len(unusable) == requests:
            raise UnusableAnswer(f"the model gave no usable answer ({unusable[0]}).")
        return strategy.resolution()

    def _ask(
        self, request: Request, strategy: Strategy, window: range
    ) -> tuple[Reply | None, int | None]:
        """Get a reply from the cache or the server, and give it to the strategy.

        Return the reply, or None if a dry run only counted the request, and the position that the
        reply reaches, or None if it is unusable.
        """
        cache, _, dry_run = self.conditions
        cached: Reply | None = cache.get(request.cache_key, Reply) if cache else None
        # Version 0.1.0 stored replies that the server had broken off.
        if cached and cached.has_failed:
            cached = None
        if cached:
            self._endpoint.count({"replies from the cache": 1})
        elif dry_run:
            characters = sum(len(message["content"]) for message in request.body["messages"])
            self._endpoint.count({"requests": 1, "prompt characters": characters})
            return None, None
        reply = cached or self._endpoint.send(request)
        reached = strategy.read_answer(window, reply.text, reply.is_cut_off)
        # If the server's limit made a reply unusable, don't cache it: that limit may be raised.
        at_our_limit = reply.completion_tokens >= (self._options.max_tokens or float("inf"))
        if cache and not cached and (reached or at_our_limit or not reply.is_cut_off):
            cache.put(request.cache_key, reply)
        if (folder := self._options.answers) and not dry_run:
            _save_answer(folder, request, reply, window)
        return reply, reached


def _save_answer(folder: Path, request: Request, reply: Reply, window: range) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    record = {"version": VERSION, "words": [window.start, window.stop]}
    record |= {"request": request.body, "reply": asdict(reply)}
    with atomic_write(folder / f"{request.cache_key[:_FILE_NAME_LENGTH]}.json") as stream:
        stream.write(json.dumps(record, indent=1).encode())
