# TEMP-ALIAS: this whole module.
# ruff: noqa
from .trial import Trial as PreparedDocument
