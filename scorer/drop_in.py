"""A replacement for the official CorefUD scorer, with the same options and output."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from typing import get_args

from .advice import offering
from .metrics import CONLL
from .problems import printable, quoted
from .result import Result
from .scoring import score
from .settings import Match, Zeros

# The official scorer's metrics, in its order. Metrics that only we have are not offered here.
_OFFICIAL_METRICS = ("muc", "bcub", "ceafe", "ceafm", "blanc", "lea", "mor", "zero")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="corefud-scorer",
        description="Score coreference with the official CorefUD scorer's options and output.",
        epilog="Example: corefud-scorer -m muc lea -s -- key.conllu response.conllu",
    )
    add = parser.add_argument
    add("key_file", help="the gold annotation")
    add("sys_file", help="the system's response")
    add("-m", "--metrics", nargs="*", choices=["all", *_OFFICIAL_METRICS], default=["all"])
    add("-s", "--keep-singletons", action="store_true", help="score one-mention entities too")
    add("-a", "--match", choices=get_args(Match), default="head", help="default: head")
    add("-x", "--exact-match", action="store_true", help="the same as --match exact")
    add("-z", "--zero-match-method", choices=get_args(Zeros), default="dependent")
    return parser


def _report(result: Result, metrics: Sequence[str]) -> Iterator[str]:
    """Yield the lines that the official scorer prints."""
    settings = result.settings
    match = "partial-corefud" if settings.match == "partial" else settings.match
    singletons = "singletons, " if settings.singletons else ""
    yield (
        f"The scorer is evaluating coreferential mentions, {singletons}zeros (using "
        f"{settings.zeros} match method) using {match} match evaluation setting."
    )
    yield f"The following metrics will be evaluated: {', '.join(metrics)}"
    yield ""
    for name in metrics:
        recall, precision, f1 = (100 * part for part in result.metrics[name][:3])
        yield name
        yield f"Recall: {recall:.2f}  Precision: {precision:.2f}  F1: {f1:.2f}"
    if set(CONLL) <= set(metrics):
        yield f"CoNLL score: {100 * result.metrics['conll'].f1:.2f}"


def run_command() -> None:
    """Parse the command line, score the two files and print the report."""
    options = _parser().parse_args()
    match: Match = "exact" if options.exact_match else options.match
    files, zeros = (options.key_file, options.sys_file), options.zero_match_method
    with offering(()):
        result = score(*files, match, options.keep_singletons, zeros, heads="declared")
    for warning in result.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if names := [doc.id or "(no id)" for doc in result.documents if doc.zeros_renumbered]:
        print(
            f"warning: the official scorer's figures may differ from these. In {len(names)} of the "
            f"documents, first {printable(quoted(names[0]))}, the response numbers its empty nodes "
            "otherwise than the key, and the official scorer confuses zeros that share a number.",
            file=sys.stderr,
        )
    metrics = _OFFICIAL_METRICS if "all" in options.metrics else options.metrics
    print(*_report(result, metrics), sep="\n")
