"""The JSON of Stanford CoreNLP, from its command line or its server."""

from itertools import accumulate, chain, pairwise
from typing import Any

from ..document import Document, Sentence
from ..problems import quoted
from ..spacing import found_in
from .brackets import Brackets
from .format import Format
from .json_reader import Dialect
from .json_records import Record
from .names import CORENLP

_CHAINS = "corefs"


def _tokens(record: Record, sentence: object) -> list[dict[str, Any]]:
    tokens = record.checked(sentence, dict, "each sentence").get("tokens")
    listed = record.checked(tokens, list, "each sentence's 'tokens'")
    return [record.checked(token, dict, "each token") for token in listed]


def _parse(record: Record, field: str, _: bool) -> Document:
    """Read one document.

    `headIndex` is passed over. It follows CoreNLP's rules and not those of UD: in a name, for
    example, it is the last word. Head matching would count that against a correct mention.
    """
    if name := record.name_by("docId"):
        # The command line gives the name of the input file.
        record.place = record.place._replace(document=name.removesuffix(".txt"))
    sentences = [_tokens(record, sentence) for sentence in record.get("sentences", list)]
    tokens = list(chain(*sentences))
    # `word` may be normalised, as ( is to -LRB-.
    forms = record.words([t.get("originalText") or t.get("word") for t in tokens], "tokens")
    spaces = record.words([token.get("after", " ") for token in tokens], "after")
    starts = list(accumulate(map(len, sentences), initial=0))
    brackets, place = Brackets(record.log, record.place), record.place
    for entity, mentions in record.get(field, dict).items():
        for mention in record.checked(mentions, list, f"each chain of '{field}'"):
            match mention:
                # All three count from 1, and the end is excluded.
                case {"sentNum": int(number), "startIndex": int(start), "endIndex": int(end)} if (
                    1 <= number <= len(sentences)
                    and 1 <= start < end <= len(sentences[number - 1]) + 1
                ):
                    before = starts[number - 1] - 1
                    brackets.add(entity, before + start, before + end - 1, place.line or 1)
                case _:
                    cause = "needs a sentNum, startIndex and endIndex that lie within a sentence."
                    record.log.error(place, f"a mention of chain {quoted(entity)} {cause}")
    return Document(
        place.document,
        forms,
        [Sentence(start, end) for start, end in pairwise(starts) if start < end],
        brackets.annotations(range(len(forms))),
        format=CORENLP,
        place=place,
        written=found_in("".join(map(str.__add__, forms, spaces)), forms),
        unread={"sentences' tags, trees and heads from CoreNLP": len(sentences)},
    )


FORMATS = [Format(CORENLP, Dialect(_CHAINS, _parse, (_CHAINS,)), splits_text=True)]
