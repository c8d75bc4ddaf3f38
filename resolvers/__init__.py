"""What a resolver is written against. Every other module here is a resolver."""

from scorer import Document, Mention, Word

from ._contract import Decision, Evidence, Link, Resolution

__all__ = ["Decision", "Document", "Evidence", "Link", "Mention", "Resolution", "Word"]
