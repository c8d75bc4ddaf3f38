# TEMP-ALIAS: delete this file
# ruff: noqa
from ..evaluation.experiment import *

Opener, checked_contenders, run_all = EvaluatorFactory, checked_systems, evaluate_all
