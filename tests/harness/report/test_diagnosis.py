"""The report's text view shows what a system did, and keeps the user's place."""

import pytest

import scorer
from tests.support import run, tree_text

from .browsing import KEY, SYSTEM, choose_next, click, is_in_view, settled, told

FILLER = ["Rain/NOUN/2/nsubj fell/VERB/0/root ./PUNCT/2/punct"] * 150
STORY = [
    "Anna/PROPN/2/nsubj met/VERB/0/root Maria/PROPN/2/obj near/ADP/5/case Peter/PROPN/2/obl",
    "She/PRON/2/nsubj smiled/VERB/0/root",
    "Anna/PROPN/2/nsubj left/VERB/0/root",
]
ANNA, MARIA, PETER, SHE = (450 + at for at in (0, 2, 4, 5))
# It links *Anna* forward to *She*, so that *She* is in an entity without a link of its own.
FORWARD = """
from resolvers import Link, Resolution
def resolve(document, mentions):
    at = {mention.start: mention for mention in mentions}
    links = [Link(at[450], at[455], "forward")] if 455 in at else []
    return Resolution.from_links(mentions, links)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A key in which *She* is Maria and the second *Anna* is no mention, and a report on it."""
    folder = tmp_path_factory.mktemp("diagnosis")
    text = tree_text(*FILLER, *STORY, *FILLER)
    lines = text.replace("id = d", "id = d\n# global.Entity = eid-etype-head-other").splitlines()
    words = [at for at, line in enumerate(lines) if line[:1].isdigit()]
    entities = {ANNA: 1, MARIA: 2, SHE: 2, PETER: 3, SHE + 1: 3}
    for position, number in entities.items():
        lines[words[position]] = f"{lines[words[position]][:-1]}Entity=(e{number}--1)"
    (folder / "key.conllu").write_text("\n".join([*lines, ""]), encoding="utf-8")
    (folder / "forward.py").write_text(FORWARD, encoding="utf-8")
    systems = "sieve", "arkref", folder / "forward.py"
    done = run("report", *systems, "--corpus", folder / "key.conllu", "-o", folder / "r.html")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def text_view(folder):
    return f"{(folder / 'r.html').as_uri()}#view=text"


def mention(page, side, words):
    return page.locator(f"{side} .mention:text-is('{words}')")


def opened_at_the_story(page, url):
    page.goto(f"{url}&mention=k0")
    page.click("#close")
    settled(page)


def test_a_wrong_pronoun_shows_why_the_right_antecedent_lost(page, text_view):
    opened_at_the_story(page, text_view)
    click(page, mention(page, SYSTEM, "She"))
    assert told(page, "Chosen antecedent").inner_text() == "“Anna”"
    assert told(page, "Right antecedent").inner_text() == "“Maria”"
    assert told(page, "Why it lost").inner_text().startswith("outranked, with ")
    assert is_in_view(told(page, "Why it lost"))
    assert "“Peter”: its gender is male, not female" in told(page, "Rivals").inner_text()
    told(page, "Rivals").get_by_role("button", name="Peter").click()
    assert page.inner_text("#detail h2") == "“Peter”"


@pytest.mark.parametrize("words", ["She", "Anna"], ids=["in the key", "only in both systems"])
def test_a_click_on_another_system_keeps_the_selection_in_place(page, text_view, words):
    opened_at_the_story(page, text_view)
    click(page, mention(page, SYSTEM, words).last)
    before = page.locator(f"{SYSTEM} .selected").bounding_box()["y"]
    assert page.evaluate("scrollY") > 300
    choose_next(page, "#system")
    assert page.inner_text("#system-name") == "arkref"
    assert page.inner_text("#detail h2") == f"“{words}”"
    assert page.locator(f"{SYSTEM} .selected").bounding_box()["y"] == pytest.approx(before, abs=2)
    scrolled = page.evaluate("scrollY")
    for key in "Tab", "Tab", "Shift+Tab":
        page.keyboard.press(key)
    assert page.evaluate("scrollY") == scrolled


def test_a_mention_without_a_link_is_given_no_antecedent(desktop, text_view):
    opened_at_the_story(desktop, f"{text_view}&system=2")
    she = mention(desktop, SYSTEM, "She")
    she.click()
    assert she.get_attribute("data-verdict") == "missed link"
    assert told(desktop, "Chosen antecedent").inner_text() == "None"
    assert told(desktop, "Joined by").inner_text() == "the link from “Anna” (forward)"
    assert "not among the candidates" in told(desktop, "Why it lost").inner_text()


def test_a_pasted_address_leads_to_its_mention_or_says_what_is_unknown(desktop, text_view):
    desktop.goto(text_view)
    desktop.goto(f"{text_view}&system=1&mention=k1")
    settled(desktop)
    assert is_in_view(desktop.locator(f"{KEY} .selected"))
    for part in "document=gone", "system=7", "corpus=7":
        desktop.goto(f"{text_view}&{part}&mention=k1")
        assert desktop.locator(".selected").count() == 0
        assert desktop.inner_text("#notice") == "This report has no {} “{}”.".format(
            *part.split("=")
        )


def test_tab_from_a_missing_mention_enters_the_panel(desktop, text_view):
    opened_at_the_story(desktop, text_view)
    mention(desktop, KEY, "smiled").click()
    assert "missing mention" in desktop.inner_text("#detail")
    desktop.keyboard.press("Tab")
    assert desktop.locator("#panel :focus").count() == 1
    assert desktop.inner_text("#detail h2") == "“smiled”"


def test_a_case_at_a_first_mention_leads_with_its_error(desktop, tmp_path):
    words = [["Ann", "met", "Bo", "She", "saw", "him"]]
    entities = {"key": [[(0, 1), (3, 4)], [(2, 3), (5, 6)]], "out": [[(0, 1), (3, 4)], [(2, 3)]]}
    for name, spans in entities.items():
        scorer.write(scorer.Document.from_words(words, spans, "d"), tmp_path / f"{name}.jsonl")
    run("report", "out.jsonl", "--corpus", "key.jsonl", "-o", "r.html", cwd=tmp_path)
    desktop.goto((tmp_path / "r.html").as_uri())
    desktop.get_by_role("link", name="missing entity").click()
    desktop.click("#cases li a")
    assert desktop.locator("#detail p").first.inner_text().startswith("missing entity. ")
    assert desktop.locator(f"{KEY} .selected").get_attribute("data-sign") == "!"


def test_the_page_names_no_folder(folder, tmp_path):
    assert str(folder) not in (folder / "r.html").read_text(encoding="utf-8")
    document = scorer.Document.from_words([["Ann", "left"]], [[(0, 1), (1, 2)]], "d")
    paths = [tmp_path / name for name in ("a/out.jsonl", "b/out.jsonl", "my runs/best.jsonl")]
    for path in paths:
        path.parent.mkdir()
        scorer.write(document, path)
    page = run("report", *paths, "--corpus", paths[0], "--baseline", paths[1]).stdout
    assert str(tmp_path) not in page
    assert all(f"<option>{name}<" in page for name in ("a/out.jsonl", "b/out.jsonl", "best.jsonl"))
