"""The names of the formats that other code refers to, and the parts of a file's name."""

from pathlib import Path

from .lines import COMPRESSIONS, STDIN, FilePath, display_name

CONLLU, CONLL_2012, BRAT, CRAC_TEXT = "conllu", "conll-2012", "brat", "crac-text"
UNIVERSAL_ANAPHORA = "universal-anaphora"
# Of a document that was made from words, and not read from a file.
WORDS = "words"
WEBANNO, LABEL_STUDIO = "webanno", "label-studio"
CORENLP, BOOKNLP, LITBANK = "corenlp", "booknlp", "litbank"
# Any of the JSON formats below, which are told apart by their keys.
JSON = "json"
WL_COREF, CRAC_JSON, PRECO, SUBTOKENS = "wl-coref", "crac-json", "preco", "subtokens"
E2E, JSONL, TOKENS, FASTCOREF = "e2e", "jsonl", "tokens", "fastcoref"
SCICO = "scico"


def unpacked_name(path: FilePath) -> str:
    name = Path(display_name(path))
    return name.stem if name.suffix.lower() in COMPRESSIONS else name.name


def stem(path: FilePath) -> str:
    return "stdin" if path == STDIN else Path(unpacked_name(path)).stem
