"""Correcting the cast on the page, and resolving again with the saved table."""

import csv

import pytest

from tests.support import run, tree_text

from .browsing import MARKUP, assert_accessible

# The sieve takes *Dr. Berg* for Ada Berg, and cannot know that *Skipper* is Omar Reyes.
STORY = tree_text(
    "Ada/PROPN/3/nsubj Berg/PROPN/1/flat sailed/VERB/0/root",
    "Omar/PROPN/3/nsubj Reyes/PROPN/1/flat waved/VERB/0/root",
    "Dr./PROPN/3/nsubj Berg/PROPN/1/flat slept/VERB/0/root",
    "She/PRON/2/nsubj snored/VERB/0/root",
    "Skipper/PROPN/2/nsubj laughed/VERB/0/root",
    "Ada/PROPN/2/nsubj returned/VERB/0/root",
)


@pytest.fixture
def resolve(tmp_path, write):
    story = write("story.conllu", STORY)

    def page_of(name, *options):
        done = run("resolve", story, "-o", tmp_path / name, *options)
        assert (done.returncode, "warning" in done.stderr.lower()) == (0, False), done.stderr
        return f"{(tmp_path / name).as_uri()}#show=all"

    return page_of


def who_is_who(page):
    marks = page.locator("#text .mention")
    return dict(marks.evaluate_all("(all) => all.map((one) => [one.textContent, one.title])"))


def correct(page, words):
    page.locator(f"#text .mention:text-is('{words}')").click()
    page.click("#edit")


def saved(page, path):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(path)
    return path


def test_corrections_hold_when_the_text_is_resolved_again(page, resolve, tmp_path):
    page.goto(resolve("first.html"))
    before = who_is_who(page)
    assert (before["Dr. Berg"], before["Skipper"]) == ("Ada Berg", "Skipper")
    correct(page, "Ada Berg")
    assert_accessible(page)
    page.locator("#split-choices").get_by_role("button", name="Dr. Berg").click()
    correct(page, "Skipper")
    page.fill("#merge-search", "omar")
    page.locator("#merge-choices").get_by_role("button", name="Omar Reyes").click()
    page.click("#edit")
    page.fill("#new-name", "Captain Reyes")
    page.keyboard.press("Enter")
    expected = {
        "Ada Berg": "Ada Berg",
        "Ada": "Ada Berg",
        "Dr. Berg": "Dr. Berg",
        "She": "Dr. Berg",
    }
    expected |= {"Omar Reyes": "Captain Reyes", "Skipper": "Captain Reyes"}
    assert who_is_who(page) == expected
    page.goto(resolve("second.html", "--cast", saved(page, tmp_path / "cast.csv")))
    assert who_is_who(page) == expected and not page.is_visible("#corrections")

    # A second round of corrections keeps those of the first.
    correct(page, "Dr. Berg")
    page.fill("#new-name", "Mother Berg")
    page.click("#rename")
    page.goto(resolve("third.html", "--cast", saved(page, tmp_path / "cast.csv")))
    assert who_is_who(page) == expected | {"Dr. Berg": "Mother Berg", "She": "Mother Berg"}


def test_a_name_can_be_moved_to_one_who_has_it_already(desktop, resolve, tmp_path, write):
    pilot = "{}/PROPN/4/nsubj is/AUX/4/cop/be a/DET/4/det pilot/NOUN/0/root"
    write("story.conllu", tree_text(pilot.format("Ada"), pilot.format("Omar")))
    desktop.goto(resolve("first.html"))
    correct(desktop, "Ada")
    desktop.locator("#split-choices").get_by_role("button", name="a pilot").click()
    correct(desktop, "Omar")
    desktop.locator("#merge-choices").get_by_role("button", name="a pilot").click()
    desktop.goto(resolve("second.html", "--cast", saved(desktop, tmp_path / "cast.csv")))
    pilots = desktop.locator(".mention:text-is('a pilot')").all()
    assert [one.get_attribute("title") for one in pilots] == ["Omar", "Omar"]


def test_a_correction_stays_text_outlasts_a_reload_and_can_be_undone(desktop, resolve, tmp_path):
    desktop.goto(resolve("story.html"))
    correct(desktop, "Skipper")
    for name, problem in (" ", "Type a name"), ("ada berg", "Another has this name"):
        desktop.fill("#new-name", name)
        desktop.click("#rename")
        assert problem in desktop.inner_text("#name-problem")
    desktop.fill("#new-name", f"={MARKUP}")
    desktop.click("#rename")
    desktop.reload()
    assert desktop.inner_text("#detail h2") == f"={MARKUP}" and desktop.locator("u").count() == 0
    table = saved(desktop, tmp_path / "cast.csv").read_text(encoding="utf-8-sig")
    rows = {row["name"]: row["other_names"] for row in csv.DictReader(table.splitlines())}
    assert rows[f"'={MARKUP}"] == "Skipper"
    desktop.click("#undo")
    assert desktop.inner_text("#detail h2") == "Skipper" and not desktop.is_visible("#save")
