"""Retake docs/pictures/ on the bundled sample. Needs chromium on PATH."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright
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
    console = Console(record=True, width=80)
    console.print(Text.from_ansi(f"$ harness {command}\n{harness(command)}"), overflow="fold")
    page.set_content(console.export_html(theme=MONOKAI, code_format=TERMINAL, inline_styles=True))
    page.locator("pre").screenshot(path=PICTURES / "terminal.png")


def report(page: Page) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "report.html")
        path.write_text(harness("report sieve arkref"), encoding="utf-8")
        page.goto(path.as_uri())
    page.locator("#text td:last-child .mention", has_text=re.compile(r"^it\d")).first.click()
    page.evaluate("scrollTo(0, 0)")
    page.screenshot(path=PICTURES / "report.png")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for take in terminal, report:
            take(browser.new_page(viewport={"width": 1400, "height": 1560}))
