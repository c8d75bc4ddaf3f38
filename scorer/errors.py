# TEMP-ALIAS: delete this file
# ruff: noqa
from .error_types import *

Diagnosis = ErrorAnalysis
