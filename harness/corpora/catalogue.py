"""The corpora and probes that are known by name. `pins.txt` has the SHA-256 of each file."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

_GITHUB = "https://raw.githubusercontent.com/"


class Release(NamedTuple):
    """A published data set."""

    title: str
    # The address of the folder that holds its files.
    url: str
    licence: str
    citation: str
    is_probe: bool = False


class Corpus(NamedTuple):
    """One part of a release, such as its dev set."""

    release: Release
    part: str
    # Maps each file's name to its SHA-256.
    files: dict[str, str]

    @property
    def description(self) -> str:
        return f"{self.release.title}, {self.part}." if self.part else f"{self.release.title}."


RELEASES = {
    "gum": Release(
        "UD English GUM 2.16",
        f"{_GITHUB}UniversalDependencies/UD_English-GUM/r2.16/",
        "By Amir Zeldes and the GUM annotators, under CC BY-NC-SA 4.0: for non-commercial use "
        "only, with credit, and shared alike.",
        "Zeldes 2017. The GUM corpus: creating multilayer resources in the classroom. Language "
        "Resources and Evaluation.",
    ),
    "litbank": Release(
        "LitBank's first split",
        f"{_GITHUB}dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/coref/conll/",
        "CC BY 4.0",
        "Bamman, Lewke and Mansoor 2020. An annotated dataset of coreference in English "
        "literature. LREC.",
    ),
    "gap": Release(
        "GAP",
        f"{_GITHUB}google-research-datasets/gap-coreference/83135f26025cdd705c04f77e940d0c9201116b80/",
        "Apache 2.0",
        "Webster, Recasens, Axelrod and Baldridge 2018. Mind the GAP: a balanced corpus of "
        "gendered ambiguous pronouns. TACL.",
        is_probe=True,
    ),
    "winobias": Release(
        "WinoBias",
        f"{_GITHUB}uclanlp/corefBias/0bce984dd081bbc10b0622f326727a024c607895/"
        "WinoBias/wino/data/conll_format/",
        "MIT",
        "Zhao, Wang, Yatskar, Ordonez and Chang 2018. Gender bias in coreference resolution: "
        "evaluation and debiasing methods. NAACL.",
        is_probe=True,
    ),
    "winogender": Release(
        "Winogender",
        f"{_GITHUB}rudinger/winogender-schemas/1c7f8b481ad8a234b41e9f76a424d6e856e13f7f/data/",
        "MIT",
        "Rudinger, Naradowsky, Leonard and Van Durme 2018. Gender bias in coreference resolution. "
        "NAACL.",
        is_probe=True,
    ),
}


@cache
def catalogue() -> dict[str, Corpus]:
    """Return every corpus and probe by name."""
    corpora: dict[str, Corpus] = {}
    for line in Path(__file__).with_name("pins.txt").read_text(encoding="utf-8").splitlines():
        sha256, path = line.split()
        name, file = path.split("/")
        release, _, part = name.partition("-")
        corpora.setdefault(name, Corpus(RELEASES[release], part, {})).files[file] = sha256
    return corpora


def annotated_corpora() -> dict[str, Corpus]:
    """Return the corpora that `--corpus` accepts."""
    return {name: corpus for name, corpus in catalogue().items() if not corpus.release.is_probe}
