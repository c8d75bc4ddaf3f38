"""Putting a resolver's bridges, split antecedents and other anaphora into its response."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from resolvers import Resolution
from scorer import Document, Mention
from scorer.document import BRIDGE, SPLIT_ANTECEDENT, Annotation, EntityLink, reading_order
from scorer.pairing import EmptyNodes


def linked_mentions(resolution: Resolution) -> set[Mention]:
    """Return the mentions at either end of a bridge or a split antecedent."""
    links = *resolution.bridges, *resolution.split_antecedents
    return {mention for link in links for mention in (link.mention, link.antecedent)}


def with_other_links(
    response: Document, resolution: Resolution, final: Mapping[Mention, Mention], number: int
) -> Document:
    """Add all that is not identity. A link is left out if one of its mentions is.

    `final` maps the resolver's mentions to the response's. `number` is the document's in its run.
    """
    kinds = {BRIDGE: resolution.bridges, SPLIT_ANTECEDENT: resolution.split_antecedents}
    if not (any(kinds.values()) or resolution.non_referring or resolution.deixis):
        return response
    entity_of = {annotation.nodes: annotation.entity for annotation in response.annotations}
    line, empty_nodes = response.place.line or 1, EmptyNodes(response)
    links = []
    for kind, given in kinds.items():
        for link in given:
            spans = [final[m].nodes for m in (link.antecedent, link.mention) if m in final]
            if len(spans) == 2:
                antecedent, anaphor = (entity_of[span] for span in spans)
                links.append(EntityLink(kind, antecedent, anaphor, "", line, *spans))

    def annotations(entities: Iterable[Iterable[Mention]], suffix: str) -> list[Annotation]:
        return [
            empty_nodes.add_to(Annotation(f"d{number}.{n}{suffix}", *mention, line))
            for n, entity in enumerate(entities, 1)
            for mention in sorted(entity, key=reading_order)
        ]

    alone = ([mention] for mention in sorted(resolution.non_referring, key=reading_order))
    return replace(
        response,
        entity_links=list(dict.fromkeys(links)),
        non_referring=annotations(alone, "-Pseudo"),
        deixis=annotations(resolution.deixis, "-DD"),
    )
