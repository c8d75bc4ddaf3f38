"""Titles, suffixes and nicknames, written from general knowledge and not taken from a corpus."""

from ..features import FEMALE, MALE
from ..word_lists import words

# One person has at most one title of each kind.
KINDS_OF_TITLE = (
    words("mr mrs miss master"),
    words("mr sir lord"),
    words("mrs miss lady dame"),
    words("monsieur madame mademoiselle herr frau fraulein signor signora signorina senor senora"),
    words("king queen prince princess duke duchess count countess baron emperor empress"),
    words("mrs miss corporal sergeant lieutenant captain major colonel general admiral"),
    words("father mother brother sister uncle aunt grandfather grandmother"),
)
# Anybody may be called by these, so they say little about which person is meant.
COURTESY_TITLES = words("mr miss ms")
_MALE_TITLES = words(
    "mr master sir lord monsieur herr signor senor don king prince duke count baron emperor "
    "father brother uncle grandfather"
)
_FEMALE_TITLES = words(
    "mrs ms miss lady dame madame mademoiselle frau fraulein signora signorina senora dona queen "
    "princess duchess countess empress mother sister aunt grandmother"
)
TITLE_GENDERS = dict.fromkeys(_MALE_TITLES, MALE) | dict.fromkeys(_FEMALE_TITLES, FEMALE)
TITLES = frozenset(TITLE_GENDERS).union(
    *KINDS_OF_TITLE,
    words(
        "dr professor president senator governor mayor judge justice minister reverend pope bishop "
        "rabbi secretary chancellor inspector detective constable officer nurse cousin squire"
    ),
)
TITLE_SPELLINGS = {
    "mister": "mr",
    "doctor": "dr",
    "prof": "professor",
    "rev": "reverend",
    "sen": "senator",
    "gov": "governor",
    "capt": "captain",
    "col": "colonel",
    "gen": "general",
    "lt": "lieutenant",
    "sgt": "sergeant",
    "madam": "madame",
    "mme": "madame",
    "mlle": "mademoiselle",
    "auntie": "aunt",
    "señor": "senor",
    "señora": "senora",
    "fräulein": "fraulein",
}
# Alone, these mean whoever is spoken to, or the speaker's own relative. They are not names.
FORMS_OF_ADDRESS = {
    **dict.fromkeys(words("sir mr master monsieur father papa pa dad daddy uncle brother"), MALE),
    **dict.fromkeys(words("grandfather grandpa son boy man lad fellow lordship"), MALE),
    **dict.fromkeys(words("madame ma'am miss mrs mother mamma mama ma mum mom mummy"), FEMALE),
    **dict.fromkeys(words("aunt sister grandmother grandma granny girl woman ladyship"), FEMALE),
    **dict.fromkeys(words("dear darling love friend child majesty highness honour grace"), 0),
}
GENERATIONS = {"sr": "Sr.", "senior": "Sr.", "jr": "Jr.", "junior": "Jr."}
GENERATIONS |= {numeral.lower(): numeral for numeral in ["II", "III", "IV", "VI", "VII", "VIII"]}
LEGAL_FORMS = words("inc ltd llc plc corp co gmbh ag")
# Words in lower case that may stand inside a name.
PARTICLES = words("de du da di del della van von der den la le bin ibn al & -")

_NICKNAMES = {
    "abigail": "abby",
    "albert": "al bert bertie",
    "alexander": "alex alec sandy",
    "alfred": "alf alfie fred",
    "andrew": "andy drew",
    "ann": "annie nan nancy",
    "anne": "annie nan nancy",
    "anthony": "tony",
    "barbara": "barb babs",
    "benjamin": "ben benny",
    "caroline": "carrie caro",
    "catherine": "cathy kate katie kitty",
    "charles": "charlie charley chuck",
    "charlotte": "lottie",
    "christopher": "chris kit",
    "daniel": "dan danny",
    "david": "dave davy",
    "deborah": "deb debbie",
    "donald": "don donny",
    "dorothy": "dolly dot dottie",
    "edward": "ed eddie ned ted teddy",
    "eleanor": "ellie nell nellie nora",
    "elizabeth": "bess bessie beth betsy betty eliza liz lizzie lizzy",
    "ellen": "nell nellie nelly",
    "frances": "fanny fran",
    "francis": "frank",
    "frederick": "fred freddie freddy",
    "gregory": "greg",
    "henry": "hal hank harry",
    "isabella": "bella",
    "james": "jamie jim jimmy",
    "jennifer": "jen jenny",
    "john": "jack johnny",
    "jonathan": "jon",
    "joseph": "joe joey",
    "josephine": "jo josie",
    "katherine": "kate kathy katie kitty",
    "kenneth": "ken kenny",
    "laurence": "larry laurie",
    "lawrence": "larry",
    "margaret": "madge maggie meg peggy",
    "martha": "matty patty",
    "mary": "molly polly",
    "matthew": "matt",
    "michael": "mick mickey mike",
    "nathaniel": "nat nate",
    "nicholas": "nick",
    "patricia": "pat patty",
    "patrick": "paddy pat",
    "peter": "pete",
    "philip": "phil pip",
    "rebecca": "becky",
    "richard": "dick rich richie rick",
    "robert": "bob bobby rob robbie",
    "ronald": "ron ronnie",
    "samuel": "sam sammy",
    "sarah": "sally",
    "stephen": "steve",
    "steven": "steve",
    "susan": "sue susie",
    "theodore": "ted teddy theo",
    "thomas": "tom tommy",
    "timothy": "tim timmy",
    "victoria": "vicky",
    "walter": "walt wally",
    "william": "bill billy will willie",
}
# Each pair of a given name and one of its nicknames.
NICKNAMES = frozenset((name, short) for name, all in _NICKNAMES.items() for short in all.split())
