"""Calling resolvers, and turning their resolutions into responses that can be scored."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from time import perf_counter
from typing import TypeAlias

from resolvers import Resolution
from resolvers.english.detection import Detection, MentionOptions, detect
from resolvers.metered import Conditions, UnusableAnswer
from scorer import Document, InputError, Mention
from scorer.document import Annotation, Entity, Node, derived_head, is_empty, reading_order
from scorer.pairing import EmptyNodes

from ..plugins.errors import ResolverError, resolver_errors
from ..plugins.loading import LoadedResolver, Request, StageRunner
from ..plugins.output import Output
from ..plugins.resolver import Resolver
from .cache import Cache, cache_key, document_content
from .cached_resolution import CachedResolution, decode_resolution, encode_resolution
from .other_links import linked_mentions, with_other_links
from .settings import RunSettings
from .strip_gold import gold_mentions, strip_gold, word_nodes

# A resolution with the seconds that it took, or the failure that the run goes on after.
Answer: TypeAlias = tuple[Resolution, float] | ResolverError


class ResolverInput:
    """A document without its gold, and its mentions. Any number of resolvers can share it."""

    def __init__(
        self, document: Document, parsed: Document, gold: Sequence[Entity] | None, number: int
    ) -> None:
        """Prepare `document`, the `number`th of its run, with the trees of `parsed`.

        If there are `gold` entities, resolvers get their mentions in place of detected ones.
        """
        self.document, self.stripped = document, strip_gold(parsed)
        self._gold, self._gold_mentions, self._number = gold, gold_mentions(gold or ()), number
        self._detections: dict[MentionOptions, Detection] = {}

    def mentions(self, options: MentionOptions | None) -> Detection:
        """Return the mentions for a resolver. `options` is None if it needs none detected."""
        if self._gold is not None or options is None:
            return Detection(list(self._gold_mentions), frozenset())
        if options not in self._detections:
            self._detections[options] = detect(self.stripped, options)
        return self._detections[options]

    def request(self, options: MentionOptions | None) -> Request:
        """Return the arguments for a resolver with these detector options."""
        return Request(self.stripped, self.mentions(options).mentions, self.document.place)

    def output(
        self, system: str, given: Detection, resolution: Resolution, seconds: float | None = None
    ) -> Output:
        """Return the output of a system that made `resolution` from the `given` mentions."""
        if self._gold is None:
            entities, empty_nodes = _visible(resolution, given), EmptyNodes(self.document)
            final = {m: empty_nodes.add_to(m) for entity in entities for m in entity}
            entities = [[final[m] for m in entity] for entity in entities]
            headless = {final[m] for m in resolution.headless if m in final}
        else:
            # The response has exactly the key's mentions. Any that are left out become singletons.
            final, headless = dict(self._gold_mentions), set()
            by_words = {mention.nodes: gold for mention, gold in final.items()}
            final |= {m: by_words[m.nodes] for m in resolution.headless if m.nodes in by_words}
            entities = [[final[m] for m in entity if m in final] for entity in resolution.entities]
            placed = {m for entity in entities for m in entity}
            entities += [[m] for entity in self._gold for m in entity if m not in placed]
        ordered = [sorted(entity, key=reading_order) for entity in entities if entity]
        ordered.sort(key=lambda entity: reading_order(entity[0]))
        line = self.document.place.line or 1
        # CorefUD requires an entity's id to be unique in the whole file.
        names = (f"d{self._number}.e{n}" for n in count(1))
        types = {final[m]: kind for m, kind in resolution.types.items() if m in final}
        kinds = (_commonest_type(entity, types) for entity in ordered)
        annotations = [
            Annotation(name, m.nodes, None if m in headless else m.head, line, kind)
            for entity, name, kind in zip(ordered, names, kinds, strict=False)
            for m in entity
        ]
        response = replace(self.document.with_annotations(annotations), repairs=resolution.repairs)
        response = with_other_links(response, resolution, final, self._number)
        return Output(system, self.document, response, resolution, final, seconds)


def _commonest_type(entity: Sequence[Mention], types: Mapping[Mention, str]) -> str | None:
    found = [types[mention] for mention in entity if mention in types] if types else []
    return Counter(found).most_common(1)[0][0] if found else None


def _visible(resolution: Resolution, given: Detection) -> list[list[Mention]]:
    """Leave out hidden mentions, and optional ones that were not linked to anything."""
    hidden, unlinked = set(resolution.hidden), given.optional - linked_mentions(resolution)
    entities = ([m for m in entity if m not in hidden] for entity in resolution.entities)
    return [entity for entity in entities if len(entity) != 1 or entity[0] not in unlinked]


def run_resolver(
    loaded: LoadedResolver,
    requests: Sequence[Request],
    settings: RunSettings,
    stages: StageRunner | None = None,
) -> list[Answer]:
    """Return the answer to each request, from the cache where possible."""
    cache = Cache(settings.cache) if settings.cache else None

    def encoded_answers(missing: Sequence[Request]) -> Iterator[CachedResolution | ResolverError]:
        for request, answer in zip(missing, _call(loaded, missing, settings, stages), strict=True):
            if isinstance(answer, ResolverError):
                yield answer
                continue
            with resolver_errors(loaded.resolver.name, f"to give its evidence on {request.place}"):
                entry = encode_resolution(*answer)
            yield entry

    if loaded.metered:
        # It caches its own replies, and counts its own requests in a dry run.
        loaded.metered.conditions = Conditions(cache, settings.keep_going, settings.dry_run)
    elif settings.dry_run:
        return [(Resolution([]), 0.0) for _ in requests]
    elif cache and loaded.identity:
        keys = [
            cache_key("resolver", loaded.identity, document_content(document), mentions, *cast)
            for document, mentions, _, cast in requests
        ]
        return [
            entry if isinstance(entry, ResolverError) else (decode_resolution(entry), entry.seconds)
            for entry in cache.get_or_compute(keys, requests, encoded_answers, CachedResolution)
        ]
    return list(_call(loaded, requests, settings, stages))


def _call(
    loaded: LoadedResolver,
    requests: Sequence[Request],
    settings: RunSettings,
    stages: StageRunner | None,
) -> Iterator[Answer]:
    results, batch_seconds = None, 0.0
    if requests and loaded.has_batch and not any(request.cast for request in requests):
        started = perf_counter()
        try:
            results = loaded.batch(requests, stages)
        except ResolverError:
            # Resolving the documents one by one then shows which of them fail.
            if not settings.keep_going:
                raise
        batch_seconds = perf_counter() - started
    for index, request in enumerate(requests):
        started = perf_counter()
        try:
            result = results[index] if results else loaded.call(request, stages)
            resolution = loaded.check(result, request)
        except ResolverError as error:
            if not settings.keep_going and not isinstance(error.__cause__, UnusableAnswer):
                raise
            yield error
        else:
            yield resolution, batch_seconds / len(requests) + perf_counter() - started


def combine_votes(vote: Resolver, outputs: Sequence[Output], parsed: Document) -> Resolution:
    """Combine the voters' outputs. A mention is headless if no voter gave it that head."""
    votes = {output.system: _voter_entities(output, parsed) for output in outputs}
    resolution: Resolution = vote.module.combine(votes, vote.built_options())
    headed = {(word_nodes(a.nodes), a.head) for out in outputs for a in out.response.annotations}
    headless = {m for entity in resolution.entities for m in entity if m not in headed}
    return replace(resolution, headless=headless)


def _voter_entities(output: Output, parsed: Document) -> list[Entity]:
    """Return a voter's entities without empty nodes, and with a head for every mention."""
    if list(output.document.forms) != list(parsed.forms):
        cause = f"{output.system} splits this text into other words, so it cannot vote."
        raise InputError(cause, output.response.place)
    entities: dict[str, list[Mention]] = {}
    seen: set[tuple[Node, ...]] = {()}
    for entity, nodes, head, *_ in output.response.annotations:
        if (words := word_nodes(nodes)) not in seen and (head is None or not is_empty(head)):
            seen.add(words)
            if head is None:
                # Without a tree, the last word keeps "his" and "his dog" apart.
                head = derived_head(words, parsed) if parsed.has_tree else words[-1]
            entities.setdefault(entity, []).append(Mention(words, head))
    return [tuple(entity) for entity in entities.values()]
