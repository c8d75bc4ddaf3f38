"""`resolve`: its formats, its inputs, and the ways in which a run can end."""

import logging
import os
import re
from pathlib import Path

import conllu
import pytest

import harness
import scorer
from scorer.formats.reading import read_documents
from scorer.problems import Log
from tests.support import SAMPLE, assert_refused, real_data, run, tree_text

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and /dev/full")


def corpus(name):
    return SAMPLE if name == "sample" else real_data(name)


@pytest.fixture(scope="module", params=["sample", "gum/en_gum-ud-dev.conllu"])
def key_and_output(request, tmp_path_factory):
    key, output = corpus(request.param), tmp_path_factory.mktemp("out") / "out.conllu"
    assert run("resolve", key, "-o", output).returncode == 0
    return key, output


@pytest.mark.parametrize("match", ["head", "exact"])
def test_resolve_then_score_equals_compare(key_and_output, match):
    key, output = key_and_output
    (system,) = harness.compare("sieve", key, match=match, significance=False).systems
    assert scorer.score(key, output, match, strict=True).metrics == system.result.metrics


def test_udapi_finds_the_same_entities(key_and_output, caplog):
    from udapi.core.document import Document

    output = key_and_output[1]
    with caplog.at_level(logging.WARNING):
        entities = Document(str(output)).coref_entities
    assert not caplog.records
    theirs = {
        entity.eid: sorted((m.head.form, len(m.words)) for m in entity.mentions)
        for entity in entities
    }
    ours = {}
    for document in read_documents(output, Log()):
        for entity, nodes, head, *_ in document.annotations:
            ours.setdefault(entity, []).append((document.forms[head], len(nodes)))
    assert theirs == {entity: sorted(mentions) for entity, mentions in ours.items()}


def test_every_other_byte_stays(key_and_output):
    def rest(path):
        text = re.sub(
            r"(Entity|Bridge|SplitAnte)=[^|\n]*|# global.Entity.*", "", path.read_text("utf-8")
        )
        return re.sub(r"[|_]", "", text)

    assert rest(key_and_output[0]) == rest(key_and_output[1])


@pytest.mark.parametrize("name", ["out.jsonl", "out.conll", "out.conllu.gz"])
def test_other_formats_score_the_same(tmp_path, name):
    run("resolve", SAMPLE, "-o", tmp_path / name)
    (system,) = harness.compare("sieve", match="exact").systems
    assert scorer.score(SAMPLE, tmp_path / name, "exact").metrics == system.result.metrics


def test_the_library_takes_a_string_a_path_or_token_lists(sample_text):
    expected = list(harness.resolve(SAMPLE))
    assert list(harness.resolve(sample_text)) == expected
    assert list(harness.resolve(conllu.parse(sample_text))) == expected


def test_a_dask_cluster_gives_the_same():
    from distributed import Client, LocalCluster

    cluster = LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        found = list(harness.resolve(SAMPLE, executor=client.get_executor()))
    assert found == list(harness.resolve(SAMPLE))


def test_a_folder_in_processes_gives_the_same_bytes(write, tmp_path, sample_text):
    write("in/a.conllu", sample_text.rstrip())
    write("in/b.conllu", "\ufeff" + tree_text("Ada/PROPN/0/root").partition("\n")[2])
    one, two = (run("resolve", tmp_path / "in", "--jobs", jobs).stdout for jobs in (1, 2))
    assert one == two
    assert [one.id for one in read_documents(write("out.conllu", one), Log())][-2:] == ["kite", "b"]


def test_the_output_may_be_the_input(write, sample_text):
    path = write("both.conllu", sample_text)
    run("resolve", path, "-o", path)
    assert path.read_text("utf-8") == run("resolve", SAMPLE).stdout


@pytest.fixture
def old_output(write):
    """An output file that a failed run must leave as it was, with nothing beside it."""
    path = write("out/old.conllu", "old")
    yield path
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]


def test_a_late_fault_writes_nothing(write, sample_text, old_output):
    path = write("bad.conllu", sample_text + "# newdoc id = last\n1 too few\n")
    assert_refused(run("resolve", path, "-o", old_output), "bad.conllu, line")


@posix
def test_a_full_disk(old_output):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert_refused(run("resolve", SAMPLE, "-o", old_output, preexec_fn=limit), "cannot write")
    if Path("/dev/full").exists():
        assert_refused(run("resolve", SAMPLE, "-o", "/dev/full"), "No space")
