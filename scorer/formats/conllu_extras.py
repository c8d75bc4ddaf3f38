# TEMP-ALIAS: delete this file
# ruff: noqa
from ..document import BRIDGE, SPLIT_ANTECEDENT


def links_in(document):
    return document.entity_links
