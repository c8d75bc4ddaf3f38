"""Join mentions of one lemma within a few sentences."""

from dataclasses import dataclass

from resolvers import Link, Resolution

ABLATIONS = {"one sentence back": {"window": 1}}


@dataclass(frozen=True)
class Options:
    window: int = 5


def load(options):
    def resolve(document, mentions):
        latest, links = {}, []
        for mention in mentions:
            head = document.head_of(mention)
            other = latest.get(head.lemma)
            if other and head.sentence - document.head_of(other).sentence <= options.window:
                links.append(Link(mention, other, "near"))
            latest[head.lemma] = mention
        return Resolution.from_links(mentions, links)

    return resolve
