"""Label Studio's tasks: as it exports them, and as it imports them."""

import json
from xml.etree import ElementTree

import pytest

import scorer

from ...support import SAMPLE, assert_refused, run, run_json
from .test_exports import spans

TEXT = "😊 Ann Berg left.\nShe ran."


def region(id, start, end, text, label="Noun"):
    value = {"start": start, "end": end, "text": text, "labels": [label]}
    return {"id": id, "type": "labels", "from_name": "label", "to_name": "text", "value": value}


def link(**more):
    return {"type": "relation", "from_id": "b", "to_id": "a", "direction": "right", **more}


ANN, SHE = region("a", 2, 10, "Ann Berg"), region("b", 17, 20, "She")
LINKED, APART = [["Ann Berg", "She"]], [["Ann Berg"], ["She"]]


def by(user, *result, **more):
    return {"completed_by": user, "result": list(result), "was_cancelled": False, **more}


def task(*annotations, **more):
    return {"id": 7, "annotations": list(annotations), "data": {"story": TEXT}, **more}


@pytest.fixture
def export(write):
    return lambda *tasks: write("export.json", json.dumps(tasks))


@pytest.mark.parametrize(
    ("result", "entities"),
    [
        ([ANN, SHE], APART),
        ([ANN, SHE, link()], LINKED),
        ([link(labels=["coref"]), region("a", 3, 11, "Ann Berg"), SHE], LINKED),
        ([region("a", 11, 20, "left.\\nShe")], [["left. She"]]),
    ],
)
def test_regions_are_mentions_and_relations_join_them(export, result, entities):
    (document,) = scorer.read(export(task(by(1, *result), predictions=[12])))
    assert spans(document) == entities and set(document.entity_types.values()) == {"Noun"}


def test_one_of_several_annotators_must_be_named(export):
    predictions = [{"result": [SHE]}]
    people = by(1, ANN, SHE), by({"id": 2}, ANN, SHE, link()), by(3, was_cancelled=True)
    path = export(task(*people, predictions=predictions))
    assert_refused(run("stats", path), "users '1, 2'", "label-studio:field=1")
    for field, entities in ("1", APART), ("2", LINKED), ("predictions", [["She"]]):
        assert spans(*scorer.read(path, f"label-studio:field={field}")) == entities


def test_a_prediction_never_stands_in_for_a_missing_annotation(export):
    path = export(task(by(1, ANN)), task(predictions=[{"result": [SHE]}]))
    result = run_json("stats", path)
    assert result["corpora"][0]["documents"] == 1 and "no annotation" in result["warnings"][0]


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ([region("a", 0, 3, "Ann")], "not 'Ann'"),
        ([region("a", 20, 99, None)], "at 20 to 99"),
        ([ANN, link()], "'b', which is no region"),
        ([ANN, SHE, link(labels=["owns"])], "label-studio:field="),
    ],
)
def test_a_fault_is_refused(export, result, message):
    assert_refused(run("stats", export(task(by(1, *result)))), message)


def test_written_tasks_fit_their_configuration_and_come_back_whole(tmp_path):
    path = tmp_path / "tasks.json"
    assert run("convert", SAMPLE, "-o", path, "--format", "label-studio").returncode == 0
    view = ElementTree.parse(tmp_path / "tasks.label_config.xml")
    names = view.find("Labels").get("name"), view.find("Text").get("name")
    offered = {element.get("value") for element in view.iterfind(".//*[@value]")}
    tasks = json.loads(path.read_text())
    for written in tasks:
        (prediction,) = written["predictions"]
        for item in prediction["result"]:
            assert set(item.get("value", item)["labels"]) <= offered
            assert item["type"] == "relation" or (item["from_name"], item["to_name"]) == names
        written["annotations"] = [by(1, *written.pop("predictions")[0]["result"])]
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    result = scorer.score(SAMPLE, tmp_path / "export.json", "exact", True, strict=True)
    assert result.metrics["conll"].f1 == 1


@pytest.mark.parametrize("edit", [("<View>", "<View><Header value='Ours'/>"), ("</View>", "")])
def test_a_configuration_is_replaced_unless_it_was_edited(tmp_path, export, edit):
    tasks, configuration = tmp_path / "tasks.json", tmp_path / "tasks.label_config.xml"
    arguments = "-o", tasks, "--format", "label-studio"
    run("convert", SAMPLE, *arguments)
    assert run("convert", export(task(by(1, ANN))), *arguments).returncode == 0
    assert '"Noun"' in configuration.read_text()
    configuration.write_text(configuration.read_text().replace(*edit))
    before = tasks.read_bytes(), configuration.read_bytes()
    assert_refused(run("convert", SAMPLE, *arguments), configuration.name, "edited")
    assert (tasks.read_bytes(), configuration.read_bytes()) == before
