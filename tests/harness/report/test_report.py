"""The report, used as a researcher would."""

import re
import shutil
from collections import Counter

import pytest

import scorer
from tests.support import SAMPLE, real_data, run, run_json

from .browsing import KEY, MARKUP, SYSTEM, assert_accessible, is_in_view, settled, told

WORDS = [["Ann", "met", "Bo", "."], ["She", "gave", "him", "the", "old", "map", "."]]
WORDS += [["It", "[1]", "pleased", "his", "dog", "."]]


def written(folder, *arguments):
    done = run("report", *arguments, "-o", folder / "report.html")
    assert done.returncode == 0, done.stderr
    return (folder / "report.html").as_uri()


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return written(tmp_path_factory.mktemp("sample"), "sieve", "arkref", "giant")


@pytest.fixture(scope="module")
def gum(tmp_path_factory):
    folder, key = tmp_path_factory.mktemp("gum"), real_data("gum/en_gum-ud-test.conllu")
    xrenner = f"xrenner={real_data('gum/xrenner-test.conllu')}"
    uri = written(folder, "sieve", "arkref", xrenner, "--corpus", key)
    assert (folder / "report.html").stat().st_size < 5_000_000
    return uri


def selected(page, side=SYSTEM):
    return page.locator(f"{side} .selected").first


def test_the_top_says_who_is_ahead_and_a_star_is_significance(page, gum):
    page.goto(gum)
    assert "en_gum-ud-test" in page.locator("h1").first.inner_text()
    assert re.match(
        r"sieve is ahead .* above xrenner, and the lead is significant",
        page.inner_text(".lead:visible"),
    )
    assert page.locator(".interval").count() == 3
    for reference in "sieve", "arkref":
        page.select_option("#reference", label=reference)
        starred = page.locator(".scores:visible tr:has(.star) th").all_inner_texts()
        assert {*starred, reference} == {"sieve", "arkref", "xrenner"} and reference not in starred
    page.locator(".scores:visible").scroll_into_view_if_needed()
    for title in "CoNLL", "Δ", "p":
        assert is_in_view(page.locator(f".scores:visible th:text-is('{title}')"))
    page.locator(".scroll:visible").first.evaluate("(one) => (one.scrollLeft = 400)")
    assert is_in_view(page.locator(".scores:visible tbody th").first)
    page.locator("#errors").scroll_into_view_if_needed()
    assert is_in_view(page.locator("#errors .cost").first)


def test_the_figures_are_the_commands(desktop, sample):
    desktop.goto(sample)
    assert desktop.locator(".star").count() == 0
    rows = [
        row.locator("a, td").all_inner_texts() for row in desktop.locator("#errors tbody tr").all()
    ]
    expected = sorted(run_json("errors", "sieve")["errors"][:-1], key=lambda row: -row["gain"])
    assert rows == [
        [one["type"], f"{100 * one['gain']:+.2f}", str(one["count"])] for one in expected
    ]
    scores = run_json("compare", "sieve", "arkref", "--by", "document")["breakdown"]
    gaps = Counter()
    for row in scores:
        gaps[row["document"]] += row["conll_f1"] * (1 if row["system"] == "sieve" else -1)
    order = [name for name, _ in gaps.most_common()]
    assert desktop.locator("#documents tbody th").all_inner_texts() == order[::-1]
    desktop.click("#sort-gap")
    assert desktop.locator("#documents tbody th").all_inner_texts() == order


@pytest.mark.parametrize("card", ["#errors", "#by-pass", "#by-pronoun", "#by-genre"])
def test_from_a_figure_to_its_cases_to_the_text_and_back(page, gum, card):
    page.goto(gum)
    page.locator(f"{card} tbody a").first.scroll_into_view_if_needed()
    scrolled = page.evaluate("scrollY")
    page.locator(f"{card} tbody a").first.click()
    marks = page.locator("#cases mark").all_inner_texts()
    page.locator("#cases li a").nth(20).click()
    for step, at in (None, 20), ("#next", 21), ("#next", 22), ("#previous", 21):
        step and page.click(step)
        settled(page)
        assert page.inner_text("#detail h2") == f"“{marks[at]}”"
        assert page.inner_text("#step").startswith(f"{at + 1} of ")
        assert any(map(is_in_view, page.locator(".selected").all()))
    for _ in range(5):
        page.go_back()
    assert page.locator(card).is_visible() and page.evaluate("scrollY") == scrolled


