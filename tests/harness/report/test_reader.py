"""A resolved text as a page, by itself and in a notebook."""

import json
import pickle

import pytest

import harness
import scorer
from tests.support import SAMPLE, real_data, run

from .browsing import MARKUP, assert_accessible, is_in_view, settled

NAMES = """
import re
from resolvers import Resolution
NEEDS = set()
def resolve(document, mentions):
    spans = [found.span() for found in re.finditer("Ann", document.text)]
    return Resolution.from_characters(document, [spans])
"""


def written(folder, *arguments):
    done = run("resolve", *arguments, "-o", folder / "story.html")
    assert done.returncode == 0, done.stderr
    return (folder / "story.html").as_uri()


def test_from_an_entity_to_its_mentions_and_their_reasons(page, tmp_path):
    page.goto(written(tmp_path, "sample"))
    page.select_option("#document", label="mapmaker")
    entity = page.locator("#cast li button").first
    assert "Teodora Valcrest" in entity.inner_text() and "person" in entity.inner_text()
    for _ in range(2):
        entity.click()
    assert "mention 2 of" in page.inner_text("#detail") and "Reason" in page.inner_text("#detail")
    assert_accessible(page)
    strip = entity.locator("svg")
    strip.click(position={"x": strip.bounding_box()["width"] - 2, "y": 3})
    page.reload()
    settled(page)
    assert "mention 15 of 15" in page.inner_text("#detail")
    assert is_in_view(page.locator(".selected"))


def test_plain_text_is_shown_as_written(desktop, tmp_path, write):
    text = f"Ann  said:\r\n\r\n“_Ann_ is {MARKUP} 😀.” Ann left."
    resolver = write("names.py", NAMES)
    desktop.goto(
        written(tmp_path, write("<u>.txt", text), write("empty.txt", ""), "--resolver", resolver)
    )
    assert desktop.locator(".row").all_inner_texts() == text.split("\r\n\r\n")
    assert desktop.locator(".mention").all_inner_texts() == ["Ann"] * 3
    assert desktop.locator("u").count() == 0
    desktop.select_option("#document", label="empty")
    assert desktop.inner_text("#cast h2") == "0 entities"


def test_zeros_and_multiword_tokens_are_drawn(desktop, tmp_path):
    key = real_data("czech/pdtc.conllu")
    assert run("report", key, "--corpus", key, "-o", tmp_path / "r.html").returncode == 0
    desktop.goto((tmp_path / "r.html").as_uri() + "#view=text")
    assert desktop.locator("#text .mention:text-is('∅')").count() > 0
    assert desktop.locator("#text [data-verdict]").count() == 0


@pytest.mark.parametrize("shown", [lambda result: result, next], ids=["result", "record"])
def test_a_notebook_shows_the_text_view(desktop, shown):
    desktop.set_content(shown(harness.resolve(SAMPLE))._repr_html_())
    frame = desktop.frame_locator("iframe")
    frame.locator(".mention", has_text="VHA").first.click()
    assert "in apposition" in frame.locator("#detail").inner_text()


def test_showing_a_result_loses_none_of_it_and_records_stay_plain():
    result = harness.resolve(SAMPLE)
    result._repr_html_()
    records = list(result)
    assert [record["id"] for record in records] == [one.id for one in scorer.read(SAMPLE)]
    assert type(pickle.loads(pickle.dumps(records[0]))) is dict
    assert json.loads(json.dumps(records)) == records
