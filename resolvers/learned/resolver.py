"""A trained model as a resolver. This module needs no torch."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from scorer.fingerprint import text_hash

from .. import CastMember, Document, Mention, Resolution
from ..neural.encoder import Encoder
from ..neural.memory import release_memory
from ..neural.passages import passages_of
from .average import Average
from .config import LearnedCard
from .decoding import decode
from .entity_types import with_types
from .inference import MentionScorer
from .options import Options
from .packing import pack, unpack
from .scored import ScoredMention, with_tree_heads
from .token_features import token_features


class Learned:
    """A `TwoStage` resolver."""

    pack_scores, unpack_scores = staticmethod(pack), staticmethod(unpack)
    # The parser that shares its encoder, if that is not the default one.
    parser_folder: Path | None = None

    def __init__(
        self,
        networks: Average,
        encoders: Sequence[Encoder],
        card: LearnedCard,
        options: Options,
        fingerprint: str,
    ) -> None:
        """There is an encoder for each of the networks' models."""
        self._options, self._encoders = card.limit(options), encoders
        self._scorer = MentionScorer(networks, card.config, card.scheme)
        self._trained_on = frozenset(card.trained_on.split())
        self.fingerprint = fingerprint
        self.NEEDS = {"trees"} if self._options.trees else set()

    def __call__(
        self, document: Document, mentions: Sequence[Mention], cast: Sequence[CastMember] = ()
    ) -> Resolution:
        (scored,) = self.score([(document, mentions)])
        return self.decode(document, scored, cast)

    def batch(self, pairs: Sequence[tuple[Document, Sequence[Mention]]]) -> list[Resolution]:
        """Resolve several documents, each with its given mentions, in one call of the encoder."""
        scored = zip(pairs, self.score(pairs), strict=True)
        return [self.decode(document, mentions) for (document, _), mentions in scored]

    def score(
        self, pairs: Sequence[tuple[Document, Sequence[Mention]]]
    ) -> Iterator[list[ScoredMention]]:
        """Yield the networks' output for each document. This is nearly all of the work."""
        options = self._options
        all_passages = [passages_of(document) for document, _ in pairs]
        texts = [text for text, _ in all_passages if text and options.vectors]
        outputs = zip(*(encoder.encode(texts) for encoder in self._encoders), strict=True)
        encoded = dict(zip(texts, outputs, strict=True))
        for (document, given), passages in zip(pairs, all_passages, strict=True):
            if not document.forms:
                yield []
                continue
            # The features get no name here, so that the scorer can free them.
            scored = self._scorer.run(
                encoded.get(passages.text, ()),
                token_features(document, passages, options.trees, options.rules),
                given,
            )
            release_memory(len(document.forms))
            lacks_heads = options.trees and not (given or self._scorer.scheme.has_heads)
            yield with_tree_heads(document, scored) if lacks_heads else scored

    def decode(
        self, document: Document, scored: Sequence[ScoredMention], cast: Sequence[CastMember] = ()
    ) -> Resolution:
        """Turn the networks' output into entities, as the user's cast demands."""
        scheme = self._scorer.scheme
        resolution = decode(document, scored, scheme, self._options, cast)
        return with_types(resolution, scored, scheme.types)

    def was_trained_on(self, document: Document) -> bool:
        return text_hash(document) in self._trained_on
