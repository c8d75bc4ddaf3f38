# TEMP-ALIAS: this whole module.
# ruff: noqa
from .strip_gold import gold_entities, gold_mentions as gold_mentions

headed_gold = gold_entities
