# TEMP-ALIAS: delete this file
# ruff: noqa
from .system_specs import *

Live = RunnableSystem
