"""A trained model, loaded from its folder, as a resolver."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from scorer.fingerprint import text_hash

from .. import CastMember, Document, Mention, Resolution
from ..neural import SHIPPED, model_folder
from ..neural.encoder import encoder_for
from ..neural.passages import passages_of
from .config import LearnedCard
from .decoding import decode
from .inference import MentionScorer
from .model import Model
from .options import Options
from .packing import pack, unpack
from .scored import ScoredMention, with_tree_heads
from .token_features import token_features

KIND = "learned"
_SHIPPED_MODELS = ("gum", "litbank")


class Learned:
    """A `TwoStage` resolver."""

    pack_scores, unpack_scores = staticmethod(pack), staticmethod(unpack)

    def __init__(self, options: Options) -> None:
        name = options.model
        folder = SHIPPED / name if name in _SHIPPED_MODELS else Path(name).expanduser()
        with model_folder.reading(folder, KIND, LearnedCard) as stored:
            config, scheme = stored.card.config, stored.card.scheme
            model = Model(stored.encoder, config)
            stored.load_into(model)
            # An input that the model never had in training would only mislead it.
            trained_with = stored.card.options
            self._options = replace(
                options,
                vectors=options.vectors and trained_with.vectors,
                trees=options.trees and scheme.has_trees,
                rules=options.rules and trained_with.rules,
            )
            self._trained_on = frozenset(stored.card.trained_on.split())
        self._encoder = encoder_for(stored.encoder)
        self._scorer = MentionScorer(model, config, scheme)
        self.fingerprint = stored.fingerprint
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
        encoded = dict(zip(texts, self._encoder.encode(texts), strict=True))
        for (document, given), passages in zip(pairs, all_passages, strict=True):
            if not document.forms:
                yield []
                continue
            tokens = token_features(document, passages, options.trees, options.rules)
            scored = self._scorer.run(encoded.get(passages.text), tokens, given)
            lacks_heads = options.trees and not (given or self._scorer.scheme.has_heads)
            yield with_tree_heads(document, scored) if lacks_heads else scored

    def decode(
        self, document: Document, scored: Sequence[ScoredMention], cast: Sequence[CastMember] = ()
    ) -> Resolution:
        """Turn the networks' output into entities, as the user's cast demands."""
        return decode(document, scored, self._scorer.scheme, self._options, cast)

    def was_trained_on(self, document: Document) -> bool:
        return text_hash(document) in self._trained_on
