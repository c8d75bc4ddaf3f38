"""A comparison as a value."""

from dataclasses import replace

from harness.evaluation.comparison import Comparison


def test_what_a_run_cost_is_no_part_of_its_result():
    paid = Comparison([], "signature", [], usage={"llm": {"requests": 5}})
    assert replace(paid, usage={}) == paid != replace(paid, signature="another")
