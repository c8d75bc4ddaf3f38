"""A resolver's recorded links and decisions, as plain data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, TypeAlias

from resolvers import Decision
from resolvers.english.names.display import names_of
from scorer import Document, Mention
from scorer.document import reading_order
from scorer.key import PreparedKey, choose_match
from scorer.problems import CollectingLog
from scorer.settings import Settings

from ..evaluation.aligned_output import AlignedOutput
from ..evaluation.link_checker import LinkChecker
from ..pipeline.inputs import PreparedDocument
from ..plugins.output import Output, Speech
from .places import place_of, sentence_id, short_text

Record: TypeAlias = dict[str, Any]


def explain(wanted: str | None, prepared: PreparedDocument, output: Output) -> Record:
    """Return one document's entities, with the reason for each link.

    Args:
        wanted: A word, as SENT_ID:WORD. If given, only the entities that mention it are returned.
        prepared: The document.
        output: The resolver's output for it.
    """
    document = replace(prepared.document, sentences=prepared.parsed.sentences)
    explainer = _Explainer(document, output)
    entities = list(enumerate(output.entities, 1))
    hidden, quotations = explainer.hidden, output.quotations
    record: Record = {"id": document.id}
    if wanted is not None:
        words = list(_words_named(document, wanted))
        asked = _mentions_at(words, [*chain(*output.entities), *hidden])
        entities = [(n, entity) for n, entity in entities if not asked.isdisjoint(entity)]
        hidden = [mention for mention in hidden if mention in asked]
        quotations = [q for q in quotations if any(q.start <= word < q.end for word in words)]
        record["word"] = document.forms[words[0]] if words else None
        record["asked"] = [[mention.start, mention.end] for mention in sorted(asked)]
    record["entities"] = [explainer.entity(number, entity) for number, entity in entities]
    record["not_output"] = [explainer.mention(mention) for mention in hidden]
    record["quotations"] = _quotations(document, prepared.parsed, output, quotations)
    return record


def _quotations(
    document: Document, parsed: Document, output: Output, quotations: Sequence[Speech]
) -> list[Record]:
    people: dict[int | None, Record] = {}
    for number in {person for q in quotations for person in (q.speaker, q.addressee)}:
        if number is not None:
            entity = output.entities[number]
            names = [output.listed[mention] for mention in entity if mention in output.listed]
            names += (name.text for name in names_of(parsed, entity))
            name = names[0] if names else short_text(document, entity[0])
            people[number] = {"entity": number + 1, "name": name}
    return [
        {
            **_identify(document, Mention.span(start, end, head=start)),
            "speaker": people.get(speaker),
            "addressee": people.get(addressee),
            "evidence": evidence,
            "probability": probability,
        }
        for start, end, speaker, addressee, evidence, probability in quotations
    ]


def _identify(document: Document, mention: Mention) -> Record:
    return {
        "place": place_of(document, mention),
        "start": mention.start,
        "end": mention.end,
        "text": short_text(document, mention),
    }


def _words_named(document: Document, wanted: str) -> Iterator[int]:
    """Yield the positions of SENT_ID:WORD. WORD is a number in the sentence, or else a form."""
    name, _, word = wanted.rpartition(":")
    for number, (start, end, *_) in enumerate(document.sentences):
        if sentence_id(document, number) == name:
            numbered = [i for i in range(start, end) if str(i - start + 1) == word]
            yield from numbered or (i for i in range(start, end) if document.forms[i] == word)


def _mentions_at(words: Sequence[int], mentions: Sequence[Mention]) -> set[Mention]:
    """Return the mentions that each word heads or, if none, the smallest that contains it."""
    found = set()
    for word in words:
        around = sorted((m for m in mentions if word in m.nodes), key=lambda m: len(m.nodes))
        found |= {mention for mention in around if mention.head == word} or set(around[:1])
    return found


class _Explainer:
    def __init__(self, document: Document, output: Output) -> None:
        self._document, self._output = document, output
        self._checker = None
        if document.annotations:
            key = PreparedKey(document, choose_match(Settings(), document), CollectingLog())
            self._checker = LinkChecker(AlignedOutput(key, output))
        resolution = output.resolution
        self._features = resolution.features if resolution else {}
        self._decisions: dict[Mention, list[Decision]] = {}
        for decision in resolution.decisions if resolution else ():
            self._decisions.setdefault(decision.mention, []).append(decision)
        used = chain(*resolution.entities, resolution.hidden) if resolution else ()
        self.hidden = sorted(
            {m for m in used if m not in output.response_mentions}, key=reading_order
        )

    def entity(self, number: int, entity: Sequence[Mention]) -> Record:
        features = (str(name) for mention in entity for name in self._features.get(mention, ()))
        return {
            "number": number,
            "features": list(dict.fromkeys(features)),
            "mentions": [self.mention(mention) for mention in entity],
        }

    def mention(self, mention: Mention) -> Record:
        output, checker = self._output, self._checker
        link = output.links.get(mention)
        return {
            **_identify(self._document, mention),
            "pass": link.rule if link else output.passes.get(mention),
            "antecedent": link and _identify(self._document, link.antecedent),
            "evidence": link and output.describe(link.evidence),
            "probability": output.probability(mention),
            "right": checker.is_right(link) if checker and link else None,
            "has_key_antecedent": checker.had_antecedent(mention) if checker else None,
            "decisions": [self._decision(step) for step in self._decisions.get(mention, ())],
        }

    def _decision(self, decision: Decision) -> Record:
        describe = self._output.describe
        return {
            "pass": decision.rule,
            "note": describe(decision.note),
            "rejected": [
                {**_identify(self._document, candidate), "reason": describe(reason)}
                for candidate, reason in decision.rejected
            ],
        }
