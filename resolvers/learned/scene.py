"""Keeping pronouns and descriptions from people who are not on the scene.

No training document is long enough to teach the network how far is too far. In a book it would
link *her mother* to any *her mother* of an earlier chapter.
"""

from collections.abc import Sequence

from .. import Mention
from ..english.identities import Identities
from .entities import Entity

# In words: how long after an entity's last mention a pronoun can still mean it, and a description.
_PRONOUN_REACH, _DESCRIPTION_REACH = 500, 800
# In words. Nearer than this, the network can tell whether two people have one mother.
_OWNER_REACH = 300


class Scene:
    """Judges links by their distance. `entity_of` is the linker's own, changing list."""

    def __init__(
        self, mentions: Sequence[Mention], entity_of: Sequence[Entity], identities: Identities
    ) -> None:
        self._mentions, self._entity_of, self._identities = mentions, entity_of, identities
        self._heads = [identities.document.head_of(mention) for mention in mentions]
        index_of = {mention: index for index, mention in enumerate(mentions)}
        self._owners = {
            index: index_of[owner]
            for index, mention in enumerate(mentions)
            if (owner := identities.owner_of(mention))
        }

    def objection(self, index: int, entity: Entity, antecedents: Sequence[int]) -> str:
        """Say why the mention cannot mean the entity of these antecedents, or return ""."""
        mention, head = self._mentions[index], self._heads[index]
        if mention in self._identities.namings:
            return ""
        if index in self._owners:
            alike = (at for at in antecedents if self._heads[at].lemma == head.lemma)
            owners = [self._entity_of[self._owners[at]] for at in alike if at in self._owners]
            if self._entity_of[self._owners[index]] in owners:
                return ""
            if owners and mention.start - self._mentions[max(antecedents)].start > _OWNER_REACH:
                return f"that is somebody else's {head.form}"
        absence = mention.start - entity.last_seen
        if head.upos == "PRON":
            is_absent = absence > _PRONOUN_REACH
        else:
            is_absent = absence > _DESCRIPTION_REACH and bool(entity.gender and entity.bearers)
        return f"it has not been mentioned for {absence:,} words" if is_absent else ""
