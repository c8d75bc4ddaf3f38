"""A text's characters as a network: who speaks to whom, and who appears together."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias
from xml.etree import ElementTree

from scorer import Document, Mention
from scorer.problems import printable

from ..plugins.output import Output, Speech
from .cast import PERSON, CastEntry, cast_of_output

# Counts for pairs of entities, which are indices into an output's entities.
PairCounts: TypeAlias = Counter[tuple[int, int]]
# A longer paragraph is cut, since some texts mark none.
_MAX_PASSAGE_WORDS = 200
# A person who has no proper name and never speaks is a character only if mentioned this often.
_MIN_MENTIONS_UNNAMED = 10
_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_ATTRIBUTES = {
    "node": {"label": "string", "document": "string", "type": "string"}
    | {"mentions": "int", "quotations": "int"},
    "edge": {"weight": "double", "speaks_to": "int", "together": "int"},
}


class Network(NamedTuple):
    document: str
    characters: Mapping[int, CastEntry]
    speaks_to: PairCounts
    together: PairCounts


def speaks_to(quotations: Iterable[Speech]) -> PairCounts:
    """Count the quotations of each speaker and addressee."""
    pairs = ((quotation.speaker, quotation.addressee) for quotation in quotations)
    return Counter((a, b) for a, b in pairs if a is not None and b is not None and a != b)


def appear_together(document: Document, entities: Mapping[int, Sequence[Mention]]) -> PairCounts:
    """Count the paragraphs that mention both entities of a pair. The lower index comes first."""
    paragraphs = [0, *(s.start for s in document.sentences if s.opens_paragraph)]
    present: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    for number, entity in entities.items():
        for mention in entity:
            start = paragraphs[bisect_right(paragraphs, mention.start) - 1]
            present[start, (mention.start - start) // _MAX_PASSAGE_WORDS].add(number)
    return Counter(pair for group in present.values() for pair in combinations(sorted(group), 2))


def network_of(name: str, document: Document, output: Output) -> Network:
    """Return the network of the speakers, and of the people who are named or often mentioned."""
    cast = cast_of_output(document, output)
    spoken = speaks_to(output.quotations)
    addressees = {addressee for _, addressee in spoken}
    characters = {
        number: entry
        for number, entry in enumerate(cast)
        if entry.quotations or number in addressees or _is_notable_person(entry)
    }
    together = appear_together(document, {n: output.entities[n] for n in characters})
    return Network(name, characters, spoken, together)


def _is_notable_person(entry: CastEntry) -> bool:
    return entry.type == PERSON and (entry.is_named or entry.mentions >= _MIN_MENTIONS_UNNAMED)


def as_graphml(networks: Iterable[Network]) -> Iterator[str]:
    """Yield one directed graph. Characters who appear together have an edge each way."""
    root = ElementTree.Element("graphml", xmlns=_NAMESPACE)
    for domain, attributes in _ATTRIBUTES.items():
        for name, kind in attributes.items():
            key = {"id": name, "for": domain, "attr.name": name, "attr.type": kind}
            ElementTree.SubElement(root, "key", key)
    graph = ElementTree.SubElement(root, "graph", edgedefault="directed")
    for number, network in enumerate(networks, 1):
        _add_network(graph, network, f"d{number}")
    ElementTree.indent(root)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield ElementTree.tostring(root, encoding="unicode") + "\n"


def _add_network(graph: ElementTree.Element, network: Network, prefix: str) -> None:
    def add(domain: str, attributes: dict[str, str], *values: object) -> None:
        element = ElementTree.SubElement(graph, domain, attributes)
        for name, value in zip(_ATTRIBUTES[domain], values, strict=True):
            # XML cannot hold control characters, nor these two.
            text = printable(str(value)).replace("\ufffe", "").replace("\uffff", "")
            ElementTree.SubElement(element, "data", key=name).text = text

    ids = {number: f"{prefix}.e{number + 1}" for number in network.characters}
    for number, entry in network.characters.items():
        counts = entry.mentions, entry.quotations
        add("node", {"id": ids[number]}, entry.name, network.document, entry.type, *counts)
    together = network.together + Counter({(b, a): n for (a, b), n in network.together.items()})
    for pair in sorted(together | network.speaks_to):
        counts = network.speaks_to[pair], together[pair]
        add("edge", {"source": ids[pair[0]], "target": ids[pair[1]]}, sum(counts), *counts)
