"""Closed classes of English, written from general knowledge and not extracted from a corpus."""

from .features import FEMALE, MALE, UNKNOWN


def words(text: str) -> frozenset[str]:
    """Make a set from words that are separated by spaces."""
    return frozenset(text.split())


MALE_TITLES = words("mr mister sir lord king prince duke father brother uncle count baron emperor")
FEMALE_TITLES = words(
    "mrs ms miss madam madame dame lady queen princess duchess mother sister aunt countess empress"
)
_UNGENDERED_TITLES = words(
    "dr doctor prof professor president senator governor mayor judge justice minister captain "
    "general colonel major sergeant admiral rev reverend pope bishop rabbi secretary chancellor"
)
TITLES = MALE_TITLES | FEMALE_TITLES | _UNGENDERED_TITLES
DEMONSTRATIVES = words("this that these those")
QUANTIFIERS = words("each every no any some many several few much all both either neither another")
PERSONAL_INDEFINITES = words(
    "someone somebody anyone anybody everyone everybody nobody who whom whose whoever"
)
IMPERSONAL_INDEFINITES = words("something anything everything nothing what which whatever")
# Pairs of a preposition and a bare noun that does not refer, as in *for instance*.
IDIOMS = frozenset(
    (preposition, noun)
    for preposition, nouns in {
        "for": "instance example sure",
        "in": "turn fact addition order front spite case general particular terms part short "
        "contrast favor favour light response charge common person effect total return touch",
        "of": "course",
        "at": "least all times first last",
        "on": "top behalf purpose time board average",
        "by": "means far contrast chance",
        "with": "respect regard",
    }.items()
    for noun in nouns.split()
)
# Nouns that only quantify or hedge the noun after *of*.
QUANTITY_NOUNS = words("lot lots couple bunch bit sort kind plenty")
NON_REFERRING_ABBREVIATIONS = words("etc etc. a.m. p.m. am pm")
PLURAL_DETERMINERS = words("these those both all some many several few most others")
# Plural nouns for persons, which WordNet classes as groups.
PEOPLE = words("people folks police")


def is_title(form: str) -> bool:
    return form.lower().rstrip(".") in TITLES


def title_gender(form: str) -> int:
    """Return the gender that a title shows. It is `UNKNOWN` for *Dr.* and for other words."""
    title = form.lower().rstrip(".")
    return MALE if title in MALE_TITLES else FEMALE if title in FEMALE_TITLES else UNKNOWN
