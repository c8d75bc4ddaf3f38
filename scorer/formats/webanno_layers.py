"""Finding the coreference among the layers of a WebAnno TSV file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..document import BRIDGE, SPLIT_ANTECEDENT, EntityLink
from ..problems import InputError, Log, Place, quoted
from .names import WEBANNO
from .relations import COREFERENCE, Relation, connected, coreferential
from .webanno_syntax import CHAIN, NO_VALUE, RELATION, SPAN, Layer, Row, unescape

# A value, perhaps with the id that tells its annotation from others.
_VALUE = re.compile(r"(.*?)(?:\[([0-9]+)\])?")
# The chain, and the mention's number in it.
_CHAIN_LINK = re.compile(r".*->([0-9]+)-([0-9]+)")
# The row of a relation's source, perhaps with the ids of its source and target, or 0 for none.
_SOURCE = re.compile(r"([0-9.-]+)(?:\[([0-9]+)_([0-9]+)\])?")
# As GUM labels them.
_BRIDGE, _SPLIT_ANTECEDENT = "bridge", "bridge:aggr"
# INCEpTION's own layers for words and syntax.
_GRAMMAR = re.compile(r"de\.tudarmstadt\.ukp\.dkpro\.core\.api\.(lexmorph|syntax|segmentation)\.")


class Marked(NamedTuple):
    """A mention, by the rows that it covers."""

    entity: str
    type: str | None
    rows: list[Row]


class Coreference(NamedTuple):
    mentions: Sequence[Marked]
    links: Sequence[EntityLink] = ()
    # The layers that it was read from.
    layers: Sequence[Layer] = ()


def find_coreference(
    layers: Sequence[Layer], rows: Sequence[Row], chosen: str | None, place: Place, log: Log
) -> Coreference:
    """Read a chain layer if there is one, and otherwise spans that relations join.

    Args:
        layers: The file's layers.
        rows: All its rows.
        chosen: The user's choice: a chain layer, types of relations, or a feature of spans that
            names their entity.
        place: The file.
        log: Receives faults.
    """
    layers = [layer for layer in layers if not _GRAMMAR.match(layer.name)]
    chains, spans, relations = (
        [layer for layer in layers if layer.kind == kind] for kind in (CHAIN, SPAN, RELATION)
    )
    for layer in spans:
        if chosen in layer.features:
            return Coreference(_by_feature(layer, str(chosen), rows), layers=[layer])
    if chains := [layer for layer in chains if chosen in (None, layer.short_name)]:
        named = [layer for layer in chains if COREFERENCE.fullmatch(layer.short_name)] or chains
        if len(named) > 1:
            listed = " and ".join(quoted(layer.short_name) for layer in named)
            remedy = f"Name one in the format, as in {WEBANNO}:field={named[0].short_name}."
            raise InputError(f"there are chains in {listed}. {remedy}", place)
        return Coreference(_chains(named[0], rows, place, log), layers=named)
    if relations:
        return _by_relations(spans, relations, rows, chosen, place, log)
    if spans:
        # An export leaves out each layer that the document does not use.
        cause = "there are no chains or relations, so each span is an entity of its own."
        remedy = f"If a feature names the entity, give the format as {WEBANNO}:field=FEATURE."
        log.warn(place, f"{cause} {remedy}", kind="files without chains")
    mentions = [mention for layer in spans for mention in _spans(layer, rows).values()]
    return Coreference(mentions, layers=spans)


def _value_and_id(text: str) -> tuple[str | None, str | None]:
    found = _VALUE.fullmatch(text)
    value, id = found.groups() if found else (text, None)
    return None if value in ("", NO_VALUE) else unescape(value), id


def _chains(layer: Layer, rows: Sequence[Row], place: Place, log: Log) -> list[Marked]:
    type_column, link_column = layer.column, layer.column + layer.width - 1
    if layer.features and layer.features[0] == "referenceRelation":
        type_column, link_column = link_column, type_column
    mentions: dict[tuple[str, ...], Marked] = {}
    for row in rows:
        types, links = row.stacked(type_column), row.stacked(link_column)
        matches = list(filter(None, map(_CHAIN_LINK.fullmatch, links)))
        if not len(types) == len(links) == len(matches):
            cause = "each mention needs a type and a place in a chain, as in *[3] and *->3-1."
            log.error(place.at(row.line), cause)
            continue
        for type, link in zip(types, matches, strict=True):
            new = Marked(link[1], _value_and_id(type)[0], [])
            mentions.setdefault(link.groups(), new).rows.append(row)
    return list(mentions.values())


def _span_name(layer: str, row: str, id: str | None) -> str:
    """Name a span by its id. One that has none is alone on its single row."""
    return f"{layer.rpartition('.')[2]} {f'[{id}]' if id and id != '0' else row}"


def _spans(layer: Layer, rows: Sequence[Row], feature: int = 0) -> dict[str, Marked]:
    """Return a layer's spans by name. Each is its own entity, and a feature gives its type."""
    spans: dict[str, Marked] = {}
    for row in rows:
        for value, id in map(_value_and_id, row.stacked(layer.column + feature)):
            name = _span_name(layer.name, row.id, id)
            spans.setdefault(name, Marked(name, value, [])).rows.append(row)
    return spans


