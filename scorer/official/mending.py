"""Changing a response's entities as little as the official scorer and UD's validator allow."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ..document import DEFAULT_FIELDS, SPLIT_ANTECEDENT, Annotation, Document, EntityLink
from ..formats.conllu_format import intact_links
from ..formats.conllu_writer import as_field
from ..formats.fitting import distinct, head_of
from ..formats.losses import Losses
from ..formats.table import NAMING_ENTITIES
from .validator_rules import ENTITY_TYPES, crosses, is_valid_header

# The types of ACE, which LitBank and BookNLP use.
_ACE_TYPES = {"per": "person", "org": "organization", "veh": "object", "wea": "object"}
_ACE_TYPES |= dict.fromkeys(("loc", "gpe", "fac"), "place")
_PLAIN_ID = re.compile(r"[^\s()\[\]<>,:|=-]+")


class Mender:
    """Mends the documents of one file, which must share a header and must not share ids."""

    def __init__(self, losses: Losses) -> None:
        self._losses = losses
        self._fields: list[str] = []
        self._given_ids: set[str] = set()
        self._used_ids: set[str] = set()

    def mended(self, response: Document, key: Document, number: int) -> Document:
        """Return the response with mentions, ids, types and brackets that are fit to submit.

        Args:
            response: Its mentions are on the key's nodes.
            key: Gives the sentences, and the tree for undeclared heads.
            number: The document's number in the file, from 1.
        """
        self._fields = self._fields or _valid_header(response.entity_fields).split("-")
        placed = (self._in_one_sentence(self._with_head(a, key), key) for a in response.annotations)
        kept = self._without_crossing(distinct(placed, self._losses), key)
        response = replace(response, annotations=kept)
        ids, types = self._ids(response, key, number), self._types(response, key)
        identities: dict[str, str] = {}
        annotations = []
        for mention in kept:
            values = self._values(mention, response.entity_fields)
            entity, type = ids[mention.entity], types.get(mention.entity)
            identity = identities.setdefault(entity, values.get("identity", ""))
            self._losses["identities unlike their entity's first"] += values.get(
                "identity", identity
            ) not in ("", identity)
            # The writer fills in the head's number.
            values |= {"eid": entity, "etype": type or "", "head": "1", "identity": identity}
            bracket = "-".join(values.get(field, "") for field in self._fields).rstrip("-")
            annotations.append(mention._replace(entity=entity, type=type, bracket=bracket))
        links = [
            link._replace(antecedent=ids[link.antecedent], anaphor=ids[link.anaphor])
            for link in self._links(response)
        ]
        fields = "-".join(self._fields)
        return replace(response, annotations=annotations, entity_links=links, entity_fields=fields)

    def _with_head(self, mention: Annotation, key: Document) -> Annotation:
        head = head_of(mention, key)
        self._losses["open heads, for which the first word stands"] += head is None
        return mention._replace(head=mention.nodes[0] if head is None else head)

    def _in_one_sentence(self, mention: Annotation, key: Document) -> Annotation:
        if key.sentence_of(mention.nodes[0]) == key.sentence_of(mention.nodes[-1]):
            return mention
        self._losses["parts of mentions outside their head's sentence"] += 1
        sentence = key.sentence_of(mention.head or mention.nodes[0])
        nodes = tuple(node for node in mention.nodes if key.sentence_of(node) == sentence)
        # Its other fields may count words that are gone.
        return mention._replace(nodes=nodes, bracket="")

    def _without_crossing(self, mentions: Iterable[Annotation], key: Document) -> list[Annotation]:
        kept, in_sentence = [], dict[tuple[str, int], list[Annotation]]()
        for mention in mentions:
            others = in_sentence.setdefault((mention.entity, key.sentence_of(mention.nodes[0])), [])
            if any(crosses(mention, other) for other in others):
                self._losses["mentions that cross another of their entity"] += 1
            else:
                others.append(mention)
                kept.append(mention)
        return kept

    def _ids(self, response: Document, key: Document, number: int) -> Mapping[str, str]:
        """Keep a document's CorefUD ids if no earlier document has any of them.

        A key with topics is for scoring across documents, where a shared id is a link.
        """
        old = new = response.entity_ids
        if key.topics and response.format in NAMING_ENTITIES:
            return {id: id if _PLAIN_ID.fullmatch(id) else as_field(id) for id in old}
        has_eids = "eid" in response.entity_fields.split("-") and any(
            a.bracket for a in response.annotations
        )
        if has_eids or response.topics:
            self._losses["entity ids of earlier documents"] += len(self._given_ids & set(old))
            self._given_ids.update(old)
        is_usable, prefix = has_eids and all(map(_PLAIN_ID.fullmatch, old)), f"d{number}"
        while not is_usable or not self._used_ids.isdisjoint(new):
            new = [f"{prefix}.e{at}" for at in range(1, len(old) + 1)]
            is_usable, prefix = True, f"{prefix}_"
        self._used_ids.update(new)
        return dict(zip(old, new, strict=True))

    def _types(self, response: Document, key: Document) -> Mapping[str, str]:
        """Give each entity one type, from CorefUD's list or the key's."""
        known, given = ENTITY_TYPES | set(key.entity_types.values()), response.entity_types
        types = {}
        for entity, type in given.items():
            standard = _ACE_TYPES.get(type.lower(), type.lower())
            types[entity] = type if type in known else standard if standard in known else "other"
        self._losses["types that CorefUD lacks, or unlike their entity's first"] += sum(
            bool(a.type) and a.type != types[a.entity] for a in response.annotations
        )
        return types

    def _values(self, mention: Annotation, header: str) -> dict[str, str]:
        """Return a bracket's values by field, and count those that the new header cannot hold."""
        names, values = header.split("-"), mention.bracket.replace(" ", "%20").split("-")
        lost = [
            v for name, v in zip(names, values, strict=False) if name not in (*self._fields, "GRP")
        ]
        self._losses["fields of brackets"] += sum(map(bool, [*lost, *values[len(names) :]]))
        return dict(zip(names, values, strict=False))

    def _links(self, response: Document) -> Sequence[EntityLink]:
        links = [link for link in intact_links(response) if link.antecedent != link.anaphor]
        parts = Counter(link.anaphor for link in links if link.kind == SPLIT_ANTECEDENT)
        kept = [link for link in links if link.kind != SPLIT_ANTECEDENT or parts[link.anaphor] > 1]
        self._losses["incomplete links"] += len(response.entity_links) - len(kept)
        return kept


def _valid_header(fields: str) -> str:
    """Return the header if it is valid, and otherwise the usual one with its other fields."""
    if is_valid_header(fields):
        return fields
    others = (name for name in fields.split("-") if re.fullmatch("[a-z]+", name))
    return "-".join(dict.fromkeys([*DEFAULT_FIELDS.split("-"), *others]))
