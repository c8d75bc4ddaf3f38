"""Getting a resolver's answers: from the cache, in a batch, or one by one."""

from collections.abc import Iterator, Sequence
from time import perf_counter
from typing import NamedTuple

from resolvers import Resolution
from resolvers.metered import Conditions, UnusableAnswer

from ..plugins.blame import ResolverError, blamed_on
from ..plugins.loading import Given, Loaded
from .cache import Cache, content_of, key_of
from .settings import RunSettings
from .stored_resolutions import from_data, to_data


class Question(NamedTuple):
    given: Given
    # The document's name in messages.
    where: str


class Answer(NamedTuple):
    resolution: Resolution
    seconds: float


class Asker:
    """With `keep_going`, a failure is given in place of the answer; otherwise it is raised."""

    def __init__(self, loaded: Loaded, settings: RunSettings) -> None:
        self._loaded, self._keep_going = loaded, settings.keep_going
        self._sits_out = settings.dry_run and not loaded.metered
        cache = Cache(settings.cache) if settings.cache else None
        if loaded.metered:
            loaded.metered.conditions = Conditions(cache, settings.keep_going, settings.dry_run)
        self._cache = cache if cache and not loaded.metered and loaded.identity else None

    def answers(self, questions: Sequence[Question]) -> list[Answer | ResolverError]:
        if self._sits_out:
            return [Answer(Resolution([]), 0.0) for _ in questions]
        found: dict[int, Answer | ResolverError] = {}
        keys = [self._key(question) for question in questions]
        for at, key in enumerate(keys):
            if self._cache and (data := self._cache.get(key)):
                found[at] = Answer(from_data(data), data["seconds"])
        missing = [at for at in range(len(questions)) if at not in found]
        for at, answer in zip(missing, self._ask([questions[at] for at in missing]), strict=True):
            found[at] = answer
            if self._cache and isinstance(answer, Answer):
                doing = f"to give its evidence on {questions[at].where}"
                with blamed_on(self._loaded.resolver.name, doing):
                    data = to_data(answer.resolution) | {"seconds": answer.seconds}
                self._cache.put(keys[at], data)
                # Features may be iterators, which storing has used up.
                found[at] = Answer(from_data(data), answer.seconds)
        return [found[at] for at in range(len(questions))]

    def _key(self, question: Question) -> str:
        if not self._cache:
            return ""
        document, mentions = question.given
        return key_of("resolver", self._loaded.identity, content_of(document), mentions)

    def _ask(self, questions: Sequence[Question]) -> Iterator[Answer | ResolverError]:
        loaded, results, share = self._loaded, None, 0.0
        if questions and loaded.has_batch:
            started = perf_counter()
            try:
                results = loaded.batch([one.given for one in questions], questions[0].where)
            except ResolverError:
                # Asking one by one then shows which documents are at fault.
                if not self._keep_going:
                    raise
            share = (perf_counter() - started) / len(questions)
        for at, (given, where) in enumerate(questions):
            started = perf_counter()
            try:
                if results:
                    resolution = loaded.checked(results[at], given, where)
                else:
                    resolution = loaded.resolve(given, where)
            except ResolverError as error:
                if not self._keep_going and not isinstance(error.__cause__, UnusableAnswer):
                    raise
                yield error
            else:
                yield Answer(resolution, share + perf_counter() - started)
