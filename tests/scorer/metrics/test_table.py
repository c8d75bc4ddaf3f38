"""A new metric takes one new file and one row of the table, tried here on a copy of the scorer."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from scorer import score_clusters
from scorer.counts import Counts
from scorer.metrics import METRICS, Metric
from scorer.result import compute_scores

from ...support import ROOT

NEW_FILE = """
from ..counts import Counts

def quarter(overlaps):
    right = 4 if overlaps.key_sizes == overlaps.response_sizes else 1
    return Counts(right, 4, right, 4)
"""
NEW_ROW = '    Metric("new_one", "Quarter", "throwaway.quarter"),\n'
COMMANDS = {
    "resolve": "resolve a.conllu --resolver giant -o b.conllu",
    "score": "score a.conllu b.conllu",
    "score json": "score a.conllu b.conllu --format json",
    "compare": "compare giant --metrics new_one --save run.json",
    "stored json": "compare run.json --format json",
    "check": "check --update --system giant",
}
SCRIPT = f"""
import json, shutil
from tests.support import SAMPLE, run
shutil.copy(SAMPLE, "a.conllu")
done = {{name: run(*line.split()) for name, line in {COMMANDS}.items()}}
assert not any(one.returncode for one in done.values()), done
print(json.dumps({{name: one.stdout for name, one in done.items()}}))
"""


def test_a_new_metric_shows_everywhere(tmp_path):
    metrics = shutil.copytree(ROOT / "scorer", tmp_path / "scorer") / "metrics"
    (metrics / "throwaway.py").write_text(NEW_FILE)
    table = (metrics / "__init__.py").read_text(encoding="utf-8")
    table = table.replace("_TABLE = (\n", "_TABLE = (\n" + NEW_ROW)
    (metrics / "__init__.py").write_text(table, encoding="utf-8")
    # The working folder comes before PYTHONPATH, so the copy is the scorer that is imported.
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(ROOT)}}
    output = json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT], **options))
    for command in "score", "compare":
        assert "Quarter" in output[command]
        assert output[command].count("25.00") >= 3
    baseline = json.loads((tmp_path / "baselines" / "sample.json").read_text())
    stored = json.loads(output["stored json"])
    for result in json.loads(output["score json"]), stored["systems"][0], baseline["systems"][0]:
        assert result["metrics"]["new_one"] == pytest.approx(
            {"recall": 0.25, "precision": 0.25, "f1": 0.25}
        )


def test_a_metric_may_be_reported_only_if_the_key_has_its_annotation(monkeypatch):
    monkeypatch.setitem(METRICS, "rare", Metric("rare", "Rare", only_if_annotated=True))
    counts = score_clusters([[1, 2]], [[1, 2]]).documents[0].counts
    unannotated, annotated = (
        counts | {"rare": c} for c in (Counts(0, 0, 0, 2), Counts(1, 2, 1, 2))
    )
    assert "rare" not in compute_scores([unannotated])
    assert compute_scores([unannotated, annotated])["rare"][:2] == (0.5, 0.25)
