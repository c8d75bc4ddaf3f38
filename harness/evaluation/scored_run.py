# TEMP-ALIAS: delete this file
# ruff: noqa
from .evaluator import *

ScoredRun = Evaluator
