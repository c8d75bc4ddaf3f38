"""Naming the corpora of a run that has several."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from scorer import InputError
from scorer.formats.folders import files_in, is_folder
from scorer.formats.lines import FilePath
from scorer.formats.names import stem
from scorer.formats.reading import read_documents
from scorer.problems import CollectingLog, quoted

from .named import is_named


def corpora_named(given: Iterable[FilePath], whole_folders: bool = False) -> dict[str, FilePath]:
    """Name each corpus. In a folder of files with several documents, each file is a corpus.

    With `whole_folders`, as across documents, every folder is one corpus.
    """
    corpora: dict[str, FilePath] = {}
    for name, corpus in chain.from_iterable(_corpora_in(path, whole_folders) for path in given):
        if os.fspath(corpora.setdefault(name, corpus)) != os.fspath(corpus):
            cause = f"{corpora[name]} and {corpus} are both named {quoted(name)}."
            raise InputError(f"{cause} Rename one, or give the folder that holds both.")
    return corpora


def _corpora_in(corpus: FilePath, whole_folders: bool) -> Iterator[tuple[str, FilePath]]:
    if is_named(corpus) or not is_folder(corpus):
        yield stem(corpus), corpus
        return
    files = files_in(Path(corpus), CollectingLog())
    if whole_folders or not any(map(_holds_several, files)):
        yield Path(corpus).resolve().name, corpus
        return
    for path in files:
        yield path.relative_to(corpus).with_name(stem(path)).as_posix(), path


def _holds_several(path: Path) -> bool:
    return len(list(islice(read_documents(path, CollectingLog()), 2))) > 1
