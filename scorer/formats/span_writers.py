# TEMP-ALIAS: delete this file
# ruff: noqa
from ..spacing import with_no_break_spaces as unbroken
