"""Keeps the folders of the user's machine out of a page, which may be sent to others."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import PurePath

# A path within a longer text, as in `learned:model=/models/a` or at the start of a warning.
_PATH = re.compile(r"[^\s,=:'\"]*[/\\][^\s,=:'\"]*")


def path_shortener(texts: Iterable[str]) -> Callable[[str], str]:
    """Return a function that cuts each path in `texts` to the last parts that tell it apart."""
    found = {path for text in texts for path in (text, *_PATH.findall(text)) if _is_path(path)}
    parts = {path: PurePath(path).parts for path in found}

    def shortened(path: str) -> str:
        others = set(parts.values()) - {parts[path]}
        for count in range(1, len(parts[path])):
            if all(other[-count:] != parts[path][-count:] for other in others):
                return "/".join(parts[path][-count:])
        return path

    if not found:
        return str
    pattern = re.compile("|".join(map(re.escape, sorted(found, key=len, reverse=True))))
    return lambda text: pattern.sub(lambda match: shortened(match[0]), text)


def _is_path(text: str) -> bool:
    """A label such as `w/o rules` or a model's name such as `org/model` is none."""
    # Unlike `Path.exists`, this does not raise for a name that is too long.
    return os.path.lexists(text) or (PurePath(text).is_absolute() and not re.search(": ", text))
