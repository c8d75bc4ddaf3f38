"""Short hashes of parsed content, for signatures."""

import hashlib
from collections.abc import Iterable

from .document import BRIDGE, SPLIT_ANTECEDENT, Document
from .links import bridges_of, located_links, non_referring_of, scored_layer
from .settings import Settings
from .words import plain_row

_HEX_DIGITS = 10


def digest(document: Document) -> bytes:
    """Hash what the scorer and resolvers read. Line ends, comments and entity ids do not count.

    Stored results carry this hash, so what goes into it must not change.
    """
    numbers: dict[str, int] = {}
    mentions = [
        (numbers.setdefault(entity, len(numbers)), head, *nodes)
        for entity, nodes, head, *_ in document.annotations
    ]
    words = "\n".join(map(plain_row, document.rows) if document.rows else document.forms)
    sentences = [(end, *rest) for _, end, _, *rest in document.sentences]
    empty_nodes = [(node, sorted(deps)) for node, deps in (document.empty_nodes or {}).items()]
    content = f"{words}\0{sentences}\0{empty_nodes}\0{mentions}"
    return hashlib.sha256(content.encode(errors="surrogatepass")).digest()


def key_digest(key: Document, settings: Settings) -> bytes:
    """Hash a key, with those of its links, ids and topics that these settings score."""
    if not settings.extensions:
        return digest(key)
    groups = [
        (link.antecedent_nodes, link.anaphor_nodes)
        for link in (located_links(key) if settings.split_antecedents else ())
        if link.kind == SPLIT_ANTECEDENT
    ]
    across = (key.entity_ids, list(key.topics)) if settings.across_documents else ()
    content = f"{sorted(groups)}\0{across}".encode(errors="surrogatepass")
    return hashlib.sha256(digest(key) + content).digest()


def links_digest(key: Document, settings: Settings) -> bytes:
    """Hash a key's bridges and non-referring expressions, which are scored without an option.

    `key_digest` leaves them out, so that signatures stay as they were before they were scored.
    """
    key = scored_layer(key, settings)
    # In a pool, a bridge may lead to an entity of another document, which only its id names.
    pooled = key.entity_links if settings.across_documents else ()
    by_id = [(link.antecedent, link.anaphor) for link in pooled if link.kind == BRIDGE]
    content = sorted(bridges_of(key).items()), sorted(non_referring_of(key)), sorted(by_id)
    return hashlib.sha256(ascii(content).encode()).digest()


def text_hash(document: Document) -> str:
    """Hash the letters and digits alone, which are the same in any format or tokenisation."""
    letters = "".join(filter(str.isalnum, "".join(document.forms)))
    return short_hash([letters.encode(errors="surrogatepass")])


def short_hash(digests: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(digests)).hexdigest()[:_HEX_DIGITS]
