"""Saying what a run has used, would use, or has had to repair."""

import json
import sys
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from scorer.problems import printable
from scorer.result import JSON_VERSION

Usage: TypeAlias = Mapping[str, Mapping[str, int]]


def _lines(usage: Usage) -> Iterable[str]:
    for name, used in usage.items():
        yield printable(f"{name}: " + ", ".join(f"{what} {n:,}" for what, n in used.items()))


def report_usage(usage: Usage) -> None:
    for line in _lines(usage):
        print(f"used by {line}", file=sys.stderr)


def report_dry_run(usage: Usage, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"version": JSON_VERSION, "dry_run": usage}, indent=2))
    else:
        for line in _lines(usage):
            print(f"to be sent for {line}")
        print("Nothing was sent." if usage else "No system here sends requests.")


def list_repairs(system: str, repairs: Iterable[Mapping[str, Any]]) -> None:
    for one in repairs:
        place = f"{system}, document '{one['document']}', word {one['word'] + 1}"
        print(printable(f"repaired: {place}: {one['kind']}: {one['detail']}"), file=sys.stderr)