@pytest.mark.filterwarnings("ignore:.*sentence breaks")
def test_each_kind_of_error_in_a_file_of_predictions(page, tmp_path):
    key = [[(0, 1), (4, 5)], [(2, 3), (6, 7), (14, 15)], [(7, 10), (11, 12)]]
    found = [[(0, 1), (14, 15)], [(2, 3), (6, 7), (14, 16)], [(8, 10)], [(4, 5)]]
    for name, entities in ("key", key), ("out", found):
        scorer.write(scorer.Document.from_words(WORDS, entities, "d"), tmp_path / f"{name}.jsonl")
    page.goto(
        written(tmp_path, tmp_path / "out.jsonl", "--corpus", tmp_path / "key.jsonl") + "#view=text"
    )
    marks = page.locator("#text [data-sign]").evaluate_all(
        "(all) => all.map((one) => [one.dataset.verdict, one.dataset.sign, one.textContent])"
    )
    assert marks == [
        ["missing mention", "−", "It"],
        ["missed link", "?", "She"],
        ["wrong span", "↔", "old map"],
        ["extra mention", "+", "his dog"],
        ["wrong link", "×", "his"],
    ]
    him = page.locator("#text .mention", has_text="him")
    assert [(one.get_attribute("data-label"), one.get_attribute("style")) for one in him.all()] == [
        ("2", him.first.get_attribute("style"))
    ] * 2
    his = page.locator(f"{SYSTEM} .mention .mention")
    for expected in "“his”", "“his dog”", "“his”":
        his.click()
        assert page.inner_text("#detail h2") == expected
    assert told(page, "Chosen antecedent").count() == 0
    assert told(page, "Mention before").inner_text().startswith("“Ann”\nThis system gives no links")
    told(page, "Right antecedent").get_by_role("button").click()
    assert selected(page, KEY).inner_text() == selected(page).inner_text() == "him"


def test_the_text_has_its_own_spacing_and_the_panel_the_reason(desktop, sample):
    desktop.goto(f"{sample}#view=text")
    text = next(scorer.read(SAMPLE)).text
    for side in KEY, SYSTEM:
        assert " ".join(desktop.locator(side).all_inner_texts()) == " ".join(text.split())
    desktop.locator(f"{SYSTEM} .mention", has_text="VHA").first.click()
    assert "in apposition" in told(desktop, "Reason").inner_text()
    assert min(desktop.locator(f"{side} .lit").count() for side in (KEY, SYSTEM)) > 3


def test_a_document_from_the_table_has_its_own_cases(desktop, sample):
    desktop.goto(sample)
    desktop.locator("#by-genre tbody a").first.click()
    desktop.get_by_role("link", name="Scores").click()
    desktop.locator("#documents").get_by_role("link", name="mapmaker").click()
    assert desktop.inner_text("#step").endswith("errors here")
    desktop.focus("#next")
    for _ in range(int(desktop.inner_text("#step").split()[0]) + 1):
        desktop.keyboard.press("Enter")
    assert re.match(r"(\d+) of \1 ", desktop.inner_text("#step"))
    assert desktop.input_value("#document") == "mapmaker"
    assert desktop.locator("#next:focus").count() == 1


def test_the_user_s_place_is_kept(page, gum):
    def top_of_selection():
        settled(page)
        return (
            selected(page, KEY)
            .locator("xpath=ancestor::*[contains(@class, 'row')]")
            .bounding_box()["y"]
        )

    page.goto(f"{gum}#view=text&document=GUM_fiction_teeth&mention=k200")
    page.evaluate("(by) => scrollBy(0, by)", top_of_selection() - 100)
    before, words = top_of_selection(), selected(page, KEY).inner_text()
    assert page.evaluate("scrollY") > 1000
    page.select_option("#system", label="arkref")
    assert top_of_selection() == pytest.approx(before, abs=2)
    assert all(is_in_view(page.locator(part)) for part in ("#system", "#document", "#system-name"))
    page.select_option("#document", index=0)
    for move in page.go_back, page.reload:
        move()
        assert page.input_value("#document") == "GUM_fiction_teeth"
        assert page.input_value("#system") == page.inner_text("#system-name") == "arkref"
        assert (selected(page, KEY).inner_text(), top_of_selection()) == (
            words,
            pytest.approx(before, abs=2),
        )
    page.go_back()
    assert page.input_value("#system") == page.inner_text("#system-name") == "sieve"