def _by_feature(layer: Layer, feature: str, rows: Sequence[Row]) -> list[Marked]:
    spans = _spans(layer, rows, layer.features.index(feature)).values()
    return [Marked(span.type or span.entity, None, span.rows) for span in spans]


def _base_of(layer: Layer) -> str:
    """Return the name of the layer whose spans a layer of relations joins."""
    return layer.features[-1].removeprefix("BT_") if layer.features else ""


def _relations(layer: Layer, rows: Sequence[Row], place: Place, log: Log) -> Iterator[Relation]:
    """Yield each relation from its source to its target, on whose first row it stands."""
    is_coreference = COREFERENCE.fullmatch(layer.short_name)
    for row in rows:
        labels = row.stacked(layer.column) if layer.width > 1 else []
        for at, source in enumerate(row.stacked(layer.column + layer.width - 1)):
            if not (found := _SOURCE.fullmatch(source)):
                cause = f"{quoted(source)} must be the source of a relation, as in 2-1[0_3]."
                log.error(place.at(row.line), cause)
                continue
            label = _value_and_id(labels[at])[0] if at < len(labels) else None
            # In a layer of coreference, labels such as "appos" only subdivide it.
            if not label or (is_coreference and not label.startswith(_BRIDGE)):
                label = layer.short_name
            ends = (found[1], found[2]), (row.id, found[3])
            yield Relation(label, [_span_name(_base_of(layer), *end) for end in ends], row.line)


def _by_relations(
    span_layers: Sequence[Layer],
    layers: Sequence[Layer],
    rows: Sequence[Row],
    chosen: str | None,
    place: Place,
    log: Log,
) -> Coreference:
    if not chosen:
        layers = [layer for layer in layers if COREFERENCE.fullmatch(layer.short_name)] or layers
    bases = [layer for layer in span_layers if layer.name in map(_base_of, layers)]
    spans = {name: span for layer in bases for name, span in _spans(layer, rows).items()}
    bridges, others = list[Relation](), list[Relation]()
    for relation in (r for layer in layers for r in _relations(layer, rows, place, log)):
        if unknown := [name for name in relation.ids if name not in spans]:
            cause = f"a relation joins {quoted(unknown[0])}, but there is no such span."
            log.error(place.at(relation.line), cause)
        else:
            (bridges if relation.type.startswith(_BRIDGE) else others).append(relation)
    identities = coreferential(others, chosen, WEBANNO, place, log)
    entity_of = connected(spans, (relation.ids for relation in identities))
    links = []
    for label, (anaphor, antecedent), _ in bridges:
        kind = SPLIT_ANTECEDENT if label == _SPLIT_ANTECEDENT else BRIDGE
        line = spans[anaphor].rows[0].line
        links.append(EntityLink(kind, entity_of[antecedent][0], entity_of[anaphor][0], line=line))
    mentions = [span._replace(entity=entity_of[name][0]) for name, span in spans.items()]
    return Coreference(mentions, links, [*bases, *layers])
