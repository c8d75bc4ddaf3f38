"""Training a parser and a resolver over one tiny encoder, and exporting them."""

import json
import shutil
from itertools import chain

import pytest

import harness
import scorer
from resolvers.neural import SHIPPED
from scorer import InputError
from tests.resolvers.neural.extra import needs_extra  # noqa: F401
from tests.resolvers.neural.tiny import tiny_encoder
from tests.support import SAMPLE, assert_refused, run

# As docs/fast.md states it.
TOLERANCE = 0.01


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """A folder with `gold.conllu`, a model trained on it, and that model's `exact` export."""
    folder = tmp_path_factory.mktemp("fast")
    gold, other, *_ = sorted(scorer.read(SAMPLE), key=lambda document: len(document.forms))
    scorer.write(gold, folder / "gold.conllu")
    scorer.write(other, folder / "other.conllu")
    tiny_encoder(folder / "encoder", words=gold.forms, max_position_embeddings=64)
    spec = "fast:encoder=encoder,depth=2,epochs=18,teacher_epochs=1,rate=0.01,encoder_rate=0.01"
    corpora = "--corpus", "gold.conllu", "--dev", "gold.conllu"
    teaching = "--teacher", "sieve", "--unlabelled", "other.conllu"
    for command in (
        ("train", f"{spec},swap=on", *corpora, *teaching, "-o", "model"),
        ("export", "model/resolver", "model/parser", "-o", "exact"),
    ):
        done = run(*command, cwd=folder)
        assert done.returncode == 0, done.stderr
    return folder


def card(folder):
    return json.loads((folder / "model.json").read_bytes())


def test_both_networks_learn_over_one_encoder(data):
    from resolvers.learned.stored import read_model
    from resolvers.neural.parser import stored

    scores = card(data / "model" / "parser")["dev_scores"]
    assert scores["CoNLL"] > 0.3 and scores["UPOS"] > 0.5
    resolver, _ = read_model(str(data / "model" / "resolver"))
    _, encoder, _ = stored.read_model(data / "model" / "parser")
    assert encoder.identity == resolver.encoder.identity
    calibrated = resolver.record["dev_scores"]["CoNLL"]
    (system,) = harness.compare(f"fast:model={data / 'model'}", data / "gold.conllu").systems
    assert system.result.metrics["conll"].f1 == pytest.approx(calibrated, abs=0.05)


@pytest.mark.parametrize("options", ["", ",vectors=off"])
def test_an_export_gives_the_entities_that_torch_does(data, options):
    text, model = next(scorer.read(data / "gold.conllu")).text, data / "model"
    (torchs,) = harness.resolve(
        text, f"learned:model={model / 'resolver'}{options}", parser=model / "parser"
    )
    # Without a parser, the resolver takes the one in its folder.
    (ours,) = harness.resolve(text, f"fast:model={data / 'exact'}{options}")

    def outline(record):
        return [[(m["start"], m["end"], m["antecedent"]) for m in e] for e in record["entities"]]

    def probabilities(record):
        return [m["probability"] for m in chain(*record["entities"]) if m["antecedent"]]

    assert outline(ours) == outline(torchs)
    assert len(probabilities(ours)) > 5
    assert probabilities(ours) == pytest.approx(probabilities(torchs), abs=TOLERANCE)


def test_an_export_gives_the_trees_that_torch_does(data):
    parsers = data / "exact", data / "model" / "parser"
    ours, torchs = (run("parse", data / "other.conllu", "--parser", p).stdout for p in parsers)
    assert ours == torchs != ""


def test_int8_makes_the_encoder_smaller(data):
    assert [card(data / name)["int8"] for name in ("model", "exact")] == [True, False]
    graphs = [(data / name / "encoder.onnx").read_bytes() for name in ("model", "exact")]
    assert [b"MatMulInteger" in graph for graph in graphs] == [True, False]


def test_a_graph_that_holds_only_for_the_traced_sizes_is_refused(data, tmp_path, monkeypatch):
    from resolvers.neural.parser.model import ParserModel

    step = ParserModel.score_atoms
    monkeypatch.setattr(ParserModel, "score_atoms", lambda *a: [len(a[1]) * step(*a)[0]])
    done = run("export", data / "model" / "parser", "-o", tmp_path / "out")
    assert_refused(done, "'score_atoms' would give other results")
    assert not (tmp_path / "out").exists()


def test_what_cannot_share_a_folder_is_refused(data, tmp_path):
    parser, out = data / "model" / "parser", tmp_path / "out"
    assert_refused(run("export", parser, parser, "-o", out), "at most one")
    frozen = SHIPPED / "litbank" / "partner"
    assert_refused(run("export", parser, frozen, "-o", out), "another encoder")
    assert_refused(run("export", parser, "-o", data / "exact"), "not empty")
    assert_refused(run("export", tmp_path, "-o", out), "cannot read model.json")


def test_a_folder_for_the_other_back_end_gets_the_remedy(data):
    with pytest.raises(InputError, match="run `harness export`"):
        harness.load(f"fast:model={data / 'model' / 'resolver'}")
    with pytest.raises(InputError, match="with the resolver 'fast'"):
        harness.load(f"learned:model={data / 'exact'}")


@pytest.mark.parametrize("name", ["encoder.onnx", "tokenizer.json", "learned.json"])
def test_a_damaged_or_missing_file_is_named(data, tmp_path, name):
    for folder, cause in ("damaged", "is damaged"), ("lacking", "cannot read"):
        path = shutil.copytree(data / "exact", tmp_path / folder) / name
        path.write_bytes(path.read_bytes()[:-9]) if folder == "damaged" else path.unlink()
        with pytest.raises(InputError, match=f"{name} {cause}|{cause} {name}"):
            harness.load(f"fast:model={path.parent}")("Ida rowed.")


def test_a_later_version_is_refused(data, tmp_path):
    folder = shutil.copytree(data / "exact", tmp_path / "later")
    (folder / "model.json").write_text(json.dumps(card(folder) | {"version": 2}))
    with pytest.raises(InputError, match="Upgrade"):
        harness.load(f"fast:model={folder}")
