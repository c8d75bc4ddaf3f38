"""The table of formats."""

from . import names

FORMATS, WRITABLE, BY_CHARACTERS = names.FORMATS, names.WRITTEN, names.BY_CHARACTERS  # TEMP-ALIAS
format_by_name, output_format = names.format_by_name, names.written_format  # TEMP-ALIAS
