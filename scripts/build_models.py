"""Train the shipped models, on data that allows commercial use.

    python scripts/build_models.py DATA_FOLDER [parser|gum|litbank]...

docs/development.md says what the folder holds. The resolvers are trained on the parser's trees.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import scorer
from resolvers.neural import SHIPPED

# The texts of these genres are for non-commercial use only.
NON_COMMERCIAL_GENRES = ("whow", "fiction", "essay", "letter", "podcast")


def open_part(source: Path, target: Path) -> Path:
    scorer.write((d for d in scorer.read(source) if d.genre not in NON_COMMERCIAL_GENRES), target)
    return target


def commands(data: Path, scratch: Path) -> dict[str, list[object]]:
    gum = open_part(data / "gum/train.conllu", scratch / "gum-train-open.conllu")
    gum_dev = open_part(data / "gum/en_gum-ud-dev.conllu", scratch / "gum-dev-open.conllu")
    ewt, litbank = data / "ewt", data / "litbank"
    # GUM's fiction is non-commercial, so a third of LitBank supplies dialogue and narrative.
    fiction = scratch / "litbank-train-third"
    fiction.mkdir()
    for path in sorted((litbank / "train").iterdir())[::3]:
        shutil.copyfile(path, fiction / path.name)
    return {
        "parser": [
            *("parser", "--corpus", ewt / "train.conllu.gz", "--corpus", gum),
            *("--dev", ewt / "dev.conllu.gz"),
        ],
        "gum": [
            *("learned:other_schemes=on", "--corpus", gum, "--corpus", fiction),
            *("--dev", gum_dev, "--parser", "english"),
        ],
        "litbank": [
            *("learned:epochs=8", "--corpus", litbank / "train", "--dev", litbank / "dev"),
            *("--parser", "english", "--match", "exact", "--keep-singletons"),
        ],
    }


def main(data: Path, names: list[str]) -> None:
    with TemporaryDirectory() as scratch:
        # The three models then share one pass of the encoder.
        environment = {"HARNESS_VECTORS": str(Path(scratch, "vectors")), **os.environ}
        by_model = commands(data, Path(scratch))
        for name in names or by_model:
            arguments = ["-m", "harness", "train", *by_model[name], "-o", SHIPPED / name]
            subprocess.run([sys.executable, *map(str, arguments)], env=environment, check=True)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= {"parser", "gum", "litbank"}:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
