"""What a resolver is written against, and the built-in resolvers."""

from scorer import Document, Mention, Word

from .contract import CastMember, Decision, Evidence, Example, Examples, Link, Quotation, Resolution

__all__ = [
    "CastMember",
    "Decision",
    "Document",
    "Evidence",
    "Example",
    "Examples",
    "Link",
    "Mention",
    "Quotation",
    "Resolution",
    "Word",
]
