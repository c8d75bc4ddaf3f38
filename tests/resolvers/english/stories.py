"""Short texts with trees, from a few sentence patterns."""

from resolvers import sieve
from resolvers.english.detection import MentionOptions, detect
from tests.support import parse, tree_text

TITLES = ("Mr.", "Mrs.", "Miss", "Dr.", "Major", "Captain")
PRONOUNS = ("I", "you", "he", "she", "me", "him", "her")


def noun_phrase(text, first, head, relation):
    """The tokens of a name or a pronoun whose first word has the number `first`."""
    words = text.split()
    if text in PRONOUNS:
        return [f"{text}/PRON/{head}/{relation}"]
    is_compound = words[0] == "the" or words[-1] == "Corp."
    own = len(words) - 1 if is_compound else int(words[0] in TITLES)
    tokens = []
    for at, word in enumerate(words):
        tag = "DET" if word == "the" else "PROPN" if word[0].isupper() else "NOUN"
        inner = "det" if word == "the" else "compound" if at < own else "flat"
        arc = f"{head}/{relation}" if at == own else f"{first + own}/{inner}"
        tokens.append(f"{word}/{tag}/{arc}")
    return tokens


def does(subject, obj="", verb="left"):
    at = len(subject.split()) + 1
    after = noun_phrase(obj, at + 1, at, "obj") if obj else []
    words = [*noun_phrase(subject, 1, at, "nsubj"), f"{verb}/VERB/0/root", *after]
    return " ".join([*words, f"./PUNCT/{at}/punct"])


def says(speaker="", to="", marks="“”", obj="you"):
    """A paragraph: “I know you, TO,” said SPEAKER. Without a closing mark, the speech runs on."""
    words = [f"{marks[0]}/PUNCT/3/punct", "I/PRON/3/nsubj", "know/VERB/0/root"]
    words += noun_phrase(obj, 4, 3, "obj")
    if to:
        words += [",/PUNCT/3/punct", *noun_phrase(to, len(words) + 2, 3, "vocative")]
    words += [f"{',' if speaker else '.'}/PUNCT/3/punct"]
    words += [f"{mark}/PUNCT/3/punct" for mark in marks[1:]]
    if speaker:
        verb = len(words) + 1
        words += ["said/VERB/3/parataxis/say", *noun_phrase(speaker, verb + 1, verb, "nsubj")]
        words += ["./PUNCT/3/punct"]
    return " ".join(words)


def story(*paragraphs):
    return parse(tree_text(*paragraphs).replace("# sent_id", "# newpar\n# sent_id"))


def mentions_of(document):
    return detect(document, MentionOptions()).mentions


def sifted(document, **options):
    return sieve.load(sieve.Options(**options))(document, mentions_of(document))
