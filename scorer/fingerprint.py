"""Short hashes of parsed content, for signatures."""

import hashlib
from collections.abc import Iterable

from .blocks import in_blocks
from .document import Document
from .words import plain_row

_LENGTH = 10


def digest(document: Document) -> bytes:
    """Covers all that a scorer or a resolver reads: not line ends, comments or entity ids."""
    numbers: dict[str, int] = {}
    mentions = [
        (numbers.setdefault(entity, len(numbers)), head, *nodes)
        for entity, nodes, head, *_ in document.annotations
    ]
    hashed = hashlib.sha256()
    for at, block in enumerate(in_blocks(document.rows or document.forms)):
        lines = "\n".join(map(plain_row, block) if document.rows else block)
        hashed.update(b"\n" * (at > 0) + lines.encode(errors="surrogatepass"))
    sentences = [(end, *rest) for _, end, _, *rest in document.sentences]
    empty_nodes = [(node, sorted(deps)) for node, deps in (document.empty_nodes or {}).items()]
    hashed.update(f"\0{sentences}\0{empty_nodes}".encode(errors="surrogatepass"))
    hashed.update(f"\0{mentions}".encode())
    return hashed.digest()


def text_hash(document: Document) -> str:
    """Of the letters and digits alone, so that it is the same in any format or tokenisation."""
    letters = "".join(filter(str.isalnum, "".join(document.forms)))
    return short_hash([letters.encode(errors="surrogatepass")])


def short_hash(digests: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(digests)).hexdigest()[:_LENGTH]
