"""Asking about several documents at once, and about each a window at a time."""

import json
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from scorer import InputError
from scorer.files import atomic_write
from scorer.problems import quoted
from scorer.repair.record import Repair

from .. import Document, Mention, Resolution
from ..metered import Metered, UnusableAnswer
from .endpoint import VERSION, Endpoint, Reply, Request
from .grouping import Grouping
from .inline import Inline
from .options import Options
from .prompting import Prompt
from .ways import Way
from .windows import Windows

_WAYS: dict[str, type[Way]] = {"inline": Inline, "group": Grouping}
# So that few requests wait for a batch's longest document.
_DOCUMENTS_PER_THREAD = 4


class LanguageModel(Metered):
    def __init__(self, options: Options) -> None:
        self._options, self._way = options, _WAYS[options.way]
        self.NEEDS = self._way.needs
        self.usage = Counter(requests=0)
        self.batch_size = _DOCUMENTS_PER_THREAD * options.concurrency
        self._prompt = Prompt(options, self._way)
        self._endpoint = Endpoint(options, self.usage)

    def close(self) -> None:
        self._endpoint.close()

    def batch(
        self, pairs: Sequence[tuple[Document, Sequence[Mention]]]
    ) -> list[Resolution | InputError]:
        ended, faults = Event(), list[InputError]()

        def attempt(document: Document, mentions: Sequence[Mention]) -> Resolution | InputError:
            if faults and not self.conditions.keep_going:
                return faults[0]
            try:
                return self._resolve(self._way(document, mentions), ended)
            except InputError as error:
                faults.extend([error] * (not isinstance(error, UnusableAnswer)))
                return error

        pool = ThreadPoolExecutor(self._options.concurrency)
        try:
            return list(pool.map(attempt, *zip(*pairs, strict=True)))
        finally:
            # After Ctrl-C in a notebook, nothing more is to be paid for.
            ended.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _resolve(self, way: Way, ended: Event) -> Resolution:
        options, size = self._options, len(way.document.forms)
        windows = Windows(way.document, options.window, options.overlap)
        done, start, asked, unusable = 0, -1, 0, list[str]()
        while done < size and not ended.is_set():
            window = windows.after(done, start)
            start, reached = window.start, None
            if fields := way.fields(window, options.carry):
                asked += 1
                messages = self._prompt.messages(fields, way.document)
                reply, reached = self._ask(
                    self._endpoint.request(messages, way.schema), way, window
                )
                if reply and not reached:
                    unusable.append("cut off, at " * reply.is_cut_off + quoted(reply.text.strip()))
                    detail = f"{window.stop - done:,} words are unanswered: {unusable[-1]}"
                    way.repairs.append(Repair("unusable answer", done, detail))
            done = reached or window.stop
        if unusable and len(unusable) == asked:
            raise UnusableAnswer(f"the model gave no usable answer ({unusable[0]}).")
        return way.resolution()

    def _ask(self, request: Request, way: Way, window: range) -> tuple[Reply | None, int | None]:
        """The reply, unless this is a dry run, and how far it goes if it is usable."""
        cache, endpoint = self.conditions.cache, self._endpoint
        kept = endpoint.kept(request, cache)
        if self.conditions.dry_run and not kept:
            characters = sum(len(message["content"]) for message in request.body["messages"])
            endpoint.count({"requests": 1, "prompt characters": characters})
            return None, None
        reply = kept or endpoint.send(request)
        reached = way.take(window, reply.text, reply.is_cut_off)
        # Unless our own limit cut it short, the server may do better once it is set up anew.
        at_limit = reply.completion_tokens >= (self._options.max_tokens or float("inf"))
        if cache and not kept and (reached or at_limit or not reply.is_cut_off):
            cache.put(request.hash, reply._asdict())
        if not self.conditions.dry_run:
            self._save(request, reply, window)
        return reply, reached

    def _save(self, request: Request, reply: Reply, window: range) -> None:
        if folder := self._options.answers:
            folder.mkdir(parents=True, exist_ok=True)
            record = {"version": VERSION, "words": [window.start, window.stop]}
            record |= {"request": request.body, "reply": reply._asdict()}
            with atomic_write(folder / f"{request.hash[:16]}.json") as stream:
                stream.write(json.dumps(record, indent=1).encode())
