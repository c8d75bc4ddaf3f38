"""A trained model, loaded from its folder, as a resolver."""

from collections.abc import Sequence
from pathlib import Path

from scorer.fingerprint import text_hash

from .. import Document, Mention, Resolution
from ..neural import SHIPPED, model_folder
from ..neural.encoder import encoder_for
from ..neural.passages import passages_of
from .config import LearnedCard
from .decoding import Decoder
from .inference import MentionScorer
from .model import Model
from .options import Options
from .token_features import token_features

KIND = "learned"
_SHIPPED_MODELS = ("gum", "litbank")


class Learned:
    def __init__(self, options: Options) -> None:
        name = options.model
        folder = SHIPPED / name if name in _SHIPPED_MODELS else Path(name).expanduser()
        with model_folder.reading(folder, KIND, LearnedCard) as stored:
            config, scheme = stored.card.config, stored.card.scheme
            model = Model(stored.encoder, config)
            stored.load_into(model)
            # An input that the model never had in training would only mislead it.
            trained_with = stored.card.options
            self._vectors = options.vectors and trained_with.vectors
            self._trees = options.trees and scheme.has_trees
            self._rules = options.rules and trained_with.rules
            self._trained_on = frozenset(stored.card.trained_on.split())
        self._encoder = encoder_for(stored.encoder)
        self._scorer, self._threshold = MentionScorer(model, config, scheme), options.threshold
        self.fingerprint = stored.fingerprint
        self.NEEDS = {"trees"} if self._trees else set()

    def __call__(self, document: Document, mentions: Sequence[Mention]) -> Resolution:
        return self.batch([(document, mentions)])[0]

    def batch(self, pairs: Sequence[tuple[Document, Sequence[Mention]]]) -> list[Resolution]:
        """Resolve several documents, each with its given mentions, in one call of the encoder."""
        all_passages = [passages_of(document) for document, _ in pairs]
        texts = [text for text, _ in all_passages if text and self._vectors]
        encoded = dict(zip(texts, self._encoder.encode(texts), strict=True))
        resolutions = []
        for (document, mentions), passages in zip(pairs, all_passages, strict=True):
            decoder = Decoder(self._scorer.scheme, self._threshold, gender_guard=self._rules)
            if document.forms:
                tokens = token_features(document, passages, self._trees, self._rules)
                self._scorer.run(encoded.get(passages.text), tokens, mentions, decoder)
            resolutions.append(decoder.resolution())
        return resolutions

    def was_trained_on(self, document: Document) -> bool:
        return text_hash(document) in self._trained_on
