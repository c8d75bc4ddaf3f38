"""Fetch the public corpora and probes that the tests use, and check each against its SHA-256.

The files keep their own licences, which are printed. GUM is for non-commercial use only.
"""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from harness.corpora.catalogue import catalogue

DEFAULT_FOLDER = Path(__file__).parent.parent / "test-data"
# Where the tests look for each of the named corpora.
SUBFOLDERS = {
    "gum-dev": "gum",
    "gum-test": "gum",
    "litbank-train": "litbank/train",
    "litbank-dev": "litbank/dev",
    "gap-development": "probes",
    "gap-validation": "probes",
    "winobias-dev": "probes",
    "winogender": "probes",
}
TIMEOUT_SECONDS = 30


class Download(NamedTuple):
    url: str
    sha256: str
    credit: str


def public_files() -> dict[Path, Download]:
    """Return each file that can be fetched, by its path within the data folder."""
    files = {}
    for name, subfolder in SUBFOLDERS.items():
        corpus = catalogue()[name]
        release = corpus.release
        credit = f"{release.title}. {release.citation} Licence: {release.licence}"
        for file, sha256 in corpus.files.items():
            files[Path(subfolder, file)] = Download(release.url + file, sha256, credit)
    return files


def fetch(files: Mapping[Path, Download], folder: Path) -> int:
    """Download the files that are absent or damaged, and return the exit status."""
    # The tests import this module, and most of them never download.
    import pooch

    downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
    for path, (url, sha256, _) in files.items():
        try:
            # pooch moves a file into place only once its hash is right.
            pooch.retrieve(url, sha256, path.name, folder / path.parent, downloader=downloader)
        except (OSError, ValueError) as error:
            print(f"error: could not fetch {url}: {error}", file=sys.stderr)
            print("Run this again to go on from here.", file=sys.stderr)
            return 2
    print(*dict.fromkeys(file.credit for file in files.values()), sep="\n", file=sys.stderr)
    print(f"{len(files)} files are in {folder}.", file=sys.stderr)
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=DEFAULT_FOLDER,
        help="test-data/ by default. Name any other folder in HARNESS_TEST_DATA",
    )
    sys.exit(fetch(public_files(), parser.parse_args().folder))
