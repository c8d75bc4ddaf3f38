"""Reports the requests and tokens that a run has used, or that a dry run would use."""

import sys
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from scorer.problems import printable

from .printing import print_json

# For each resolver's name, a count of each unit, such as requests or input tokens.
Usage: TypeAlias = Mapping[str, Mapping[str, int]]


def _lines(usage: Usage) -> Iterator[str]:
    for name, counts in usage.items():
        yield printable(f"{name}: " + ", ".join(f"{unit} {n:,}" for unit, n in counts.items()))


def report_usage(usage: Usage) -> None:
    for line in _lines(usage):
        print(f"used by {line}", file=sys.stderr)


def report_dry_run(usage: Usage, as_json: bool) -> None:
    if as_json:
        print_json({"dry_run": usage})
    else:
        for line in _lines(usage):
            print(f"to be sent for {line}")
        print("Nothing was sent." if usage else "No system here sends requests.")
