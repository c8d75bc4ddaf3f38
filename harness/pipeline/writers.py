# TEMP-ALIAS: this whole module.
# ruff: noqa
from ..writers import (
    WRITERS as WRITERS,
    as_record as as_record,
    render_output,
    with_new_trees as with_new_trees,
)

rendered = render_output
