# TEMP-ALIAS: delete this file
# ruff: noqa
from .aligned_output import *

Graded, grade, grade_alike = AlignedOutput, align_output, align_outputs
