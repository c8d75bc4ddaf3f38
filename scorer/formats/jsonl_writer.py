# TEMP-ALIAS: delete this file
# ruff: noqa
from .jsonl import line_of as line_of, record_of as record_of
