"""A resolved text as a page, by itself and in a notebook."""

import json
import pickle
import textwrap

import pytest

import harness
import scorer
from tests.support import SAMPLE, real_data, run, tree_text

from .browsing import MARKUP, PHONE, assert_accessible, click, is_in_view, settled, told

NAMES = """
import re
from resolvers import Resolution
NEEDS = set()
def resolve(document, mentions):
    spans = [found.span() for found in re.finditer("Ann|שרה|דוד", document.text)]
    return Resolution.from_characters(document, [spans])
"""


def written(folder, *arguments):
    done = run("resolve", *arguments, "-o", folder / "story.html")
    assert done.returncode == 0, done.stderr
    return (folder / "story.html").as_uri()


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return written(tmp_path_factory.mktemp("sample"), "sample")


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    """A conversation, under a long name."""
    folder = tmp_path_factory.mktemp("talk")
    turn = "“/PUNCT/3/punct I/PRON/3/nsubj {}/VERB/5/ccomp ”/PUNCT/3/punct said/VERB/0/root/say"
    text = tree_text(
        "Anna/PROPN/2/nsubj met/VERB/0/root Maria/PROPN/2/obj near/ADP/5/case Zoë/PROPN/2/obl",
        "She/PRON/2/nsubj loved/VERB/0/root London/PROPN/2/obj",
        f"{turn.format('won')} Anna/PROPN/5/nsubj",
        f"{turn.format('lost')} Maria/PROPN/5/nsubj",
        f"{turn.format('know')} Anna/PROPN/5/nsubj",
    )
    text = text.replace("# sent_id", "# newpar\n# sent_id").replace("id = d", f"id = {'long' * 40}")
    (folder / "talk.conllu").write_text(text, encoding="utf-8")
    return written(folder, folder / "talk.conllu")


def open_cast(page):
    if page.viewport_size == PHONE:
        click(page, page.locator("#open-cast"))


def listed(page):
    return page.locator("#list li b").all_inner_texts()


def test_a_search_finds_a_name_in_another_document_and_steps_stay_in_place(page, sample):
    page.goto(sample)
    page.evaluate("scrollTo(0, 300)")
    open_cast(page)
    page.fill("#search", "valcrest teo")
    assert "in mapmaker" in page.locator("#list li").first.inner_text()
    assert_accessible(page)
    page.locator("#list li button").first.click()
    assert page.input_value("#document") == "mapmaker"
    assert page.inner_text("#detail h2") == "Teodora Valcrest"
    place = page.locator("#next").bounding_box()
    for _ in range(10):
        page.mouse.click(place["x"] + 5, place["y"] + 5)
    for key in "Enter", "Enter", "p":
        page.keyboard.press(key)
    assert page.inner_text("#step").startswith("12 of ")
    assert page.locator("#next").bounding_box() == place
    assert is_in_view(page.locator(".selected"))
    strip = page.locator("#detail .timeline")
    strip.click(position={"x": strip.bounding_box()["width"] - 2, "y": 3})
    page.reload()
    settled(page)
    at, _, count = page.inner_text("#step").split()
    assert at == count and is_in_view(page.locator(".selected"))


def test_the_people_include_those_named_once(page, talk):
    page.goto(talk)
    assert "can be wrong" in page.inner_text("#source")
    assert is_in_view(page.locator("#next")) and page.locator("#bar").bounding_box()["height"] < 60
    open_cast(page)
    assert listed(page)[:2] == ["Anna", "Maria"] and "London" not in listed(page)
    page.get_by_role("button", name="All").click()
    assert {"Zoë", "London"} < set(listed(page))
    page.fill("#search", "zoe")
    assert listed(page) == ["Zoë"]


def test_quotations_show_their_speakers_and_whom_they_talk_to(page, talk):
    page.goto(talk)
    quotations = page.locator(".quotation")
    assert [one.get_attribute("data-by") for one in quotations.all()] == ["Anna", "Maria", "Anna"]
    quotations.first.click(position={"x": 8, "y": 8})
    assert "names the speaker" in told(page, "Why").inner_text()
    assert told(page, "Talks to").inner_text().split() == ["Maria", "2"]
    assert_accessible(page)
    page.click("#next")
    assert "know" in page.inner_text(".selected")


def test_a_pronoun_has_a_plain_reason_and_named_rivals(desktop, talk):
    desktop.goto(talk)
    desktop.locator(".mention:text-is('She')").click()
    assert told(desktop, "Why").inner_text().startswith("The best fit among")
    assert "Maria: fits less well" in told(desktop, "Rather than").inner_text()
    told(desktop, "Rather than").get_by_role("button", name="Maria").click()
    assert desktop.inner_text("#detail h2") == desktop.inner_text(".selected") == "Maria"


def test_verse_keeps_its_breaks_and_english_its_direction(desktop, tmp_path, write):
    prose = "Ann went down to the harbour. She saw that the boats were in, and went home. " * 15
    verse = "  The tide is out\n  and Ann is gone,\n    The gulls fly on."
    names = "שרה, דוד and Ann left."
    text = "\n\n".join([textwrap.fill(prose, 70), verse, names]).replace("\n", "\r\n")
    resolver = write("names.py", NAMES)
    desktop.goto(written(tmp_path, write("verse.txt", text), "--resolver", resolver))
    assert desktop.locator(".row").all_inner_texts() == [prose.strip(), verse, names]
    lefts = [
        one.bounding_box()["x"] for one in desktop.locator(".row").last.locator(".mention").all()
    ]
    assert len(lefts) == 3 and lefts == sorted(lefts)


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
    assert desktop.inner_text("#found") == "0 entities"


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
    frame.get_by_role("button", name="All").click()
    frame.locator(".mention", has_text="VHA").first.click()
    assert "stands right beside the other" in frame.locator("#detail").inner_text()


def test_showing_a_result_loses_none_of_it_and_records_stay_plain():
    result = harness.resolve(SAMPLE)
    result._repr_html_()
    records = list(result)
    assert [record["id"] for record in records] == [one.id for one in scorer.read(SAMPLE)]
    assert type(pickle.loads(pickle.dumps(records[0]))) is dict
    assert json.loads(json.dumps(records)) == records
