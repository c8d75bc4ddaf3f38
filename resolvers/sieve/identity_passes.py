"""The first pass and the last: names, and the speakers of quotations."""

from .discourse import Discourse
from .speaker_match import link_by_speaker


def names(discourse: Discourse) -> None:
    """Link the names of one bearer, and the *I* of a narrator: *Ada Berg* … *Dr. Berg*."""
    for tie in discourse.identities.ties:
        discourse.tie(tie, is_binding=tie.joins_names)


def quotations(discourse: Discourse) -> None:
    """Find who speaks each quotation to whom, and link its *I* and *you* to them."""
    identities = discourse.identities
    speech = identities.speech(discourse.entities(), {})
    discourse.quotations = speech.quotations
    for tie in speech.ties:
        discourse.tie(tie, is_binding=tie.mention in identities.deferred)
    # Where the speaker is not known, a quotation's pronouns still agree with each other.
    untied = identities.deferred - {tie.mention for tie in speech.ties}
    link_by_speaker(discourse, [phrase for phrase in discourse.phrases if phrase.mention in untied])
