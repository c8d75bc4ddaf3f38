"""Train the shipped models, or try ways to improve `gum`, on data that allows commercial use.

    python scripts/build_models.py DATA_FOLDER [NAME]... [--work FOLDER]

Without a name, it builds the shipped models: parser, gum and litbank. `gum-types` trains only
gum's entity types. `trials` runs every trial, and a trial's name runs that one. Trials leave the
shipped models alone, and end with a table of their scores on dev.

After an interruption, the same command resumes, and finished trials are not repeated.
docs/development.md says what the data folder holds. The resolvers are trained on the parser's
trees.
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
from resolvers.neural import SHIPPED
from scorer.files import new_folder

# The texts of these genres are for non-commercial use only.
NON_COMMERCIAL_GENRES = ("whow", "fiction", "essay", "letter", "podcast")
SHIPPED_MODELS = ("parser", "gum", "litbank")


class Trial(NamedTuple):
    """A change to the way that `gum` is trained."""

    options: str = ""
    all_of_litbank: bool = False
    # The trial whose model labels the unlabelled text.
    teacher: str | None = None


TRIALS = {
    "baseline": Trial(),
    "seeds": Trial("seeds=3"),
    "swap": Trial("swap=on"),
    "all-litbank": Trial(all_of_litbank=True),
    "adapters": Trial("tune=adapters"),
    "whole": Trial("tune=whole"),
    "large": Trial("encoder=FacebookAI/roberta-large,depth=18,seeds=3", all_of_litbank=True),
    "self-training": Trial(teacher="large"),
    "small": Trial(
        "encoder=sentence-transformers/all-MiniLM-L12-v2,depth=8,tune=whole,encoder_rate=0.0002",
        teacher="large",
    ),
}


def prepare(data: Path, corpora: Path) -> None:
    """Write the parts of the corpora that are used."""
    for source, name in ("train", "gum-train-open"), ("en_gum-ud-dev", "gum-dev-open"):
        documents = scorer.read(data / "gum" / f"{source}.conllu")
        is_open = (d for d in documents if d.genre not in NON_COMMERCIAL_GENRES)
        scorer.write(is_open, corpora / f"{name}.conllu")
    # GUM's fiction is non-commercial, so a third of LitBank supplies dialogue and narrative.
    (fiction := corpora / "litbank-train-third").mkdir()
    for path in sorted((data / "litbank" / "train").iterdir())[::3]:
        shutil.copyfile(path, fiction / path.name)
    (texts := corpora / "unlabelled").mkdir()
    for path in sorted(data.glob("unlabelled/*.jsonl.gz")):
        with gzip.open(path) as lines:
            for number, line in enumerate(lines):
                name = f"{path.name.partition('.')[0]}-{number}.txt"
                (texts / name).write_text(json.loads(line)["text"], encoding="utf-8")


def arguments_of(name: str, data: Path, work: Path) -> list[object]:
    """Return the arguments of `harness train` for a shipped model or a trial."""
    ewt, litbank, corpora = data / "ewt", data / "litbank", work / "corpora"
    gum = "--corpus", corpora / "gum-train-open.conllu"
    gum_dev = "--dev", corpora / "gum-dev-open.conllu"
    if name == "parser":
        treebanks = "--corpus", ewt / "train.conllu.gz", *gum, "--dev", ewt / "dev.conllu.gz"
        return ["parser", *treebanks, "-o", SHIPPED / name]
    if name == "litbank":
        return [
            *("learned:epochs=8", "--corpus", litbank / "train", "--dev", litbank / "dev"),
            *("--parser", "english", "--match", "exact", "--keep-singletons", "-o", SHIPPED / name),
        ]
    if name == "gum-types":
        return ["learned:types_for=gum", *gum, *gum_dev, "-o", SHIPPED / "gum"]
    trial = TRIALS["baseline" if name == "gum" else name]
    fiction = litbank / "train" if trial.all_of_litbank else corpora / "litbank-train-third"
    arguments: list[object] = [f"learned:other_schemes=on,{trial.options}".rstrip(",")]
    arguments += [*gum, "--corpus", fiction, *gum_dev, "--parser", "english"]
    if trial.teacher:
        arguments += ["--teacher", f"learned:model={work / trial.teacher}"]
        arguments += ["--unlabelled", corpora / "unlabelled"]
        arguments += ["--unlabelled", ewt / "train.conllu.gz"]
    return [*arguments, "-o", (SHIPPED if name == "gum" else work) / name]


def train(name: str, data: Path, work: Path) -> None:
    if name in TRIALS:
        if (work / name / "model.json").exists():
            return
        if teacher := TRIALS[name].teacher:
            train(teacher, data, work)
    # All the models with one frozen encoder then share one pass of it.
    environment = {"HARNESS_VECTORS": str(work / "vectors"), **os.environ}
    arguments = map(str, arguments_of(name, data, work))
    command = [sys.executable, "-m", "harness", "train", *arguments]
    subprocess.run(command, env=environment, check=True)


def main(data: Path, names: Sequence[str], work: Path) -> None:
    if not (work / "corpora").exists():
        work.mkdir(parents=True, exist_ok=True)
        with new_folder(work / "corpora") as corpora:
            prepare(data, corpora)
    for name in names or SHIPPED_MODELS:
        for step in TRIALS if name == "trials" else [name]:
            train(step, data, work)
    for name in TRIALS:
        if (card := work / name / "model.json").exists():
            print(f"{name}\t{100 * json.loads(card.read_bytes())['dev_scores']['CoNLL']:.2f}")


if __name__ == "__main__":
    known = [*SHIPPED_MODELS, "gum-types", "trials", *TRIALS]
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="name", help=", ".join(known))
    parser.add_argument("--work", type=Path, default=Path("build/models"), help="for the trials")
    given = parser.parse_intermixed_args()
    if unknown := set(given.names) - set(known):
        parser.error(f"unknown name: {', '.join(sorted(unknown))}")
    main(given.data, given.names, given.work)
