"""The command `validate`."""

from typing import Annotated

from typer import Argument, Exit, Option

from scorer import InputError, validation
from scorer.exits import BAD_INPUT
from scorer.official.submission import Submission, check_submission
from scorer.problems import printable

from ..corpora.named import locate
from ..tables.model import TableSet
from ..tables.submissions import crac_table, kind_of, problems_table
from . import options
from .printing import show

_FILE_HELP = "A key or a response; - is stdin. With --key, also a folder or a zip."
_OFFICIAL_HELP = "Also list what would make CRAC's official run fail or give other figures."


def validate(
    file: Annotated[str, Argument(metavar="FILE", help=_FILE_HELP)],
    format: options.FormatOption = "table",
    strict: options.StrictOption = False,
    input_format: options.InputFormatOption = None,
    key: Annotated[
        str | None, Option(metavar="FILE|NAME", help="Check the file as a response to this key.")
    ] = None,
    official: Annotated[bool, Option("--official", help=_OFFICIAL_HELP)] = False,
) -> None:
    """List every problem of a file or a submission, with its line.

    The exit status is 2 if there is an error, and 0 if there are only warnings.

    \b
    Examples:
      harness validate out.conllu
      harness validate submission.zip --key gold --official
    """
    if key:
        problems, scores = check_submission(file, locate(key), official, input_format)
    elif official:
        raise InputError("--official needs --key, the files that the submission answers.")
    else:
        problems, scores = Submission(validation.validate(file, input_format), {})
    kinds = [kind_of(problem, strict) for problem in problems]
    figures = [crac_table(scores)] if any(scores.values()) else []
    if format == "table":
        for kind, problem in zip(kinds, problems, strict=True):
            print(f"{kind}: {problem}")
        counts = [(kinds.count(kind), kind) for kind in ("error", "warning")]
        summary = ", ".join(f"{count} {kind}{'s' * (count != 1)}" for count, kind in counts)
        print(printable(f"{file}: {summary}."), flush=True)
    tables = (
        figures if format == "table" else [problems_table(problems, strict, bool(key)), *figures]
    )
    if tables:
        show(TableSet(tables), format)
    if "error" in kinds:
        raise Exit(BAD_INPUT)
