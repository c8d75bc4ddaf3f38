# TEMP-ALIAS: delete this file
# ruff: noqa
from .conll2012 import write as write
