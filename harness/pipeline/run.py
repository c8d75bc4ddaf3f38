# TEMP-ALIAS: this whole module.
# ruff: noqa
from .pipeline import Run as Run, total_usage

usage_of = total_usage
