# TEMP-ALIAS: this whole module.
# ruff: noqa
from .inputs import PreparedDocument

Trial = PreparedDocument
