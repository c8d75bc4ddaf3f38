"""A run over the documents that two or more annotators have in common."""

from collections.abc import Iterable, Iterator, Sequence

from scorer import Document, InputError
from scorer.formats.lines import STDIN
from scorer.formats.reading import as_one_corpus, read_annotated
from scorer.pairing import group_documents
from scorer.problems import Place
from scorer.shared_words import on_shared_words

from ..corpora.named import locate
from ..corpora.sources import Source
from ..evaluation.evaluator import Evaluator
from ..pipeline.settings import RunSettings
from ..plugins.systems import Predictions


class SharedDocuments(Evaluator):
    """Each document's key is its first version, and an annotator who lacks it has failed on it."""

    def __init__(self, files: Sequence[str], settings: RunSettings) -> None:
        super().__init__((), settings)
        if files.count(STDIN) > 1:
            raise InputError("only one file can come from stdin.")
        self.annotators = [Predictions(str(at), label=file) for at, file in enumerate(files)]
        groups = group_documents([self._read(file, at == 0) for at, file in enumerate(files)])
        for at, file in enumerate(files):
            if missing := sum(at not in group for group in groups):
                self._report_missing(
                    file, f"this lacks {missing:,} of the {len(groups):,} documents."
                )
        self._groups = [
            dict(zip(group, on_shared_words(list(group.values()), self.log), strict=True))
            for group in groups
            if len(group) > 1
        ]
        if not self._groups:
            raise InputError("no two of the files have a document with the same id.")
        self.corpus = [group[min(group)] for group in self._groups]

    def _read(self, file: str, is_first: bool) -> Iterator[Document]:
        path = as_one_corpus(locate(file)) if self.scoring.across_documents else locate(file)
        return read_annotated(path, self.log, self.settings.key_format, is_key=is_first)

    def _report_missing(self, file: str, cause: str) -> None:
        if self.scoring.across_documents:
            raise InputError(f"{cause} Across documents, every file needs all.", Place(file))
        remedy = "Each pair is compared on those that both have."
        self.log.warn(Place(file), f"{cause} {remedy}", kind="missing documents")

    def _predicted(self, sources: Iterable[Source], path: str) -> Iterator[Document | None]:
        return (group.get(int(path)) for _, group in zip(sources, self._groups, strict=True))
