"""MkDocs hooks: add the pages that live outside docs/, and fill in the commands' help.

Links in the sources are written for the repository's layout, so that they work without a site.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from typer.main import get_command

from harness.cli import app_for

ROOT = Path(__file__).parent.parent
OUTSIDE_DOCS = [
    "README.md",
    "CHANGELOG.md",
    "reports/*.md",
    "resolvers/**/*NOTICE",
    "resolvers/llm/prompts/*.txt",
]
RELATIVE_LINK = re.compile(r"(?<=\]\()(?!https?:)[^)#]+")
HELP_WIDTH = 100


def site_path(repository_path: str) -> str:
    if repository_path == "README.md":
        return "index.md"
    if repository_path.endswith("NOTICE"):
        return f"{repository_path}.txt"  # So that a browser shows it.
    return repository_path.removeprefix("docs/")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for pattern in OUTSIDE_DOCS:
        for path in ROOT.glob(pattern):
            name = site_path(path.relative_to(ROOT).as_posix())
            files.append(File.generated(config, name, abs_src_path=str(path)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    assert page.file.abs_src_path
    source_folder = Path(page.file.abs_src_path).parent.relative_to(ROOT).as_posix()
    site_folder = posixpath.dirname(page.file.src_uri) or "."

    def relink(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(source_folder, link[0]))
        return posixpath.relpath(site_path(target), site_folder)

    markdown = RELATIVE_LINK.sub(relink, markdown)
    return markdown + commands_help() if page.file.src_uri == "commands.md" else markdown


def commands_help() -> str:
    """A section for each command, with what its `--help` prints."""
    sections = []
    for name, command in get_command(app_for("")).commands.items():
        context = command.context_class(
            command, info_name=f"harness {name}", terminal_width=HELP_WIDTH
        )
        sections.append(f"\n## {name}\n\n```text\n{command.get_help(context)}\n```\n")
    return "".join(sections)
