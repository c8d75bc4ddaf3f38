"""Opening a page in a real browser, where any console error or request fails the test."""

import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support import unavailable

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 750}
KEY, SYSTEM = "#text .row > :first-child", "#text .row > :last-child"
MARKUP = "</script><!--<script>document.title='run'</script><u>\"&amp;"


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        unavailable("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def tab(browser, size):
    page, problems = browser.new_page(viewport=size, reduced_motion="reduce"), []
    page.on("pageerror", problems.append)
    page.on("console", lambda said: said.type == "error" and problems.append(said.text))
    page.on("request", lambda sent: sent.url.startswith("file:") or problems.append(sent.url))
    yield page
    page.close()
    assert problems == []


def settled(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def click(page, locator):
    """Click where the element is now. Playwright's own click may scroll first."""
    box = locator.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def choose_next(page, menu):
    """Open a menu and take its next entry. `select_option` neither focuses nor opens it."""
    before = page.input_value(menu)
    click(page, page.locator(menu))
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(menu)).not_to_have_value(before)
    settled(page)


def told(page, term):
    """What the panel gives for a term."""
    return page.locator(f"#detail dt:text-is('{term}') + dd")


def is_in_view(locator):
    """Whole on the screen, with nothing over its start."""
    return locator.evaluate(
        """(one) => {
          const [{ left, top, height }] = one.getClientRects(), all = one.getBoundingClientRect();
          const found = document.elementFromPoint(left + 3, top + height / 2);
          return one.contains(found) && all.right <= innerWidth && all.bottom <= innerHeight;
        }"""
    )


def assert_accessible(page):
    """In both themes, and with no sideways scroll."""
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page).response["violations"]
        serious = [one for one in found if one["impact"] in ("serious", "critical")]
        assert [(one["id"], one["nodes"][0]["html"]) for one in serious] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
