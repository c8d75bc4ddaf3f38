"""Train the shipped models, or try ways to improve `gum`, on data that allows commercial use.

    python scripts/build_models.py DATA_FOLDER [NAME]... [--work FOLDER]

Without a name, it builds the shipped models: parser, gum, litbank, large and fast.
`taught` labels the text that others learn from.
`trials` runs every trial, and a trial's name runs that one. Trials leave the shipped models alone,
and end with a table of their scores on dev.

After an interruption, the same command resumes, and finished trials are not repeated.
docs/development.md says what the data folder holds.
"""

import gzip
import json
import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import scorer
from resolvers.fast import card as exported
from resolvers.learned.stored import SHIPPED_PARTNERS
from resolvers.neural import SHIPPED
from scorer.files import new_folder

# The texts of these genres are for non-commercial use only.
NON_COMMERCIAL_GENRES = ("whow", "fiction", "essay", "letter", "podcast")
SHIPPED_MODELS = ("parser", "gum", "litbank", "large", "fast")
# One unlabelled text in this many is used. On one core, `large` labels 60 words a second.
UNLABELLED_STEP = 10


class Recipe(NamedTuple):
    """How a resolver in GUM's scheme is trained."""

    resolver: str
    # GUM's fiction is non-commercial, so one LitBank excerpt in this many supplies dialogue and
    # narrative.
    litbank_step: int | None = 3
    # Whether it first learns from the labels of `large` and `gum`.
    is_taught: bool = False
    # Other recipes, for the options of these names. They are built first, in the work folder.
    start: str | None = None
    partner: str | None = None
    seed: int = 0
    # Whether it and its partner then become two seeds of one model. See join_models.py.
    is_joined: bool = False


_ADAPTERS = "learned:tune=adapters,tuned_layers=2"
_NEW_ADAPTERS = f"{_ADAPTERS},encoder_rate=0.0007,epochs=5"
_LARGE = "learned:encoder=FacebookAI/roberta-large,depth=18"
RECIPES = {
    "gum-frozen": Recipe("learned"),
    "gum-frozen-pair": Recipe(
        "learned:epochs=8,swap=on,partner_share=0.5",
        litbank_step=1,
        partner="gum-frozen",
        seed=1,
        is_joined=True,
    ),
    "gum-adapters": Recipe(f"{_NEW_ADAPTERS},swap=on", 1),
    "gum": Recipe(
        f"{_ADAPTERS},encoder_rate=0.0005,rate=0.0005,epochs=3,swap=on,partner_share=0.55",
        litbank_step=None,
        start="gum-adapters",
        partner="gum-frozen-pair",
    ),
    "large-frozen": Recipe(f"{_LARGE},epochs=6", None),
    "large": Recipe(
        f"{_LARGE},tune=adapters,encoder_rate=0.0005,rate=0.0006,epochs=3,"
        "partner=gum,partner_share=0.5",
        litbank_step=None,
        start="large-frozen",
    ),
    "fast": Recipe("fast:depth=8,swap=on,teacher_epochs=3,epochs=2", is_taught=True),
}
TRIALS = {
    "baseline": RECIPES["gum-frozen"],
    "seeds": Recipe("learned:seeds=3"),
    "swap": Recipe("learned:swap=on"),
    "all-litbank": Recipe("learned", litbank_step=1),
    "adapters": Recipe(_NEW_ADAPTERS),
    "whole": Recipe("learned:tune=whole"),
    "self-training": Recipe("learned", is_taught=True),
}


