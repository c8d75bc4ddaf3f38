"""Retake docs/pictures/ on the bundled sample. Needs chromium on PATH."""

import os
import shutil
import subprocess
import sys
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import FloatRect, Page, sync_playwright
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"
TERMINAL = (
    '<pre style="display: inline-block; margin: 0; padding: 1em; color: {foreground}; '
    'background: {background}; font: 14px/1.25 DejaVu Sans Mono, monospace">{code}</pre>'
)


def harness(command: str) -> str:
    environment = os.environ | {"COLUMNS": "80", "FORCE_COLOR": "1"}
    arguments = [sys.executable, "-m", "harness", *command.split()]
    return subprocess.check_output(arguments, env=environment, encoding="utf-8")


def terminal(page: Page) -> None:
    command = "compare sieve arkref recency"
    console = Console(record=True, width=80, file=StringIO())
    console.print(Text.from_ansi(f"$ harness {command}\n{harness(command)}"), overflow="fold")
    page.set_content(console.export_html(theme=MONOKAI, code_format=TERMINAL, inline_styles=True))
    page.locator("pre").screenshot(path=PICTURES / "terminal.png")


def opened(page: Page, command: str) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "page.html")
        path.write_text(harness(command), encoding="utf-8")
        page.goto(path.as_uri())


def report(page: Page) -> None:
    opened(page, "report sieve arkref recency")
    top = FloatRect(x=0, y=0, width=1280, height=1130)
    page.screenshot(path=PICTURES / "report.png", full_page=True, clip=top)
    page.locator("#by-pronoun").get_by_role("link", name="it", exact=True).click()
    page.locator("#cases li a").first.click()
    page.screenshot(path=PICTURES / "text.png")


def reader(page: Page) -> None:
    opened(page, "resolve sample --format html")
    page.select_option("#document", label="clock")
    page.locator(".mention:text-is('he')").first.click()
    page.screenshot(path=PICTURES / "reader.png")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for take in terminal, report, reader:
            take(browser.new_page(viewport={"width": 1280, "height": 720}))
