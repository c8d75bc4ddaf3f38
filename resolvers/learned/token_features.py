"""What is known about each word besides its vector, as a record array with a row per word.

Strings are hashed, and 0 always means unknown. So a feature is removed by setting it to 0.
The wording of the tags is hashed too: trained weights depend on it.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from scorer import Document, Word
from scorer.words import ROOT

from ..english.features import FEMALE, MALE, PRONOUNS
from ..english.word_lists import title_gender
from ..neural.features import Array, hash_of, shape_of
from ..neural.passages import Passages
from .config import ModelConfig
from .rule_features import PROPOSALS, SIEVE, proposed_spans, sieve_features

# A mention takes these fields from its anchor word.
TEXT_FIELDS = [
    *("position", "sentence", "paragraph", "speaker", "addressee"),
    "quotation",  # counts from 1
    "form",  # in lower case
    "occurrence",  # of this form so far, from 1
    "is_word",  # it has a letter or a digit
    "is_name",
    "is_title",
    "stated_gender",  # MALE or FEMALE, if it is a pronoun or a title that shows one
]
TREE_FIELDS = [
    *("lemma", "relation", "parent_lemma", "number", "gender", "person", "is_function_word"),
    *("parent", "grandparent"),  # positions, from 1
]
TOKEN = np.dtype(
    [
        *((name, np.int64) for name in TEXT_FIELDS + TREE_FIELDS),
        ("characters", np.int64, 2),  # its start and end in the encoder's text
        ("scheme_tag", np.int64),  # marks extra training data that follows another scheme
        ("text_tags", np.int64, 4),
        ("tree_tags", np.int64, 7),
        ("proposals", np.int64, (PROPOSALS, 2)),
        ("sieve", SIEVE, 2),
    ]
)
_TITLES = ("Mr", "Mrs", "Ms", "Miss", "Sir")
_CONTENT_TAGS = frozenset({"NOUN", "PROPN", "ADJ", "NUM", "VERB", "X", "SYM"})
_TAGGED_DEPENDENTS = ("conj", "cop", "nsubj", "appos", "acl", "mark")
# Higher counts of a form's occurrences, so far and still to come, get the same tag.
_MAX_SEEN, _MAX_LATER = 4, 3


def token_features(document: Document, passages: Passages, trees: bool, rules: bool) -> Array:
    """Return a TOKEN for each word. Without `trees`, the rules' features are left out as well."""
    tokens = np.zeros(len(document.forms), TOKEN)
    tokens["characters"] = passages.spans
    tokens[[*TEXT_FIELDS, "text_tags"]] = list(_text_features(document, passages))
    if trees and document.has_tree:
        tokens[TREE_FIELDS] = [_tree_features(document, word) for word in document.words]
        tokens["tree_tags"] = [_tree_tags(document, word) for word in document.words]
        tokens["proposals"] = proposed_spans(document)
        if rules:
            tokens["sieve"] = sieve_features(document)
    return tokens


def without_rules(tokens: Array) -> Array:
    tokens = tokens.copy()
    tokens["sieve"] = 0
    return tokens


def without_trees(tokens: Array) -> Array:
    tokens = without_rules(tokens)
    tokens[[*TREE_FIELDS, "tree_tags", "proposals"]] = 0
    return tokens


def word_tags(tokens: Array, config: ModelConfig) -> Array:
    """[words, tags]: the numbers that the network embeds for each word."""
    shortest, longest = tokens["sieve"].T
    heads_two = longest["sieve_length"] > shortest["sieve_length"]
    tags = [tokens[name] for name in ("scheme_tag", "text_tags", "tree_tags")]
    return np.column_stack([*tags, shortest["sieve_status"], config.second_mention_tag * heads_two])


def _text_features(document: Document, passages: Passages) -> Iterator[tuple[object, ...]]:
    """Yield each word's TEXT_FIELDS and text tags."""
    text, spans = passages
    totals = Counter(form.lower() for form in document.forms)
    seen: Counter[str] = Counter()
    paragraph = quotations = 0
    is_quoted = False
    for sentence, (start, end, _, speaker, addressee, opens) in enumerate(document.sentences):
        paragraph += opens
        is_quoted &= not opens
        participants = [hash_of(name) if name else 0 for name in (speaker, addressee)]
        for at in range(start, end):
            form, lower = document.forms[at], document.forms[at].lower()
            first, after = spans[at]
            if text[first:after] == '"':
                # A quotation mark opens a quotation if a word follows it directly.
                is_quoted = bool(text[after : after + 1].strip(" \n.,;:!?)"))
                quotations += is_quoted
            seen[lower] += 1
            later = totals[lower] - seen[lower]
            tags = (
                f"shape {shape_of(form)} {at == start}",
                f"edge {at == start and opens} {at == start} {at == end - 1}",
                f"voice {is_quoted} {bool(speaker)}",
                f"seen {min(seen[lower], _MAX_SEEN)} {min(later, _MAX_LATER)}",
            )
            place = at, sentence, paragraph, *participants, quotations * is_quoted
            is_name = form[:1].isupper() and at > start and lower not in PRONOUNS
            kind = any(map(str.isalnum, form)), is_name, _is_title(form), _stated_gender(form)
            yield *place, hash_of(lower), seen[lower], *kind, list(map(hash_of, tags))


def _is_title(form: str) -> bool:
    return form.rstrip(".") in _TITLES


def _stated_gender(form: str) -> int:
    if pronoun := PRONOUNS.get(form.lower()):
        return pronoun.features & (MALE | FEMALE)
    return title_gender(form) if _is_title(form) else 0


def _tree_features(document: Document, word: Word) -> tuple[int, ...]:
    """Return the word's TREE_FIELDS."""
    parent = document.words[word.parent] if word.parent != ROOT else None
    agreement = (word.feats.get(name) for name in ("Number", "Gender", "Person"))
    return (
        hash_of(word.lemma.lower()),
        hash_of(word.deprel),
        hash_of(parent.lemma) if parent else 0,
        *(hash_of(value) if value else 0 for value in agreement),
        word.upos not in _CONTENT_TAGS,
        *((parent.position + 1, parent.parent + 1) if parent else (0, 0)),
    )


def _tree_tags(document: Document, word: Word) -> list[int]:
    parent = document.words[word.parent] if word.parent != ROOT else None
    children = {child.deprel.partition(":")[0]: child for child in document.children[word.position]}
    determiner = children.get("det")
    tags = (
        f"upos {word.upos}",
        f"relation {word.deprel}",
        f"role {word.upos} {word.deprel.partition(':')[0]}",
        f"feats {[word.feats.get(name) for name in ('Number', 'Person', 'Gender', 'PronType')]}",
        f"above {parent and parent.deprel.partition(':')[0]}",
        f"determiner {determiner and [determiner.feats.get(n) for n in ('Definite', 'PronType')]}",
        f"below {[relation for relation in _TAGGED_DEPENDENTS if relation in children][:2]}",
    )
    return list(map(hash_of, tags))
