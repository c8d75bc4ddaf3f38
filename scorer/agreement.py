# TEMP-ALIAS: delete this file
# ruff: noqa
from .krippendorff import *
