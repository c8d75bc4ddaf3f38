"""What belongs to the result of a comparison."""

from dataclasses import replace

import harness
from harness.evaluation.comparison import Comparison
from scorer import Document


def test_what_a_run_cost_is_no_part_of_its_result():
    paid = Comparison([], "signature", [], usage={"llm": {"requests": 5}})
    assert replace(paid, usage={}) == paid != replace(paid, signature="another")


def test_a_stored_run_keeps_each_repairs_kind_and_word_but_not_its_text(write, tmp_path):
    key = Document.from_words([["Ada", "said", "that", "she", "had", "left"]], [[(0, 1), (3, 4)]])
    answer = write("answer.txt", "Ada|[e1] said that she|[e1] zebra had left\n")
    stored = tmp_path / "run.json"
    harness.compare(answer, [key], match="exact", repair=True, save=stored)
    (system,) = harness.compare(stored, [key], match="exact").systems
    assert [(repair["kind"], repair["word"]) for repair in system.repairs] == [("added word", 4)]
    assert "zebra" not in stored.read_text()
