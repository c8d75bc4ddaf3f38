"""WebAnno TSV 3, in the forms that INCEpTION's user guide describes."""

import pytest

import scorer
from scorer.document import Annotation, Document, Sentence
from scorer.spacing import found_in

from ...support import SAMPLE, assert_refused, run, run_json
from .test_exports import spans

pytestmark = pytest.mark.filterwarnings("ignore:.*left out of")
API = "de.tudarmstadt.ukp.dkpro.core.api"
CHAIN = f"#T_CH={API}.coref.type.CoreferenceLink|referenceType|referenceRelation"
SPAN = "#T_SP=webanno.custom.Mention|kind"


def relation(name):
    return f"#T_RL=webanno.custom.{name}|label|BT_webanno.custom.Mention"


@pytest.fixture
def tsv(write):
    def save(layers, text, *rows):
        header = ["#FORMAT=WebAnno TSV 3.3", *layers, "", "", f"#Text={text}"]
        return write("a.tsv", "\n".join([*header, *(row.replace(" ", "\t") for row in rows), ""]))

    return save


def test_other_layers_come_before_the_chains_and_are_passed_over(tsv):
    layers = [f"#T_SP={API}.lexmorph.type.pos.POS|PosValue|coarseValue", "#T_SP=a.Flag|", CHAIN]
    rows = r"1-1 0-3 Ann NNP * * a\|b[1] coref->1-1", "1-2 4-7 she PRP * _ *[1] *->1-2"
    (document,) = scorer.read(tsv(layers, "Ann she", *rows))
    assert (spans(document), document.entity_types) == ([["Ann", "she"]], {"1": "a|b"})


def test_a_mention_inside_a_token_splits_it_at_offsets_in_utf16(tsv):
    rows = "1-1 0-7 😊Ann's _ _", "1-1.1 2-5 Ann *[1] *->1-1", r"1-2 8-9 \_ *[1] *->1-2"
    path = tsv([CHAIN], "😊Ann's _", *rows)
    (document,) = scorer.read(path)
    assert (list(document.forms), document.text) == (["😊", "Ann", "'s", "_"], "😊Ann's _")
    key = Document.from_words([["😊", "Ann", "'", "s", "_"]], [[(1, 2), (4, 5)]])
    assert scorer.score(key, path, strict=True).metrics["conll"].f1 == 1


def test_gums_bridges_and_split_antecedents_are_no_coreference(tsv):
    rows = [
        "1-1 0-1 A person appos|bridge:aggr 1-2|1-4",
        "1-2 2-3 B person _ _",
        "1-3 4-5 C person bridge:aggr 1-4",
        "1-4 6-7 D person bridge:other 1-5",
        "1-5 8-9 E object _ _",
    ]
    (document,) = scorer.read(tsv([SPAN, relation("Coref")], "A B C D E", *rows))
    assert spans(document) == [["A", "B"], ["C"], ["D"], ["E"]]
    first = {a.entity: document.forms[a.nodes[0]] for a in reversed(document.annotations)}
    links = [(k.kind, first[k.antecedent], first[k.anaphor]) for k in document.entity_links]
    assert links == [("SplitAnte", "A", "D"), ("SplitAnte", "C", "D"), ("Bridge", "D", "E")]


def test_the_user_names_relations_that_are_not_plainly_coreference(tsv):
    path = tsv([SPAN, relation("Link")], "A B", "1-1 0-1 A x refers 1-2", "1-2 2-3 B x _ _")
    assert_refused(run("stats", path), "'refers'", "webanno:field=")
    for field in "refers", "kind":
        assert spans(*scorer.read(path, f"webanno:field={field}")) == [["A", "B"]]


def test_spans_alone_get_a_warning(tsv):
    done = run("validate", tsv([SPAN], "A B", "1-1 0-1 A x", "1-2 2-3 B x"))
    assert "each span is an entity of its own" in done.stdout


@pytest.mark.parametrize(
    ("layers", "rows", "message"),
    [
        ([CHAIN], ["1-1 0-1 A *[1]"], "line 6: the header declares 2 columns"),
        ([CHAIN], ["1-1 0-1 A *[1] *"], "line 6: each mention needs"),
        ([CHAIN], ["1-1 0-1 A _ _", "1-3 2-3 B _ _"], "'1-3' where 1-2 should"),
        ([CHAIN], ["1-1 0-1 A _ _", "#FORMAT=WebAnno"], "a second header"),
        ([CHAIN], [], "cut short"),
        ([CHAIN], ["1-1 0-1 A _ _"], "cut short"),
        ([SPAN, relation("Coref")], ["1-1 0-1 A x * 1-2[7_0]"], "'Mention [7]', but there is no"),
    ],
)
def test_a_fault_is_located(tsv, layers, rows, message):
    assert_refused(run("stats", tsv(layers, "A B" if "cut" in message else "A", *rows)), message)


def test_the_written_file_follows_the_specification(tmp_path):
    text, forms = "😊 a_b\nc\\. It", ["😊", "a_b", "c\\", ".", "It"]
    mentions = [("x", (4,), None), ("x", (0, 1), "p|q"), ("y", (1,), None)]
    annotations = [Annotation(entity, nodes, None, 1, type) for entity, nodes, type in mentions]
    sentences = [Sentence(0, 4), Sentence(4, 5)]
    document = Document("d", forms, sentences, annotations, written=found_in(text, forms))
    scorer.write(document, tmp_path / "d.tsv")
    assert (tmp_path / "d.tsv").read_text().split("\n") == [
        *("#FORMAT=WebAnno TSV 3.3", CHAIN, "", "", "#Text=😊 a_b", "#Text=c\\\\."),
        "1-1\t0-2\t😊\tp\\|q[1]\t*->1-1\t",
        "1-2\t3-6\ta\\_b\tp\\|q[1]|*[2]\t*->1-1|*->2-1\t",
        *("1-3\t7-9\tc\\\\\t_\t_\t", "1-4\t9-10\t.\t_\t_\t", "", "#Text=It"),
        *("2-1\t11-13\tIt\t*[1]\t*->1-2\t", ""),
    ]
    (found,) = scorer.read(tmp_path / "d.tsv")
    assert (found.text, list(found.forms), spans(found)) == (text, forms, spans(document))


def test_a_folder_of_documents_is_one_corpus(tmp_path):
    for name in "a", "b":
        assert run("convert", SAMPLE, "-o", tmp_path / name, "--format", "webanno").returncode == 0
    for key in SAMPLE, tmp_path / "a":
        result = run_json("score", key, tmp_path / "b", "--match", "exact", "--strict")
        assert result["metrics"]["conll"]["f1"] == 1 and "datasets" not in result
