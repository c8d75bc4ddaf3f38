# TEMP-ALIAS: this whole module.
# ruff: noqa
from .inference import ResolverInput

Stage = ResolverInput
