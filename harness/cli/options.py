"""Options that several commands take. Each is declared once, so it means the same in all."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from typer import Argument, Option

from scorer import InputError
from scorer.formats.table import FORMATS
from scorer.metrics import METRICS
from scorer.problems import quoted
from scorer.settings import Across, Average, Heads, Match, Settings, Zeros

from ..evaluation.breakdowns import By
from ..pipeline.settings import RunSettings

Format: TypeAlias = Literal["table", "json", "csv", "markdown", "latex"]
Command: TypeAlias = Callable[..., None]
_FORMAT_HELP = (
    f"The format, if it cannot be detected. One of: {', '.join(FORMATS)}. "
    "json:field=NAME names the field that holds the clusters."
)
CORPUS_HELP = "A file, a folder of one-document files or a corpus name; - is stdin."
PARSER_HELP = "english, fast, a trained parser's folder or a UDPipe 1 model."
_SYSTEM = "A resolver's name, a name with options such as sieve:window=2, or a .py file"

FormatOption = Annotated[Format, Option("--format", help="How to print the result.")]
_SYSTEM_OR_FILE = f"{_SYSTEM}; or a file of predictions."
SystemsArgument = Annotated[list[str], Argument(metavar="SYSTEM", help=_SYSTEM_OR_FILE)]
SystemArgument = Annotated[str, Argument(metavar="SYSTEM", help=_SYSTEM_OR_FILE)]
ResolverArgument = Annotated[str, Argument(metavar="SYSTEM", help=f"{_SYSTEM}.")]
ResolverOption = Annotated[str, Option("--resolver", metavar="SYSTEM", help=f"{_SYSTEM}.")]
TreesOption = Annotated[
    str | None, Option("--trees", metavar="FILE", help="Give resolvers this file's tags and trees.")
]
ParserOption = Annotated[
    str | None,
    Option(
        "--parser",
        metavar="PARSER",
        help=f"{PARSER_HELP}  [default: english, if trees are needed and missing]",
    ),
]
CorporaOption = Annotated[
    list[str] | None,
    Option(
        "--corpus",
        metavar="FILE|NAME",
        help="A gold file, folder or name from `harness list`. Repeatable.  [default: sample]",
    ),
]
DigitsOption = Annotated[
    int, Option("--digits", min=0, max=10, metavar="N", help="Decimal places in scores.")
]
OutputOption = Annotated[
    str | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write the result here. FOLDER/ gets a file for each input file.  [default: stdout]",
    ),
]
CacheOption = Annotated[
    str | None,
    Option("--cache", metavar="DIR", help="Store resolvers' output here, and reuse it."),
]
KeepGoingOption = Annotated[
    bool, Option("--keep-going", help="Count a failed or missing document as empty, and go on.")
]
RepairOption = Annotated[
    bool, Option("--repair", help="Align answers in CRAC's text format to the key's words.")
]
DryRunOption = Annotated[
    bool, Option("--dry-run", help="Only say how many requests a language model would be sent.")
]
MentionsOption = Annotated[
    Literal["detected", "gold"],
    Option("--mentions", help="Detect mentions, or give resolvers the key's, without entities."),
]
StrictOption = Annotated[bool, Option("--strict", help="Make every warning an error.")]
JobsOption = Annotated[int, Option("--jobs", "-j", min=1, metavar="N", help="Use N processes.")]
SeedOption = Annotated[int, Option("--seed", min=0, metavar="N", help="Seed the resampling.")]
ByOption = Annotated[By | None, Option("--by", help="Break the scores down by this property.")]
MetricsOption = Annotated[
    str | None,
    Option("--metrics", metavar="A,B", help=f"The metrics to show, of: {', '.join(METRICS)}."),
]
KeyFormatOption = Annotated[str | None, Option("--key-format", metavar="FORMAT", help=_FORMAT_HELP)]
InputFormatOption = Annotated[
    str | None, Option("--input-format", metavar="FORMAT", help=_FORMAT_HELP)
]
ResponseFormatOption = Annotated[
    str | None, Option("--response-format", metavar="FORMAT", help="Like --key-format.")
]


def metric_names(text: str | None) -> list[str]:
    names = [name.strip().lower() for name in text.split(",")] if text is not None else []
    for name in names:
        if name not in METRICS:
            choices = ", ".join(METRICS)
            raise InputError(f"there is no metric {quoted(name)}. Choose from {choices}.")
    return list(dict.fromkeys(names))


def option_group(
    name: str, build: Callable[..., object]
) -> Callable[[Callable[..., Any]], Command]:
    """Return a decorator that adds `build`'s parameters to a command as options.

    The command receives `build`'s result as its parameter `name`.
    """

    def decorate(function: Callable[..., Any]) -> Command:
        shared = signature(build).parameters
        kept = [p for p in signature(function).parameters.values() if p.name != name]
        parameters = [p.replace(kind=Parameter.KEYWORD_ONLY) for p in (*kept, *shared.values())]

        @wraps(function)
        def call(**given: object) -> Any:
            built = build(**{option: given.pop(option) for option in shared})
            return function(**given, **{name: built})

        call.__annotations__ = {p.name: p.annotation for p in parameters}
        vars(call)["__signature__"] = Signature(parameters)
        return call

    return decorate


def _scoring(
    match: Annotated[
        Match | None,
        Option("--match", "-a", help="How mentions match.  [default: head, if the key allows]"),
    ] = None,
    exact: Annotated[bool, Option("-x", help="The same as --match exact.")] = False,
    singletons: Annotated[
        bool, Option("--keep-singletons", "-s", help="Score entities of one mention too.")
    ] = False,
    zeros: Annotated[
        Zeros, Option("--zeros", "-z", help="Match zeros by their dependencies or by position.")
    ] = "dependent",
    heads: Annotated[
        Heads, Option("--heads", help="auto: declared heads, or else from the key's tree.")
    ] = "auto",
    average: Annotated[
        Average, Option("--average", help="Sum the corpus's counts, or average over documents.")
    ] = "corpus",
) -> Settings:
    if exact and match not in (None, "exact"):
        raise InputError(f"-x means --match exact, so it cannot go with --match {match}.")
    return Settings("exact" if exact else match, singletons, zeros, heads, average)


def _run_settings(
    strict: StrictOption = False,
    cache: CacheOption = None,
    keep_going: KeepGoingOption = False,
    jobs: JobsOption = 1,
) -> RunSettings:
    return RunSettings(strict=strict, cache=cache, keep_going=keep_going, jobs=jobs)


with_scoring_settings = option_group("scoring", _scoring)
with_run_settings = option_group("settings", _run_settings)


@with_run_settings
def _resolver_settings(
    settings: RunSettings,
    trees: TreesOption = None,
    parser: ParserOption = None,
    mentions: MentionsOption = "detected",
) -> RunSettings:
    return replace(settings, trees=trees, parser=parser, gold_mentions=mentions == "gold")


with_resolver_settings = option_group("settings", _resolver_settings)


@with_resolver_settings
@with_scoring_settings
def _evaluation_settings(
    scoring: Settings,
    settings: RunSettings,
    key_format: KeyFormatOption = None,
    response_format: ResponseFormatOption = None,
    repair: RepairOption = False,
) -> RunSettings:
    settings = replace(settings, key_format=key_format, response_format=response_format)
    return replace(settings, scoring=scoring, repair=repair)


class Extensions(NamedTuple):
    """The options for scoring more than identity within documents, as `Settings.extended` takes."""

    split_antecedents: bool
    deixis: bool
    across_documents: Across | None


def _extensions(
    split_antecedents: Annotated[
        bool, Option("--split-antecedents", help="Score the members of groups too. Implies -s.")
    ] = False,
    deixis: Annotated[
        bool, Option("--deixis", help="Score discourse deixis in place of the other entities.")
    ] = False,
    across_documents: Annotated[
        Across | None,
        Option("--across-documents", help="Score all documents as one, or those of each topic."),
    ] = None,
) -> Extensions:
    return Extensions(split_antecedents, deixis, across_documents)


with_extensions = option_group("extensions", _extensions)


@with_extensions
@with_scoring_settings
def _annotation_settings(
    scoring: Settings,
    extensions: Extensions,
    input_format: InputFormatOption = None,
    strict: StrictOption = False,
) -> RunSettings:
    return RunSettings(
        scoring.extended(*extensions),
        strict=strict,
        key_format=input_format,
        response_format=input_format,
    )


with_evaluation_settings = option_group("settings", _evaluation_settings)
with_annotation_settings = option_group("settings", _annotation_settings)