def test_the_panel_does_not_cover_the_tapped_word_and_closes(page, gum):
    page.goto(f"{gum}#view=text")
    word = page.locator(f"{SYSTEM} .mention:not(:has(.mention))").nth(30)
    word.evaluate("(one) => scrollBy(0, one.getBoundingClientRect().bottom - innerHeight + 10)")
    word.click()
    assert is_in_view(word) and page.is_visible("#panel")
    page.click("#close")
    assert not page.is_visible("#panel") and page.locator(".lit").count() == 0


def test_the_keyboard_reaches_both_columns(desktop, sample):
    desktop.goto(f"{sample}#view=text")
    desktop.focus("#singletons")
    for key in "Tab", "ArrowDown":
        desktop.keyboard.press(key)
    assert desktop.inner_text(f"{KEY} :focus") == "VHA"
    desktop.keyboard.press("Tab")
    assert desktop.inner_text(f"{SYSTEM} :focus") == "VHA"
    desktop.evaluate(
        "addEventListener('keydown', (event) => (window.taken = event.defaultPrevented))"
    )
    for key, is_taken in ("ArrowRight", True), ("Alt+ArrowRight", False), ("Escape", False):
        desktop.keyboard.press(key)
        assert desktop.evaluate("taken") is is_taken
    assert desktop.locator(".lit").count() == 0
    pressed = "{key: 'ArrowLeft', altKey: true, bubbles: true, cancelable: true}"
    alt_left = f"new KeyboardEvent('keydown', {pressed})"
    assert desktop.evaluate(f"document.activeElement.dispatchEvent({alt_left})")


@pytest.mark.parametrize("place", ["", "view=cases", "view=text&system=1&mention=s3"])
def test_accessibility(page, sample, place):
    page.goto(f"{sample}#{place}")
    assert_accessible(page)


def test_a_url_of_nonsense_shows_a_page(desktop, sample):
    for view in "text", "cases", "x":
        desktop.goto(
            f"{sample}#view={view}&system=9&reference=length&mention=z&cases=constructor:&case=-1"
        )
        assert desktop.locator("h1:visible").count() == 1


def test_many_corpora_seeds_and_a_stored_run(page, tmp_path):
    documents = list(scorer.read(SAMPLE))
    (tmp_path / "keys").mkdir()
    for corpus, own in ("a", documents[:2]), ("b", documents[2:]):
        scorer.write(own, tmp_path / "keys" / f"{corpus}.conllu")
        for seed in "1", "2":
            (tmp_path / f"run-{seed}").mkdir(exist_ok=True)
            shutil.copy(tmp_path / "keys" / f"{corpus}.conllu", tmp_path / f"run-{seed}")
    keys, stored = ("--corpus", tmp_path / "keys"), tmp_path / "old.json"
    assert run("compare", "old=giant", *keys, "--save", stored).returncode == 0
    page.goto(written(tmp_path, stored, "sieve", f"mine={tmp_path}/run-*/{{corpus}}.conllu", *keys))
    assert page.inner_text(".lead:visible").startswith("mine is ahead with mean CoNLL 100.00")
    page.locator(".scores:visible").scroll_into_view_if_needed()
    assert "100.00 ± 0.00" in page.inner_text(".scores:visible")
    assert is_in_view(page.locator(".scores:visible th:text-is('p')"))
    page.select_option("#corpus", label="b")
    page.select_option("#system", label="mine (2)")
    page.get_by_role("link", name=documents[4].id).click()
    assert page.inner_text("#text-title").endswith("CoNLL 100.0")
    page.goto(written(tmp_path, stored, *keys))
    page.reload()
    assert "old has a mean CoNLL score" in page.inner_text(".lead")


def test_markup_stays_text(desktop, write, tmp_path, sample_text):
    text = sample_text.replace("oldest", MARKUP).replace("id = ferry\n", f"id = {MARKUP}\n")
    corpus = write("<u>.conllu", re.sub("genre = .*", f"genre = {MARKUP}", text))
    desktop.goto(written(tmp_path, "<u>'\"x=arkref", "sieve", "--corpus", corpus))
    for link in "#by-genre a", "#cases li a":
        desktop.locator(link).first.click()
        assert desktop.locator("u").count() == 0
    desktop.reload()
    assert desktop.title() == "Coreference on <u>"
    assert MARKUP in desktop.locator(KEY).first.inner_text()
    assert desktop.input_value("#document") == MARKUP
    assert desktop.inner_text("#system-name") == "<u>'\"x"
