"""`harness.load`, and the manual's examples of it."""

import json
import os
import pickle
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from itertools import count, islice
from subprocess import STDOUT, check_output

import pytest

import harness
from scorer import InputError
from tests.harness.products.given import ANN, resolver_file
from tests.support import ROOT, run, unavailable

TEXT = "😀 Ann Berg came.\r\nShe'll sell her boat."
LOADED = "\nprint('loaded')\n"


def test_a_result(write):
    result = harness.load(ANN)(TEXT)
    (ann,) = result.entities
    assert (ann.name, ann.type, result.text) == ("Ann Berg", "person", TEXT)
    assert [TEXT[m.start_char : m.end_char] for m in ann.mentions] == ["Ann Berg", "She", "her"]
    rewritten = result.rewritten()
    assert rewritten == "😀 Ann Berg came.\r\nAnn Berg will sell Ann Berg's boat."
    assert [
        (TEXT[r.start_char : r.end_char], rewritten[r.new_start_char : r.new_end_char])
        for r in result.replacements()
    ] == [("She'll", "Ann Berg will"), ("her", "Ann Berg's")]
    assert "Ann Berg" in repr(result) and "<iframe" in result._repr_html_()
    assert pickle.loads(pickle.dumps(result)).rewritten() == rewritten
    command = "resolve", write("text-1.txt", TEXT), "--resolver", ANN, "--format"
    assert json.loads(run(*command, "jsonl").stdout) == result.to_dict()
    listed = json.loads(run(*command, "replacements").stdout)["replacements"]
    assert listed == [replacement._asdict() for replacement in result.replacements()]


def test_pipe_is_lazy_and_in_order():
    results = harness.load(ANN).pipe(f"Text {number}." for number in count())
    assert [result.text for result in islice(results, 3)] == ["Text 0.", "Text 1.", "Text 2."]


@pytest.mark.parametrize("text", ["", None, " \n", "story.txt", "# newdoc id = a"])
def test_any_string_is_plain_text(text):
    result = harness.load(ANN)(text)
    assert (result.entities, result.quotations, result.rewritten()) == ([], [], text or "")


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda model: model.pipe("one text"), "several texts"),
        (lambda model: list(model.pipe(["a", 5])), "<text 2>: expected a string"),
        (lambda model: model("a", markup="rst"), "markdown, html"),
        (lambda model: model(TEXT).rewritten(90), "from 0 to 1"),
        (lambda model: model(TEXT).rewritten(0.9), "gives none"),
    ],
)
def test_misuse(use, message):
    with pytest.raises(InputError, match=message):
        use(harness.load(ANN))


def test_it_is_loaded_once_for_calls_threads_and_copies(write, capsys):
    model = harness.load(resolver_file(write, LOADED))
    texts = [f"Ann Berg has {number}. She left." for number in range(40)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: model(text).rewritten(), texts))
    assert found == [text.replace("She", "Ann Berg") for text in texts]
    assert pickle.loads(pickle.dumps(model))(texts[0]).rewritten() == found[0]
    assert capsys.readouterr().err.count("loaded") == 1


def run_script(write, script, *arguments):
    command = sys.executable, write("script.py", script), *arguments
    return check_output(
        command, text=True, stderr=STDOUT, timeout=120, env={**os.environ, "PYTHONPATH": str(ROOT)}
    )


IN_WORKER = """
import multiprocessing, sys, harness
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        results = pool.map(harness.load(sys.argv[1]), ["Ann Berg came. She sat."] * 3, 1)
        pool.close(), pool.join()
    print(results[2].rewritten())
"""


def test_a_worker_loads_it_once_for_all_its_tasks(write):
    output = run_script(write, IN_WORKER, resolver_file(write, LOADED))
    assert (output.count("loaded"), "Ann Berg sat" in output) == (2, True)


USES_TORCH = """
import torch
torch.set_num_threads(2)
def resolve(*arguments, plain=resolve):
    torch.ones(2_000_000).exp().sum()
    return plain(*arguments)
"""
IN_SPACY = """
import sys, spacy, harness.spacy_component
nlp = spacy.blank("en")
nlp.add_pipe("coref_harness", config={"resolver": sys.argv[1]})
text = "Ann Berg came. She sat."
for doc in nlp(text), *nlp.pipe([text] * 2, n_process=2, batch_size=1):
    print(doc._.resolved_text, len(doc.spans))
"""


def test_spacy_may_fork_after_torch_has_run(write):
    require("spacy", "torch")
    output = run_script(write, IN_SPACY, resolver_file(write, USES_TORCH))
    assert output.splitlines() == ["Ann Berg came. Ann Berg sat. 1"] * 3


def require(*modules):
    if missing := [module for module in modules if not find_spec(module)]:
        unavailable(f"{missing[0]} is not installed")


def blocks_of(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_readmes_three_lines(capsys):
    code, shown = blocks_of("README.md", "python")[0], blocks_of("README.md", "text")[0]
    exec(code, {})
    assert capsys.readouterr().out == shown


@pytest.mark.parametrize(("library", "number"), [("polars", 1), ("datasets", 2), ("dask", 3)])
def test_the_examples_for_columns(capsys, library, number):
    require(library)
    blocks = blocks_of("docs/records.md", "python")
    exec(blocks[0] + blocks[number], {})
    assert (
        capsys.readouterr().out == "['Maria Lopez sold a boat. Maria Lopez moved to Lima.', '']\n"
    )


def test_the_example_of_a_result(capsys):
    exec(blocks_of("docs/python.md", "py")[0], {})
    assert "I miss the sea, Maria Lopez\n" in capsys.readouterr().out


def test_spacy_gets_the_quotations():
    require("spacy")
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("coref_harness")
    (quotation,) = nlp('"I miss the sea," said Maria Lopez.')._.coref_quotations
    assert list(quotation.values()) == ["I miss the sea,", 1, 16, "Maria Lopez"]
