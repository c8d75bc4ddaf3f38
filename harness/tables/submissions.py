"""The tables of `validate`: a file's problems, and the four figures that CRAC reports."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from scorer.problems import Problem

from .model import Column, Table, count_columns, text_columns

_CRAC_COLUMNS = {
    "head": "head",
    "partial": "partial",
    "exact": "exact",
    "singletons": "head with\nsingletons",
}


def kind_of(problem: Problem, strict: bool) -> str:
    return "error" if problem.is_error or strict else "warning"


def problems_table(problems: Sequence[Problem], strict: bool, with_files: bool) -> Table:
    columns = [*text_columns("kind"), *count_columns("line"), *text_columns("document", "message")]
    rows = [
        [kind_of(problem, strict), problem.place.line, problem.place.document, problem.message]
        + [problem.place.path] * with_files
        for problem in problems
    ]
    return Table("problems", columns + text_columns("file") * with_files, rows)


def crac_table(scores: Mapping[str, Mapping[str, float]]) -> Table:
    """Return CoNLL F1 for each corpus and, if every one of several has it, the mean."""
    rows = [[corpus, *map(figures.get, _CRAC_COLUMNS)] for corpus, figures in scores.items()]
    if len(scores) > 1 and all(scores.values()):
        means = (fmean(figures[name] for figures in scores.values()) for name in _CRAC_COLUMNS)
        rows.append(["(mean)", *means])
    columns = [*text_columns("corpus"), *(Column(*pair) for pair in _CRAC_COLUMNS.items())]
    return Table("conll", columns, rows, "CoNLL F1")
