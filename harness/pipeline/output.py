# TEMP-ALIAS: this whole module.
# ruff: noqa
from ..plugins.output import Output as Output
