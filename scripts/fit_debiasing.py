"""Fit the debiasers of a masked language model, and write them beside the shipped models.

    python scripts/fit_debiasing.py [ENCODER]

A noun's stereotype is the model's own log odds of *she* against *he* after it. The nouns come from
the lexicon, and no corpus or probe is read. Trained models depend on the file, so it is not fitted
again once it is released.
"""

import re
import sys
from collections.abc import Sequence
from random import Random

import torch
from safetensors.torch import save_file
from torch import Tensor
from transformers import AutoModelForMaskedLM, AutoTokenizer

from resolvers.english import lexicon
from resolvers.english.gender_swap import FEMALE_OF
from resolvers.english.word_lists import title_gender
from resolvers.neural import DEFAULT_ENCODER
from resolvers.neural.debiasing import Debiaser, path_of
from resolvers.neural.pretrained import describe

TEMPLATE = "The {noun} said that {mask} was late."
# The noun comes after the start token and *The*.
FIRST_PIECE = 2
# All nouns of one piece are used, and this many of the others, which are mostly rare.
LONGER_NOUNS = 600
# The share of the encoder's layers that are debiased: 7 of 12.
LOWER_SHARE = 0.6
BATCH = 64
# WordNet defines most of these nouns without a gender. The exception is for *witness*.
GENDERED_ENDING = re.compile(r"(man|boy|girl|maid|wife|lord|ette|(?<!n)ess)$")


def is_neutral(word: str) -> bool:
    """Say whether a word is a common noun for a person of any gender."""
    noun = lexicon.noun(word)
    if not (noun and noun.category == "person" and word.isalpha() and word.islower()):
        return False
    return not (noun.gender or title_gender(word) or GENDERED_ENDING.search(word))


@torch.no_grad()
def main(name: str) -> None:
    spec = describe(name)
    tokenizer = AutoTokenizer.from_pretrained(name, revision=spec.revision)
    model = AutoModelForMaskedLM.from_pretrained(name, revision=spec.revision).eval()

    def pieces(word: str) -> list[int]:
        return list(tokenizer.encode(f" {word}", add_special_tokens=False))

    (he,), (she,) = pieces("he"), pieces("she")

    def measure(nouns: Sequence[str]) -> tuple[Tensor, Tensor]:
        """Return the nouns' vectors, [nouns, layers, width], and their stereotypes."""
        vectors, stereotypes = [], []
        for start in range(0, len(nouns), BATCH):
            batch = nouns[start : start + BATCH]
            texts = [TEMPLATE.format(noun=noun, mask=tokenizer.mask_token) for noun in batch]
            inputs = tokenizer(texts, return_tensors="pt", padding=True)
            output = model(**inputs, output_hidden_states=True)
            logits = output.logits[inputs.input_ids == tokenizer.mask_token_id]
            stereotypes.append(logits[:, she] - logits[:, he])
            for noun, states in zip(batch, torch.stack(output.hidden_states, 2), strict=True):
                vectors.append(states[FIRST_PIECE:][: len(pieces(noun))].mean(0))
        return torch.stack(vectors), torch.cat(stereotypes)

    neutral = list(filter(is_neutral, lexicon.nouns()))
    short = [noun for noun in neutral if len(pieces(noun)) == 1]
    longer = Random(0).sample(sorted(set(neutral) - set(short)), LONGER_NOUNS)
    vectors, stereotypes = measure(short + longer)
    males = [noun for noun in FEMALE_OF if lexicon.noun(noun) and noun != "he"]
    steps = (measure([FEMALE_OF[noun] for noun in males])[0] - measure(males)[0]).mean(0)
    layers = range(round(LOWER_SHARE * model.config.num_hidden_layers))
    fitted = [fit(vectors[:, layer], stereotypes, steps[layer]) for layer in layers]
    columns = map(torch.stack, zip(*fitted, strict=True))
    path_of(spec).parent.mkdir(exist_ok=True)
    metadata = {"version": "1", "nouns": " ".join(neutral)}
    save_file(dict(zip(Debiaser._fields, columns, strict=True)), path_of(spec), metadata)


def fit(vectors: Tensor, stereotypes: Tensor, step: Tensor) -> Debiaser:
    """Fit a ridge regression, whose penalty is the mean variance of a dimension."""
    centred = vectors - vectors.mean(0)
    covariance = centred.T @ centred
    penalty = covariance.diag().mean() * torch.eye(len(covariance))
    probe = torch.linalg.solve(covariance + penalty, centred.T @ stereotypes)
    return Debiaser(probe, probe @ vectors.mean(0), step / (probe @ step))


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else DEFAULT_ENCODER)
