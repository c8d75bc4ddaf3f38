# TEMP-ALIAS: delete this file
# ruff: noqa
from scorer.traits import MENTION_TYPES, mention_type
from .link_checker import *

Judge = LinkChecker
