"""The syntax of CorefUD's `Entity=` attribute."""

import re

from ..problems import Log, Place, quoted
from .brackets import Brackets

_VALUE = re.compile(r"(?:^|\|) *Entity=([^|]*)")
# An opening, perhaps closed at once; a closing; or a stretch that is neither.
_BRACKET = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)|([^()]+|.)")
_PART = re.compile(r"([^\[]+)\[([0-9]{1,3})/([0-9]{1,3})\]")


def entity_values(misc: str) -> list[str]:
    before, _, after = misc.partition("Entity=")
    # Nearly always there is just one, and the pattern is slow to search for.
    if after and before[-1:] in "|" and "Entity=" not in after:
        return [after.partition("|")[0]]
    return _VALUE.findall(misc)


class EntityAttribute:
    """Feeds `Brackets` from MISC columns, under the fields that `# global.Entity` names."""

    def __init__(self, fields: str, brackets: Brackets, log: Log, place: Place) -> None:
        self._brackets = brackets
        self._log = log
        self._place = place
        self._id_field = 0
        self._head_field: int | None = None
        self._use(fields)

    def declare(self, fields: str, line: int) -> None:
        if not self._use(fields):
            fault = f"global.Entity {quoted(fields)} names no eid field. Add one."
            self._log.error(self._place.at(line), fault)

    def _use(self, fields: str) -> bool:
        names = fields.split("-")
        self._head_field = names.index("head") if "head" in names else None
        for name in ("eid", "GRP"):
            if name in names:
                self._id_field = names.index(name)
                return True
        return False

    def read(self, misc: str, offset: int, line: int) -> None:
        for value in entity_values(misc):
            for opening, at_once, closing, stray in _BRACKET.findall(value.strip()):
                if opening:
                    self._open(opening, bool(at_once), offset, line)
                elif closing:
                    self._brackets.close(closing.partition("[")[0], offset, line)
                else:
                    self._error(line, f"{quoted(stray)} in Entity={quoted(value)} is no bracket")

    def _open(self, opening: str, at_once: bool, offset: int, line: int) -> None:
        fields = opening.split("-")
        entity = fields[self._id_field] if self._id_field < len(fields) else ""
        head = None
        if self._head_field is not None and self._head_field < len(fields):
            declared = fields[self._head_field]
            if declared.isdecimal() and len(declared) < 10:
                head = int(declared)
            elif declared not in ("", "_"):
                self._error(line, f"the head {quoted(declared)} of {quoted(entity)} is no number")
        if not entity:
            self._error(line, f"the bracket {quoted(opening)} has no entity id")
        elif "[" in entity:
            self._open_part(entity, at_once, offset, line, head)
        elif at_once:
            self._brackets.add(entity, offset, offset, line, head)
        else:
            self._brackets.open(entity, offset, line, head)

    def _open_part(
        self, name: str, at_once: bool, offset: int, line: int, head: int | None
    ) -> None:
        found = _PART.fullmatch(name)
        if not found or not 1 <= int(found[2]) <= int(found[3]):
            self._error(line, f"{quoted(name)} is not a part such as e1[1/2]")
            return
        self._brackets.open_part(found[1], offset, line, head, int(found[2]), int(found[3]))
        if at_once:
            self._brackets.close(found[1], offset, line)

    def _error(self, line: int, fault: str) -> None:
        self._log.error(self._place.at(line), f"{fault}. Correct it, or the global.Entity line.")
