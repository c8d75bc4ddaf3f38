"""Training one small encoder for the parser and the resolver at once."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from scorer import Document

from .. import Examples
from ..learned.candidates import segments, spans_in_segment
from ..learned.config import ModelConfig
from ..learned.dataset import Dataset
from ..learned.dev import Dev
from ..learned.ensemble import Ensemble
from ..learned.losses import drop_inputs, segment_loss
from ..learned.model import Model
from ..learned.stored import TrainedModel, write_model
from ..learned.training import finished, record_of
from ..neural import model_folder
from ..neural.devices import device
from ..neural.model_card import Tuning
from ..neural.parser.config import KIND, ParserConfig
from ..neural.parser.labels import Labels
from ..neural.parser.losses import Units, gold_atoms, gold_words, parsing_loss, segmenting_loss
from ..neural.parser.model import ParserModel
from ..neural.parser.training import parser_scores
from ..neural.passages import passages_of
from ..neural.pretrained import describe
from ..neural.training import Scores, TrainingConfig, fit, work_folder
from ..neural.tuning import TrainableEncoder
from ..neural.vectors import Encoded
from .options import Options

# The folders that hold the two networks for torch, each with the encoder.
RESOLVER, PARSER = "resolver", "parser"
# In pieces. With the usual 512, attention takes a third of a small encoder's time.
_WINDOW = 256
# Each epoch cuts a document into segments of one of these sizes. Short ones give more steps, and
# long ones teach distant links.
_SEGMENT_WORDS = 300, 600, 1500
# A fine-tuned encoder leaves less to the layers over it, and much text needs less dropout.
_RESOLVER = ModelConfig(word_dropout=0.15, link_dropout=0.1, segment_words=max(_SEGMENT_WORDS))
_PARSER = ParserConfig(width=256, lstm_layers=1, arc_width=192, dropout=0.1)
# After a teacher, gold only adjusts the model. This multiplies the learning rates.
_FINISHING_RATE = 0.4


def train(examples: Examples, dev: Examples, options: Options, folder: Path, seed: int) -> None:
    """Write the resolver and the parser to folders within `folder`."""
    learned = options.for_training()
    record = record_of(examples, dev, learned, seed)
    spec = describe(options.encoder, options.depth)
    torch.manual_seed(seed)
    # The embeddings are nearly half of the weights, and a step reads few of them.
    tuning = Tuning("whole", spec.layers[-1], embeddings=False, window=_WINDOW)
    # On a CPU, dropout rules out the fast kernel for attention.
    encoder = TrainableEncoder(spec, tuning, options.encoder_rate, has_dropout=False)
    with work_folder(folder) as work:
        dataset = Dataset(examples, encoder, learned, _RESOLVER, work / "train")
        held_out = Dev(dev, encoder, learned, _RESOLVER, dataset.scheme(), work)
        resolver = Model(spec, _RESOLVER)
        parser = ParserModel(spec, Labels.of(e.document for e in examples), _PARSER)
        both = nn.ModuleList([resolver, parser]).to(device())
        resolver.mentions.scale.fit(dataset.sample_vectors())
        parser.scale.load_state_dict(resolver.mentions.scale.state_dict())

        inputs = {**record, "encoder": spec, "scoring": dev.scoring}
        plan = TrainingConfig(options.epochs, options.rate, seed, inputs)
        gold = range(len(dataset.hashes))
        task = _Task(resolver, parser, encoder, dataset, gold, held_out, [e.document for e in dev])
        if dataset.taught_segments:
            everything = replace(task, documents=range(len(examples)))
            fit(both, everything, plan.for_teacher(options.teacher_epochs), work, encoder)
            plan = replace(plan, rate_factor=_FINISHING_RATE)
        best = fit(both, task, plan, work, encoder)

        card = {"config": asdict(_PARSER), **record, "dev_scores": best}
        model_folder.write(
            folder / PARSER, KIND, encoder, card | {"labels": asdict(parser.labels)}, parser
        )
        model = TrainedModel(encoder, Ensemble([resolver]), held_out.scheme, record)
        model = finished(model, [best["epoch"]], dataset, held_out, inputs, work)
        write_model(folder / RESOLVER, model)


@dataclass(frozen=True)
class _Task:
    resolver: Model
    parser: ParserModel
    encoder: TrainableEncoder
    dataset: Dataset
    # Their numbers in the dataset.
    documents: Sequence[int]
    dev: Dev
    dev_documents: Sequence[Document]
    # The parser's gold for each document's words and atoms, and for its swapped copy's.
    _units: dict[tuple[int, bool], tuple[Units, Units]] = field(default_factory=dict)

    def losses(self, random: Random) -> Iterator[tuple[Tensor, float]]:
        steps = []
        for number in self.documents:
            config = replace(_RESOLVER, segment_words=random.choice(_SEGMENT_WORDS))
            _, tokens, _ = self.dataset.arrays(number)
            steps += [(number, start, end) for start, end in segments(tokens, config)]
        random.shuffle(steps)
        for number, start, end in steps:
            if losses := self._losses(number, start, end, random):
                yield torch.stack(losses).sum() / (end - start), 1 / len(steps)

    def _losses(self, number: int, start: int, end: int, random: Random) -> list[Tensor]:
        """Return all the losses on a segment, from one pass of the encoder."""
        is_swapped = self.dataset.draws_swap(number, random)
        text, tokens, gold = self.dataset.arrays(number, is_swapped)
        tokens = tokens[start:end]
        first, after = tokens["characters"][0, 0], tokens["characters"][-1, 1]
        encoded = self._encode(text, first, after)
        inputs = drop_inputs(encoded, tokens, True, random)
        linking = segment_loss(self.resolver, *inputs, *spans_in_segment(gold, start, end))
        losses = [] if linking is None else [linking]

        words, atoms = self._parser_gold(number, is_swapped)
        cuts = start + np.flatnonzero(np.diff(tokens["sentence"], prepend=-1, append=-1))
        longest = _PARSER.max_sentence
        sentences = (words.between(*span) for span in pairwise(cuts.tolist()))
        # A segment's edge may cut a very long sentence, so that some heads are out of reach.
        if whole := [s for s in sentences if s.gold[:, 0].max() <= len(s.gold) <= longest]:
            losses.append(parsing_loss(self.parser, [(encoded, sentence) for sentence in whole]))
        run = atoms.between(*np.searchsorted(atoms.spans[:, 1], [first, after], side="right"))
        # A corpus in another scheme may also split its words in another way.
        if len(run.spans) and not tokens["scheme_tag"][0]:
            losses.append(segmenting_loss(self.parser, encoded, run))
        return losses

    def _parser_gold(self, number: int, is_swapped: bool) -> tuple[Units, Units]:
        if (number, is_swapped) not in self._units:
            passages = passages_of(document := self.dataset.document(number, is_swapped))
            words = gold_words(document, passages, self.parser.labels)
            self._units[number, is_swapped] = words, gold_atoms(document, passages)
        return self._units[number, is_swapped]

    def _encode(self, text: str, first: int, after: int) -> Encoded:
        """Run the encoder once on a part of a text. The offsets are those in the whole text."""
        ((vectors, starts, ends),) = self.encoder.encode([text[first:after]])
        return Encoded(vectors[np.arange(len(starts))], first + starts, first + ends)

    def dev_scores(self) -> Scores:
        conll = self.dev.conll_of_network(self.resolver)
        parsing = parser_scores(self.parser, self.encoder, self.dev_documents)
        return {"mean of CoNLL and LAS": (conll + parsing["LAS"]) / 2, "CoNLL": conll, **parsing}
