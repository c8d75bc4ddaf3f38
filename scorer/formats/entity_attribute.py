"""The syntax of CorefUD's `Entity=` attribute."""

import re
import sys

from ..problems import Log, Place, quoted
from .brackets import Brackets, Details

ENTITY_VALUE = re.compile(r"(?:^|\|) *Entity=([^|]*)")
# An opening, perhaps closed at once; a closing; or text that is neither.
_BRACKET = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)|([^()]+|.)")
_NO_FIELD = sys.maxsize
# Looking a number up is quicker than `int`, and accepts only plain digits.
NUMBERS = {str(number): number for number in range(1, 1000)}
_PART = re.compile(r"([^\[]+)\[([0-9]{1,3})/([0-9]{1,3})\]")


class EntityAttribute:
    """Reads brackets from MISC columns, with the fields that `# global.Entity` names."""

    def __init__(self, fields: str, brackets: Brackets, log: Log, place: Place) -> None:
        self._brackets = brackets
        self._log = log
        self._place = place
        self.is_declared = False
        self._id_field = 0
        self._head_field = self._type_field = _NO_FIELD
        self._locate_fields(fields)

    def declare(self, fields: str, line: int) -> None:
        self.is_declared = True
        if not self._locate_fields(fields):
            fault = f"global.Entity {quoted(fields)} names no eid field. Add one."
            self._log.error(self._place.at(line), fault)

    def _locate_fields(self, fields: str) -> bool:
        self.fields, names = fields, fields.split("-")
        self._type_field = names.index("etype") if "etype" in names else _NO_FIELD
        self._head_field = names.index("head") if "head" in names else _NO_FIELD
        for name in ("eid", "GRP"):
            if name in names:
                self._id_field = names.index(name)
                return True
        return False

    def read(self, misc: str, offset: int, line: int) -> None:
        brackets, id_field, head_field = self._brackets, self._id_field, self._head_field
        for value in ENTITY_VALUE.findall(misc):
            for opening, is_closed, closing, stray in _BRACKET.findall(value.strip()):
                if closing:
                    brackets.close(closing.partition("[")[0], offset, line)
                    continue
                if stray:
                    self._error(line, f"{quoted(stray)} in Entity={quoted(value)} is no bracket")
                    continue
                fields = opening.split("-")
                entity = fields[id_field] if id_field < len(fields) else ""
                declared = fields[head_field] if head_field < len(fields) else ""
                head = NUMBERS.get(declared)
                if declared and not head:
                    head = self._unusual_head(declared, entity, line)
                etype = fields[self._type_field] if self._type_field < len(fields) else ""
                details = head, etype or None, opening
                if not entity:
                    self._error(line, f"the bracket {quoted(opening)} has no entity id")
                elif "[" in entity:
                    self._open_part(entity, bool(is_closed), offset, line, details)
                elif is_closed:
                    brackets.add(entity, offset, offset, line, details)
                else:
                    brackets.open(entity, offset, line, details)

    def _unusual_head(self, declared: str, entity: str, line: int) -> int | None:
        if declared.isdecimal() and len(declared) < 10:
            return int(declared)
        if declared != "_":
            self._error(line, f"the head {quoted(declared)} of {quoted(entity)} is no number")
        return None

    def _open_part(
        self, name: str, is_closed: bool, offset: int, line: int, details: Details
    ) -> None:
        found = _PART.fullmatch(name)
        if not found or not 1 <= int(found[2]) <= int(found[3]):
            self._error(line, f"{quoted(name)} is not a part such as e1[1/2]")
            return
        self._brackets.open(found[1], offset, line, details)
        self._brackets.mark_as_part(int(found[2]), int(found[3]))
        if is_closed:
            self._brackets.close(found[1], offset, line)

    def _error(self, line: int, fault: str) -> None:
        self._log.error(self._place.at(line), f"{fault}. Correct it, or the global.Entity line.")
