"""Selecting a mention in a book against doing so on a page, in a real browser."""

from statistics import median

import pytest

import scorer

from ..harness.report.browsing import DESKTOP, chromium, settled, tab
from ..support import real_data
from .measuring import execute, harness

pytestmark = pytest.mark.benchmark(group="the page")
_CLICKS = 40
# From the click to the end of the frame that shows it: script, style, layout and paint.
_SELECT = """(at) => new Promise((done) => requestAnimationFrame(() => {
  const parts = [...document.querySelectorAll(".near .mention")].filter((part) => {
    const { top, bottom } = part.getBoundingClientRect();
    return top > 150 && bottom < innerHeight;
  });
  const started = performance.now(), { port1, port2 } = new MessageChannel();
  parts[(7 * at) % parts.length].click();
  port1.onmessage = () => done(document.querySelector(".selected") && performance.now() - started);
  port2.postMessage(0);
}))"""


def opening_of(words, path):
    """GUM train's first words as one document, in which a name is one entity throughout."""
    sentences, entities, size = [], {}, 0
    for document in scorer.read(real_data("gum/train.conllu")):
        sentences += (document.forms[s.start : s.end] for s in document.sentences)
        for entity in document.entities:
            spans = entities.setdefault(document.text_of(entity[0]).lower(), [])
            spans += ((size + m.start, size + m.end) for m in entity if m.start < m.end)
        if (size := size + len(document.forms)) >= words:
            break
    while size - len(sentences[-1]) >= words:
        size -= len(sentences.pop())
    owners = {span: name for name, spans in entities.items() for span in spans if span[1] <= size}
    kept = [[s for s in set(spans) if owners.get(s) == name] for name, spans in entities.items()]
    scorer.write(scorer.Document.from_words(sentences, kept, "book"), path)
    return path


def test_selecting_in_a_book(benchmark, report, tmp_path):
    def milliseconds(browser, words):
        key, page_path = opening_of(words, tmp_path / f"{words}.jsonl"), tmp_path / f"{words}.html"
        execute(harness("report", key, "--corpus", key, "-o", page_path))
        with tab(browser, DESKTOP) as page:
            page.goto(f"{page_path.as_uri()}#view=text")
            page.evaluate("scrollTo(0, document.body.scrollHeight / 2)")
            page.wait_for_timeout(500)
            settled(page)
            return median(page.evaluate(_SELECT, at) for at in range(_CLICKS))

    with chromium() as browser:
        short = milliseconds(browser, 1_000)
        long = benchmark.pedantic(milliseconds, [browser, 100_000])
    report("milliseconds on 1,000 words", short, "none")
    report("time ratio", long / short, "at most 2")
