"""Score a folder of responses against a folder of keys, as CRAC ranks its systems."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from scorer import InputError, Result, Score
from scorer.fingerprint import short_hash
from scorer.formats.folders import visible_files
from scorer.formats.names import stem
from scorer.macro_average import macro_average, matching_warnings
from scorer.problems import Place, quoted
from scorer.result import json_header, metrics_to_dict, signature


@dataclass(frozen=True)
class PairedFolders:
    """The result of each dataset, by name, and their macro-average."""

    results: Mapping[str, Result]

    @cached_property
    def metrics(self) -> Mapping[str, Score]:
        return macro_average([result.metrics for result in self.results.values()])

    @property
    def signature(self) -> str:
        results = list(self.results.values())
        keys = short_hash(result.inputs["key"].encode() for result in results)
        return signature(results, {"datasets": str(len(results)), "key": keys})

    @property
    def warnings(self) -> list[str]:
        warnings = [warning for result in self.results.values() for warning in result.warnings]
        return warnings + matching_warnings(result.settings for result in self.results.values())

    def to_dict(self) -> dict[str, Any]:
        """Return what `harness score --format json` prints for two folders."""
        datasets = [
            {"name": name, "signature": result.signature}
            | {"metrics": metrics_to_dict(result.metrics), "failed": result.failed}
            for name, result in self.results.items()
        ]
        header = json_header(self.signature, self.warnings)
        return header | {"metrics": metrics_to_dict(self.metrics), "datasets": datasets}


def _by_name(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in visible_files(folder):
        name = path.relative_to(folder).with_name(stem(path)).as_posix()
        if files.setdefault(name, path) != path:
            cause = f"{files[name].name} is dataset {quoted(name)} too. Remove or rename one."
            raise InputError(cause, Place(str(path)))
    if not files:
        raise InputError("the folder holds no files.", Place(str(folder)))
    return files


def score_folders(
    key_folder: Path, response_folder: Path, score: Callable[[Path, Path], Result]
) -> PairedFolders:
    """Score each pair of files with one name. Their extensions, and so formats, may differ."""
    keys, responses = _by_name(key_folder), _by_name(response_folder)
    for files, others, folder in (keys, responses, response_folder), (responses, keys, key_folder):
        for name in sorted(files.keys() - others.keys()):
            cause = f"{folder} has no file named {quoted(name, 200)} to pair with this one."
            raise InputError(f"{cause} Add it, or remove this one.", Place(str(files[name])))
    return PairedFolders({name: score(path, responses[name]) for name, path in keys.items()})
