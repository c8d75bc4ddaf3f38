"""From a name or a path to its probe."""

from pathlib import Path

from scorer import InputError
from scorer.problems import quoted, suggestion

from ..corpora.catalogue import catalogue
from ..corpora.named import files_of_corpus
from .gap import Gap
from .suite import Suite
from .winobias import WinoBias
from .winogender import Winogender


def suite_named(name: str) -> tuple[Suite, list[str]]:
    """With what to cite. A file is in GAP's format."""
    probes = {known: one for known, one in catalogue().items() if one.release.is_probe}
    if name not in probes:
        if not Path(name).exists():
            hint = suggestion(name, probes)
            raise InputError(f"{quoted(name, 200)} is neither a probe nor a file. {hint}")
        return Gap(name), []
    files, cited = files_of_corpus(probes[name]), [probes[name].release.citation]
    if name.startswith("winobias"):
        return WinoBias(files), cited
    return (Gap if name.startswith("gap") else Winogender)(files[0]), cited
