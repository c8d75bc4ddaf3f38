"""The HTML page, in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from ..support import real_data, run, unavailable

HOSTILE = "</script><script>document.title='run'</script>"
KEY, RESPONSE = "#text td:first-child", "#text td:last-child"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        unavailable("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, write, tmp_path, sample_text):
    text = sample_text.replace("oldest", HOSTILE).replace("id = kite\n", f"id = {HOSTILE}\n")
    corpus, report = write("key.conllu", text), tmp_path / "report.html"
    named = write("<b>x.conllu", text)
    assert run("report", "sieve", named, "--corpus", corpus, "-o", report).returncode == 0
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda sent: sent.url.startswith("file:") or problems.append(sent.url))
    page.goto(report.as_uri())
    yield page
    assert problems == []


def test_markup_stays_text(page):
    assert page.title() == "Coreference report"
    assert HOSTILE in page.locator(KEY).first.inner_text()
    assert page.locator("#document option").last.inner_text() == HOSTILE
    assert page.locator("b").count() == 0


def test_selecting_lights_the_entity_on_both_sides_and_gives_the_rule(page):
    page.locator(f"{RESPONSE} .mention", has_text="VHA").first.click()
    for side in KEY, RESPONSE:
        assert page.locator(f"{side} .selected").inner_text().startswith("VHA")
        assert page.locator(f"{side} .lit").count() > 3
    assert "Rule appos" in page.locator("#detail").inner_text()
    assert "in apposition" in page.locator("#detail").inner_text()


def test_the_keyboard_does_it_all(page):
    page.locator("#singletons").focus()
    for key in "Tab", "ArrowDown":
        page.keyboard.press(key)
    assert page.locator(f"{KEY} .selected").inner_text().startswith("VHA")
    page.keyboard.press("Escape")
    assert page.locator(".lit").count() == 0


def test_another_document_and_system_can_be_shown(page):
    page.select_option("#document", index=1)
    page.select_option("#system", index=1)
    assert "clock" in page.locator("#text").inner_text()
    assert page.locator(KEY).all_inner_texts() == page.locator(RESPONSE).all_inner_texts()


def test_gum_dev_with_three_systems_is_under_10_mb():
    key = real_data("gum/en_gum-ud-dev.conllu")
    page = run("report", "sieve", "arkref", "recency", "--corpus", key).stdout
    assert page.count('class="interval"') == 3
    assert len(page.encode()) < 10_000_000
