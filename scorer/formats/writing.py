# TEMP-ALIAS: delete this file
# ruff: noqa
from .conllu_format import as_conllu as as_conllu
