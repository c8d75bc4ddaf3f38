"""Rewrite reports/, and the generated tables of the README and the manual.

    python scripts/write_reports.py GUM_FOLDER

docs/development.md says what the folder holds.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
RESOLVERS = "sieve arkref recency string-match giant singletons"
# Pairwise F1 on ACE, from O'Connor and Heilman 2013.
PAPER_BASE = 55.0
PAPER = {
    "no word lists": 54.6,
    "no gender check": 55.3,
    "no personhood check": 54.1,
    "no number check": 50.6,
    "no pronouns resolved": 39.5,
    "second person never resolved": 54.8,
    "never pronoun to pronoun": 51.5,
    "strict types between pronouns": 52.4,
    "grammatical person must agree": 52.7,
}


def harness(folder: Path, command: str, format: str = "markdown") -> str:
    arguments = [sys.executable, "-m", "harness", *command.split(), "--format", format, "-j", "2"]
    environment = os.environ | {"HARNESS_DATA": str(folder.resolve())}
    return subprocess.check_output(arguments, cwd=folder, env=environment, encoding="utf-8")


def report(folder: Path, split: str) -> str:
    corpus, trees = f"--corpus gum-{split}", f"--trees udpipe-{split}.conllu"
    protocol = f"{corpus} --mentions gold -s --metrics pairwise,bcub"
    commands = {
        "Gold trees": f"compare {RESOLVERS} xrenner-{split}.conllu {corpus}",
        "Predicted trees": f"compare {RESOLVERS} {corpus} {trees}",
        "Gold mentions": f"compare arkref sieve recency {protocol} --no-significance",
        "Gold mentions, averaged over documents": (
            f"compare arkref sieve recency {protocol} --average documents --no-significance"
        ),
        "The sieve's errors": f"errors sieve {corpus} --examples 0",
        "The sieve on gold trees": f"ablate sieve {corpus}",
        "The sieve on predicted trees": f"ablate sieve {corpus} {trees}",
        "ARKref on gold trees": f"ablate arkref {corpus}",
        "ARKref on predicted trees": f"ablate arkref {corpus} {trees}",
    }
    sections = (
        f"## {title}\n\n    harness {command}\n\n{harness(folder, command)}"
        for title, command in commands.items()
    )
    return "\n".join([f"# GUM {split}\n\nSee [how this was made](README.md).\n", *sections])


def first_table(markdown: str) -> str:
    return next(block for block in markdown.split("\n\n") if block.startswith("|"))


def beside_the_paper(folder: Path) -> str:
    command = "ablate arkref --corpus gum-dev --mentions gold -s --metrics pairwise"
    base, *ablations = json.loads(harness(folder, command, "json"))["ablations"]
    lines = ["| | GUM dev | ACE |", "| :-- | --: | --: |"]
    lines.append(f"| pairwise F1 | {100 * base['pairwise_f1']:.1f} | {PAPER_BASE} |")
    for row in ablations:
        name = row["ablation"]
        theirs = f"{PAPER[name] - PAPER_BASE:+.1f}" if name in PAPER else "–"
        lines.append(f"| {name} | {100 * row['pairwise_change']:+z.1f} | {theirs} |")
    return "\n".join(lines)


def fill(page: str, table: str) -> None:
    path = ROOT / page
    marked = re.compile(r"(<!-- generated -->\n).*?(<!-- end -->)", re.DOTALL)
    text = marked.sub(lambda found: f"{found[1]}{table}\n{found[2]}", path.read_text("utf-8"))
    path.write_text(text, "utf-8")


def main(folder: Path) -> None:
    reports = {split: report(folder, split) for split in ("dev", "test")}
    for split, text in reports.items():
        (ROOT / "reports" / f"gum-{split}.md").write_text(text, "utf-8")
    fill("README.md", first_table(harness(folder, f"compare {RESOLVERS} --corpus gum-test")))
    fill("docs/sieve.md", first_table(reports["dev"].partition("## The sieve on gold trees")[2]))
    fill("docs/arkref.md", beside_the_paper(folder))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
