"""Having a system label texts, for another to learn from."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from scorer import InputError
from scorer.formats.lines import FilePath
from scorer.problems import Place

from ..corpora.named import locate
from ..corpora.sources import read_sources
from ..pipeline.inputs import PreparedDocument
from ..pipeline.pipeline import Run
from ..plugins.systems import System

R = TypeVar("R")


class Teaching(NamedTuple):
    """`--teacher` and `--unlabelled`."""

    teacher: str
    texts: Sequence[str]
    # Opens a run over some files, with a folder for its cache.
    open_run: Callable[[Sequence[FilePath], Path], AbstractContextManager[Run]]

    def over_texts(
        self,
        cache: Path,
        systems: Sequence[System],
        examine: Callable[[PreparedDocument], R],
        wants_trees: bool,
    ) -> Iterator[R]:
        """As `Run.over`, with the unlabelled texts as the sources."""
        paths = [locate(name) for name in self.texts]
        with self.open_run(paths, cache) as run:
            yield from run.over(read_sources(paths, run.log), systems, examine, wants_trees)

    def card(self, documents: int, labels_hash: str) -> dict[str, Any]:
        """Describe the labelled texts as a corpus, which must not be empty."""
        if not documents:
            cause = "the teacher found nothing to learn from."
            raise InputError(cause, Place(", ".join(self.texts)))
        name = ", ".join(Path(text).name for text in self.texts)
        # Models are shared, so a file goes by its name alone.
        is_file = os.path.exists(self.teacher)  # noqa: PTH110 (Path raises if it is too long)
        teacher = Path(self.teacher).name if is_file else self.teacher
        return {"name": name, "documents": documents, "hash": labels_hash, "teacher": teacher}


@contextmanager
def label_cache(folder: Path) -> Iterator[Path]:
    """Yield the folder that keeps a teacher's labels until training has finished."""
    cache = folder / "unfinished-labels"
    yield cache
    shutil.rmtree(cache, ignore_errors=True)
