# TEMP-ALIAS: this whole module.
# ruff: noqa
from .run import Run as Run, usage_of as total_usage
