# TEMP-ALIAS: delete this file
# ruff: noqa
from .prefetch import prefetch_if_faster as ahead_if_faster
