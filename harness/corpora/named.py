"""Finding a named corpus's files: the bundled sample, a local copy, or a pinned download."""

import hashlib
import os
import sys
from pathlib import Path

from scorer import InputError
from scorer.formats.folders import FileSet
from scorer.formats.lines import STDIN, FilePath
from scorer.problems import Place, quoted, suggestion

from .catalogue import Corpus, annotated_corpora

SAMPLE = "sample"
SAMPLE_PATH = Path(__file__).parent.parent / "data" / "sample.conllu"
SAMPLE_DESCRIPTION = "Five short model-labelled documents, bundled as a demonstration."
DATA_VARIABLE = "HARNESS_DATA"
_TIMEOUT_SECONDS = 30


def is_named(corpus: object) -> bool:
    return isinstance(corpus, str) and (corpus == SAMPLE or corpus in annotated_corpora())


def locate(corpus: FilePath) -> FilePath:
    """Return the file or files for a corpus name or a path, downloading them if need be."""
    if corpus == SAMPLE:
        return SAMPLE_PATH
    if is_named(corpus):
        files = files_of_corpus(annotated_corpora()[str(corpus)])
        return FileSet(str(corpus), tuple(files)) if len(files) > 1 else files[0]
    path = Path(corpus)
    if corpus != STDIN and str(corpus) == path.stem and not path.exists():
        hint = suggestion(path.stem, [SAMPLE, *annotated_corpora()])
        raise InputError(f"{quoted(path.stem)} is neither a corpus nor a file. {hint}")
    return corpus


def names_by_file() -> dict[str, str]:
    """Map a file's name to its corpus, for the corpora that are one file."""
    corpora = annotated_corpora().items()
    return {file: name for name, c in corpora if len(c.files) == 1 for file in c.files}


def name_of(path: Path) -> str | None:
    """Return the name of the corpus that this file is an exact copy of, if any."""
    name = names_by_file().get(path.name)
    return name if name and _is_intact(path, annotated_corpora()[name]) else None


def files_of_corpus(corpus: Corpus) -> list[Path]:
    """Return the corpus's files: local copies where there are any, and otherwise downloads."""
    local = {name: _local_copy(name, corpus) for name in corpus.files}
    paths = [path for path in local.values() if path]
    return paths if len(paths) == len(local) else _downloaded(corpus, local)


def _is_intact(path: Path, corpus: Corpus) -> bool:
    expected = corpus.files[path.name]
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == expected


def _local_copy(name: str, corpus: Corpus) -> Path | None:
    for folder in filter(None, os.environ.get(DATA_VARIABLE, "").split(os.pathsep)):
        if (path := Path(folder, name).expanduser()).exists():
            if _is_intact(path, corpus):
                return path
            raise InputError(
                f"this is not the pinned release: its SHA-256 differs. Replace it with "
                f"{corpus.release.url}{name}, or give its path to use it as it is.",
                Place(str(path)),
            )
    return None


def _downloaded(corpus: Corpus, local: dict[str, Path | None]) -> list[Path]:
    # Imported here, since it loads an HTTP library that other commands don't need.
    import pooch

    paths = [path or Path(pooch.os_cache("coref-harness"), name) for name, path in local.items()]
    missing = [path for path in paths if not _is_intact(path, corpus)]
    pooch.get_logger().setLevel("ERROR")
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
    for path in missing:
        url = corpus.release.url + path.name
        print(f"Downloading {url}", file=sys.stderr)
        try:
            # pooch moves the file into place only once its hash is right.
            pooch.retrieve(
                url, corpus.files[path.name], path.name, path.parent, downloader=downloader
            )
        except (OSError, ValueError) as error:
            cause = "its SHA-256 is not the pinned one"
            if isinstance(error, OSError):
                cause = str(error.strerror or type(error).__name__)
            raise InputError(
                f"could not download {url} ({cause}). Fetch it another way and save it as "
                f"{path}, or in a folder that {DATA_VARIABLE} names."
            ) from None
    if missing:
        print(f"{corpus.release.title}. Licence: {corpus.release.licence}", file=sys.stderr)
    return paths
