"""Finds a probe by its name or path."""

from pathlib import Path

from scorer import InputError
from scorer.problems import quoted, suggestion

from ..corpora.catalogue import catalogue
from ..corpora.named import files_of_corpus
from .gap import Gap
from .suite import Probe
from .winobias import WinoBias
from .winogender import Winogender


def is_folder_of_novels(name: str) -> bool:
    """A probe's name wins over a folder of that name."""
    return Path(name).is_dir() and not (name in catalogue() and catalogue()[name].release.is_probe)


def probe_named(name: str) -> tuple[Probe, list[str]]:
    """Return the probe and its citations. A path is read as a file in GAP's format."""
    probes = {key: corpus for key, corpus in catalogue().items() if corpus.release.is_probe}
    if name not in probes:
        if not Path(name).exists():
            hint = suggestion(name, probes)
            raise InputError(f"{quoted(name, 200)} is neither a probe nor a file. {hint}")
        return Gap(name), []
    cited = [probes[name].release.citation]
    if name == "winogender":
        return Winogender(probes[name]), cited
    files = files_of_corpus(probes[name])
    return WinoBias(files) if name.startswith("winobias") else Gap(files[0]), cited
