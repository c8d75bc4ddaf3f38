"""Random documents through every pair of formats: what both hold is kept, the rest announced."""

import random
from itertools import pairwise, product

import pytest

import scorer
from scorer.conversion import Conversion
from scorer.formats.conll2012 import tags_of
from scorer.formats.format import JOINED_WORDS, Holds
from scorer.formats.table import WRITABLE
from scorer.problems import Log

from ..support import assert_refused, parse, run

SEEDS = range(6)
WORDS = "Ada", "Bo", "the", "oar", "she", "Żuk", "naïve", "ran", "42", "."
SENTENCE_LENGTH = 4


def random_document(seed):
    """CoNLL-U with speakers, tags, joined words, and typed and linked entities."""
    draw = random.Random(seed)
    lines = [f"# newdoc id = story_{seed + 1}", "# global.Entity = eid-etype-head-other"]
    types = {f"e{number}": draw.choice(["person", "Org"]) for number in (1, 2, 3)}
    for number in range(draw.randint(2, 4)):
        lines += [f"# sent_id = s{number}", f"# speaker = {draw.choice(['Cy', 'Di'])}"]
        short, long = draw.sample(list(types), 2)
        misc = [[] for _ in range(SENTENCE_LENGTH)]
        bridge = [f"Bridge={long}<{short}"] * (draw.random() < 0.5)
        misc[0] += [*bridge, f"Entity=({short}-{types[short]}-1)"]
        misc[1].append(f"Entity=({long}-{types[long]}-{draw.randint(1, 2)}")
        misc[2] += [f"Entity={long})", *["SpaceAfter=No"] * (draw.random() < 0.5)]
        for at, items in enumerate(misc, 1):
            cells = at, draw.choice(WORDS), "_", "_", draw.choice(["NN", "VB"]), *"____"
            lines.append("\t".join(map(str, [*cells, "|".join(items) or "_"])))
        lines.append("")
    return parse("\n".join([*lines, ""]))


def entities(document):
    spans = {name: set() for name in document.entity_ids}
    for annotation in document.annotations:
        spans[annotation.entity].add(annotation.nodes)
    return {name: frozenset(nodes) for name, nodes in spans.items()}


def links(document):
    spans = entities(document)
    return {(k.kind, spans[k.antecedent], spans[k.anaphor]) for k in document.entity_links}


def speakers(document):
    return {(at, name) for at in range(len(document.forms)) if (name := document.speaker_of(at))}


def heads(document):
    return {(a.nodes, a.head) for a in document.annotations if a.head and len(a.nodes) > 1}


def joins(document):
    return {at for at, (a, b) in enumerate(pairwise(document.offsets)) if a[1] == b[0]}


# For each flag: the facts that it covers, and the words that announce their loss.
FACTS = {
    Holds.DOCUMENT_IDS: (lambda d: {d.id} - {None}, "document ids"),
    Holds.SENTENCES: (lambda d: {s.start for s in d.sentences[1:]}, "sentence breaks"),
    Holds.SPEAKERS: (speakers, "speakers"),
    Holds.TYPES: (lambda d: {(a.nodes, a.type) for a in d.annotations if a.type}, "types"),
    Holds.HEADS: (heads, "declared heads"),
    Holds.ENTITY_LINKS: (links, "bridges"),
    Holds.TAGS: (lambda d: {pair for pair in enumerate(tags_of(d)) if pair[1]}, "XPOS tags"),
    Holds.SPACING: (joins, JOINED_WORDS),
    Holds.UD_FIELDS: (lambda d: {s.id for s in d.sentences} - {None}, "sentence ids"),
}


def converted(document, format, path):
    log = Log()
    Conversion(format).write([document], path, log)
    (found,) = scorer.read(path, format)
    return found, " ".join(log.warnings)


@pytest.mark.parametrize(("first", "second"), list(product(WRITABLE, repeat=2)))
def test_what_both_hold_is_kept_and_the_rest_is_announced(tmp_path, first, second):
    for seed in SEEDS:
        before = random_document(seed)
        for step, name in enumerate([first, second]):
            after, warning = converted(before, name, tmp_path / f"{seed}-{step}")
            assert list(after.forms) == list(before.forms)
            assert set(entities(after).values()) == set(entities(before).values())
            altered = {kind for kind, count in WRITABLE[name].alters(before).items() if count}
            for flag, (facts, kind) in FACTS.items():
                is_lost = not facts(before) <= facts(after)
                assert is_lost == (kind in warning), (flag, name, warning)
                assert not is_lost or flag not in WRITABLE[name].holds or kind in altered, flag
            before = after