class Builder(NamedTuple):
    data: Path
    work: Path

    def harness(self, *arguments: object) -> None:
        # All the models with one frozen encoder then share one pass of it.
        environment = {"HARNESS_VECTORS": str(self.work / "vectors"), **os.environ}
        command = [sys.executable, "-m", "harness", *map(str, arguments)]
        subprocess.run(command, env=environment, check=True)

    def open_gum(self, source: str, name: str) -> Path:
        """Return a file with the documents of one of GUM's that allow commercial use."""
        if not (path := self.work / f"gum-{name}-open.conllu").exists():
            documents = scorer.read(self.data / "gum" / f"{source}.conllu")
            scorer.write((d for d in documents if d.genre not in NON_COMMERCIAL_GENRES), path)
        return path

    def litbank(self, step: int) -> Path:
        if not (folder := self.work / f"litbank-train-1-in-{step}").exists():
            with new_folder(folder) as draft:
                for path in sorted((self.data / "litbank" / "train").iterdir())[::step]:
                    shutil.copyfile(path, draft / path.name)
        return folder

    def unlabelled(self) -> Path:
        if not (folder := self.work / "unlabelled").exists():
            with new_folder(folder) as draft:
                for path in sorted(self.data.glob("unlabelled/*.jsonl.gz")):
                    lines = gzip.decompress(path.read_bytes()).splitlines()
                    for number in range(0, len(lines), UNLABELLED_STEP):
                        text = draft / f"{path.name.partition('.')[0]}-{number}.txt"
                        text.write_text(json.loads(lines[number])["text"], encoding="utf-8")
        return folder

    def labelled(self, name: str, texts: Path, model: str) -> Path:
        if not (path := self.work / f"{name}-by-{model}.conllu").exists():
            self.harness("resolve", texts, "--resolver", f"learned:model={model}", "-o", path)
        return path

    def taught(self) -> Path:
        """Return a file of the teachers' entities, with EWT's own trees and else the parser's."""
        if not (path := self.work / "taught.conllu").exists():
            unlabelled = self.labelled("unlabelled", self.unlabelled(), "large")
            # EWT is there for its trees, and `gum` labels it in a quarter of the time.
            ewt = self.labelled("ewt", self.data / "ewt" / "train.conllu.gz", "gum")
            scorer.write([*scorer.read(unlabelled), *scorer.read(ewt)], path)
        return path

    def build(self, name: str) -> None:
        ewt = self.data / "ewt"
        gum = "--corpus", self.open_gum("train", "train")
        dev = "--dev", self.open_gum("en_gum-ud-dev", "dev")
        if name == "parser":
            corpora = "--corpus", ewt / "train.conllu.gz", *gum, "--dev", ewt / "dev.conllu.gz"
            self.harness("train", "parser", *corpora, "-o", SHIPPED / name)
        elif name == "litbank":
            if not ((frozen := self.work / "litbank-frozen") / "model.json").exists():
                self.train_on_litbank("learned:epochs=8", frozen)
            self.train_on_litbank(f"{_NEW_ADAPTERS},partner={frozen}", SHIPPED / name)
        elif name == "taught":
            self.taught()
        elif name == "fast":
            self.train(RECIPES[name], self.work / name, *gum, *dev)
            exported.SHIPPED.mkdir(exist_ok=True)
            # The folders within it are for torch.
            for file in filter(Path.is_file, (self.work / name).iterdir()):
                shutil.copy(file, exported.SHIPPED)
        elif name in SHIPPED_MODELS:
            self.train(RECIPES[name], SHIPPED / name, *gum, *dev)
            for copy in SHIPPED_PARTNERS.keys() & {*(SHIPPED / name).rglob("*")}:
                shutil.rmtree(copy)
        elif not (self.work / name / "model.json").exists():
            self.train((RECIPES | TRIALS)[name], self.work / name, *gum, *dev)

    def train_on_litbank(self, resolver: str, folder: Path) -> None:
        litbank = self.data / "litbank"
        corpora = "--corpus", litbank / "train", "--dev", litbank / "dev"
        scoring = "--match", "exact", "--keep-singletons"
        self.harness("train", resolver, *corpora, "--parser", "english", *scoring, "-o", folder)

    def train(self, recipe: Recipe, folder: Path, *corpora: object) -> None:
        resolver, arguments = recipe.resolver, [*corpora, "--seed", recipe.seed, "-o", folder]
        for option, other in ("start", recipe.start), ("partner", recipe.partner):
            if other:
                self.build(other)
                resolver += f",{option}={self.work / other}"
        if recipe.litbank_step:
            resolver += f"{',' if ':' in resolver else ':'}other_schemes=on"
            arguments += ["--corpus", self.litbank(recipe.litbank_step)]
        # `learned` is trained on the trees that it will get. `fast` learns to parse from gold.
        if resolver.startswith("learned"):
            arguments += ["--parser", "english"]
        if recipe.is_taught:
            arguments += ["--teacher", self.taught(), "--unlabelled", self.taught()]
        self.harness("train", resolver, *arguments)
        if recipe.is_joined:
            script = Path(__file__).with_name("join_models.py")
            subprocess.run([sys.executable, script, folder], check=True)


def main(data: Path, names: Sequence[str], work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    for name in names or SHIPPED_MODELS:
        for step in TRIALS if name == "trials" else [name]:
            Builder(data, work).build(step)
    for name in TRIALS:
        if (card := work / name / "model.json").exists():
            print(f"{name}\t{100 * json.loads(card.read_bytes())['dev_scores']['CoNLL']:.2f}")


if __name__ == "__main__":
    known = [*SHIPPED_MODELS, "taught", "trials", *TRIALS]
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="name", help=", ".join(known))
    parser.add_argument("--work", type=Path, default=Path("build/models"), help="for other files")
    given = parser.parse_intermixed_args()
    if unknown := set(given.names) - set(known):
        parser.error(f"unknown name: {', '.join(sorted(unknown))}")
    main(given.data, given.names, given.work)
