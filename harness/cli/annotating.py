"""The commands `agree` and `diff`."""

from dataclasses import replace
from typing import Annotated

from typer import Argument

from scorer import InputError

from ..analysis.annotators import measure_agreement
from ..analysis.errors import find_errors
from ..analysis.shared_documents import SharedDocuments
from ..pipeline.settings import RunSettings
from ..plugins.systems import Predictions
from ..tables.annotators import agreement_tables, difference_of, differences_tables, in_text_order
from . import options
from .printing import show
from .runs import open_evaluator


@options.with_annotation_settings
def agree(
    files: Annotated[list[str], Argument(metavar="FILE", help="Each annotator's file or folder.")],
    settings: RunSettings,
    format: options.FormatOption = "table",
) -> None:
    """Measure the agreement of two or more annotators, overall and for each document.

    Each pair is compared on the documents that both have. If a file declares no heads, they are
    taken from the first file's trees.

    \b
    Example:
      harness agree first.conllu second.conllu third.conllu
    """

    if len(files) < 2:
        raise InputError("give at least two files.")
    show(agreement_tables(measure_agreement(SharedDocuments(files, settings))), format)


@options.with_annotation_settings
def diff(
    first: Annotated[str, Argument(metavar="FILE", help=options.CORPUS_HELP)],
    second: Annotated[str, Argument(metavar="FILE", help="The same documents, annotated again.")],
    settings: RunSettings,
    format: options.FormatOption = "table",
) -> None:
    """List each disagreement between two files, with its place and context.

    Singletons, bridges and split antecedents count, and spans must be the same unless --match says
    otherwise.

    \b
    Example:
      harness diff first.conllu second.conllu
    """

    scoring = replace(settings.scoring, match=settings.scoring.match or "exact", singletons=True)
    with open_evaluator(first, replace(settings, scoring=scoring)) as run:
        analysis = find_errors(run, [(second, [Predictions(second)])], links=True)
    records = [
        error.to_dict() | {"type": difference_of(error)} for error in in_text_order(analysis)
    ]
    show(differences_tables(analysis), format, {"differences": records})