ONTONOTES = """#begin document (nw/a); part 001
nw/a 1 0 Ann NNP (TOP(S(NP*) - - - Bo (PERSON) (ARG0*) (0)
nw/a 1 1 ran VBD (VP*)) run 01 1 Cy * (V*) -

#end document
"""
BRAT = "T1\tPerson 0 3\tAnn\nA1\tGender T1 F\n#1\tAnnotatorNotes T1\tcheck this\n"


def test_conll_2012_keeps_its_columns_and_its_part(write):
    done = run("convert", write("a.conll", ONTONOTES), "--strict", "--format", "conll-2012")
    assert done.stdout.replace("\t", " ") == ONTONOTES


def test_conll_u_takes_the_tags_and_announces_the_other_columns(write):
    done = run("convert", write("a.conll", ONTONOTES))
    assert "\tAnn\t_\t_\tNNP\t" in done.stdout
    assert "other columns (8)" in done.stderr and "within a sentence (1)" in done.stderr


def test_speakers_stay_in_json(write):
    line = '{"doc_key": "a", "sentences": [["I", "ran"]], "speakers": [["Bo", "Cy"]], '
    line += '"clusters": []}\n'
    assert run("convert", write("a.jsonlines", line), "--strict", "--format", "e2e").stdout == line


def test_json_keys_that_are_not_read_are_announced(write):
    mention = '{"start": 0, "end": 1, "pass": "exact", "antecedent": null}'
    path = write("a.jsonl", f'{{"words": ["I"], "url": "x", "entities": [[{mention}]]}}')
    warning = run("convert", path, "--format", "jsonl").stderr
    assert warning.endswith("jsonl: values of 'url' (1), values of 'pass' (1).\n")


@pytest.mark.parametrize("name", ["c.ann", "c.conllu"])
def test_brat_keeps_types_and_announces_attributes_and_notes(write, tmp_path, name):
    write("b.txt", "Ann left.\n")
    arguments = "convert", write("b.ann", BRAT), "-o", tmp_path / name
    assert_refused(run(*arguments, "--strict"), "attributes (1), notes (1).")
    assert not list(tmp_path.glob("c.*"))
    assert run(*arguments).returncode == 0
    (found,) = scorer.read(tmp_path / name)
    assert [annotation.type for annotation in found.annotations] == ["Person"]


@pytest.mark.parametrize(
    ("format", "kind"),
    [
        ("conllu", "spellings of types (1)"),
        ("brat", "spellings of types (1)"),
        ("brat", "spaces in words (1)"),
        ("crac-text", "spaces in words (1)"),
        ("conll-2012", "spaces in the names of speakers (1)"),
    ],
)
def test_a_changed_spelling_is_announced(tmp_path, format, kind):
    plain = scorer.Document.from_words([["New York"]], [[(0, 1)]])
    typed = [plain.annotations[0]._replace(type="big city")]
    document = scorer.Document("d", plain.forms, annotations=typed, word_speakers=["A B"])
    assert kind in converted(document, format, tmp_path / "out")[1]


@pytest.mark.filterwarnings("ignore:.*left out of")
def test_brat_gets_a_configuration_unless_it_has_one(tmp_path):
    scorer.write([random_document(0), random_document(1)], tmp_path / "all", "brat")
    text = (tmp_path / "all/annotation.conf").read_text()
    assert text.startswith("[entities]\nOrg\nperson\n\n[relations]\nCoreference\tArg1:<ENTITY>")
    untyped = scorer.Document.from_words([["I"]], [[(0, 1)]])
    for folder in tmp_path / "all/inner", tmp_path / "alone":
        folder.mkdir()
        scorer.write(untyped, folder / "a.ann")
    assert not (tmp_path / "all/inner/annotation.conf").exists()
    assert (tmp_path / "alone/annotation.conf").read_text().startswith("[entities]\nMention\n")
