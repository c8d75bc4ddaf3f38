"""The commands `score` and `validate`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument

import scorer
from scorer.formats.folders import is_one_corpus
from scorer.formats.prefetch import prefetch_if_faster
from scorer.settings import Settings

from ..evaluation.breakdowns import trait_of
from ..evaluation.paired_folders import score_folders
from ..tables.citations import citations
from ..tables.scores import folders_tables, score_tables
from . import options
from .printing import progress_bar, report_repairs, show, show_scores


@options.with_extensions
@options.with_scoring_settings
def score(
    key: Annotated[str, Argument(metavar="KEY", help="The gold file or folder; - is stdin.")],
    response: Annotated[str, Argument(metavar="RESPONSE", help="The system's file or folder.")],
    scoring: Settings,
    extensions: options.Extensions,
    format: options.FormatOption = "table",
    metrics: options.MetricsOption = None,
    by: options.ByOption = None,
    digits: options.DigitsOption = 2,
    strict: options.StrictOption = False,
    keep_going: options.KeepGoingOption = False,
    repair: options.RepairOption = False,
    key_format: options.KeyFormatOption = None,
    response_format: options.ResponseFormatOption = None,
) -> None:
    """Score a response against a key.

    Given two folders, it pairs their files by name, and shows each pair's scores and the mean.

    \b
    Example:
      harness score gold.conllu out.conllu --by genre
    """
    chosen, scoring = options.metric_names(metrics), scoring.extended(*extensions)
    score_pair: Callable[..., scorer.Result] = partial(
        scorer.score,
        **vars(replace(scoring, by=trait_of(by))),
        strict=strict,
        keep_going=keep_going,
        repair=repair,
        key_format=key_format,
        response_format=response_format,
    )
    if not scoring.across_documents and _are_datasets(Path(key), Path(response)):
        if by:
            raise scorer.InputError("--by needs two files. Two folders give a row per dataset.")
        with progress_bar([key]) as progress:
            datasets = score_folders(
                Path(key), Path(response), partial(score_pair, progress=progress)
            )
        for name, result in datasets.results.items():
            report_repairs(name, result.repairs)
        show(folders_tables(datasets, chosen).with_digits(digits), format, datasets.to_dict())
        return
    with progress_bar([key]) as progress:
        source = response if key_format else prefetch_if_faster(key, response)
        result = score_pair(key, source, progress=progress)
    report_repairs(response, result.repairs)
    tables = score_tables(result, chosen)
    if format == "latex":
        tables = replace(
            tables, citations=citations(chosen or result.metrics, [key], scoring=scoring)
        )
    show_scores(result, tables, format, by, chosen, digits)


def _are_datasets(*sides: Path) -> bool:
    """Whether both are folders of datasets. A folder of brat files or the like is one corpus."""
    return all(side.is_dir() and not is_one_corpus(side) for side in sides)
