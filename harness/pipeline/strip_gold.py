# TEMP-ALIAS: this whole module.
# ruff: noqa
from .blindness import blind as strip_gold, headed_gold as gold_entities, gold_mentions
