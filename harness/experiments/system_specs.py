# TEMP-ALIAS: delete this file
# ruff: noqa
from ..evaluation.system_specs import *
