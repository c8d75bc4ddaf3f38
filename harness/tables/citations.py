"""What a paper should cite for the metrics, tests and corpora in its tables."""

from collections.abc import Iterable
from pathlib import Path

from scorer.metrics import CONLL, METRICS
from scorer.metrics.papers import ACROSS_DOCUMENTS, SPLIT_ANTECEDENTS, UNIVERSAL_ANAPHORA
from scorer.settings import Settings

from ..corpora.catalogue import annotated_corpora
from ..corpora.named import name_of

_TESTS = (
    "Noreen 1989. Computer-intensive methods for testing hypotheses. Wiley.",
    "Holm 1979. A simple sequentially rejective multiple test procedure. Scandinavian Journal of "
    "Statistics.",
)


def citations(
    metrics: Iterable[str],
    corpora: Iterable[object],
    tested: bool = False,
    scoring: Settings | None = None,
) -> list[str]:
    """Return the citations. A corpus is recognised by its name, or by its file's contents."""
    known = annotated_corpora()
    names = (corpus if corpus in known else name_of(Path(corpus)) for corpus in map(str, corpora))
    papers = [METRICS[name].citation for name in (*CONLL, "conll", *metrics)]
    papers += [UNIVERSAL_ANAPHORA, *(_TESTS if tested else ())]
    papers += [SPLIT_ANTECEDENTS] if scoring and scoring.split_antecedents else []
    papers += [ACROSS_DOCUMENTS] if scoring and scoring.across_documents else []
    papers += [known[name].release.citation for name in names if name]
    return list(dict.fromkeys(filter(None, papers)))
