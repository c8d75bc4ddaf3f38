"""Keeping the first stage of a two-stage resolver, so that a new cast does not repeat it."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from typing import Any

from resolvers import Resolution
from resolvers.two_stage import TwoStage

from ..plugins.loading import Request
from .cache import Cache, cache_key, document_content


class KeptScores:
    """A `StageRunner` that keeps one batch's scores in memory, and in the cache if there is one."""

    def __init__(self, cache: Cache | None, identity: object) -> None:
        """`identity` is the resolver's part of a cache key."""
        self._cache, self._identity = cache, identity
        self._scores: dict[str, Any] = {}

    def __call__(self, resolver: TwoStage[Any], requests: Sequence[Request]) -> list[Resolution]:
        """Decode each request, and score only those whose scores are not kept."""
        keys = [
            cache_key("scores", self._identity, document_content(r.document), r.mentions)
            for r in requests
        ]
        missing = {k: r for k, r in zip(keys, requests, strict=True) if not self._has(resolver, k)}
        pairs = [(request.document, list(request.mentions)) for request in missing.values()]
        for key, scores in zip(missing, resolver.score(pairs) if pairs else (), strict=True):
            self._scores[key] = scores
            if self._cache:
                self._cache.put(key, b64encode(resolver.pack_scores(scores)).decode())
        return [
            resolver.decode(request.document, self._scores[key], request.cast)
            for key, request in zip(keys, requests, strict=True)
        ]

    def _has(self, resolver: TwoStage[Any], key: str) -> bool:
        if key not in self._scores and self._cache and (entry := self._cache.get(key, str)):
            try:
                self._scores[key] = resolver.unpack_scores(b64decode(entry))
            except ValueError:
                return False
        return key in self._scores
