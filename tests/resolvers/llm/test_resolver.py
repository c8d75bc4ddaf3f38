"""The resolver `llm` against endpoints that the tests start on loopback."""

import json
import re
import threading
import time
from functools import partial
from importlib.util import find_spec

import pytest

import harness
import scorer
from tests.noise import garbled
from tests.support import SAMPLE, assert_refused, real_data, run, run_json, unavailable

from .mock_server import Replay, completion, prompt_of, refusal, serving, text_of

pytestmark = pytest.mark.filterwarnings("ignore:.*repair")
DOCUMENTS = list(scorer.read(SAMPLE))
VICTIM = DOCUMENTS[2]
KEY = "sk-test-0123456789abcdef"


@pytest.fixture(autouse=True)
def extra(monkeypatch):
    if not find_spec("openai"):
        unavailable("the extra 'llm' is not installed")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


def conll(spec, corpus="sample", **options):
    (system,) = harness.compare(spec, corpus, significance=False, **options).systems
    return 100 * system.metrics["conll"].f1


def on_gum_dev(options, **replay):
    # Every third document, to save time.
    documents = list(scorer.read(real_data("gum/en_gum-ud-dev.conllu")))[::3]
    with serving(Replay(documents, **replay)) as server:
        score = conll(f"{server.spec},{options}", documents)
    print(options, replay, score)
    return score


@pytest.mark.parametrize(("window", "least"), [("none", 99), ("300", 90)])
def test_replayed_gold_and_what_noise_costs(window, least):
    clean = on_gum_dev(f"window={window}")
    assert clean >= least
    assert clean - on_gum_dev(f"window={window}", change=partial(garbled, share=0.03)) <= 6


@pytest.mark.parametrize("kind", ["drop", "add", "change"])
def test_noise_of_one_kind(kind):
    assert on_gum_dev("window=none", change=partial(garbled, share=0.03, kinds=[kind])) >= 94


def test_the_overlap_joins_windows_if_the_model_counts_from_one_again():
    with serving(Replay(DOCUMENTS, reads_list=False)) as server:
        joined, apart = (conll(f"{server.spec},window=100,overlap={n}") for n in (50, 0))
    assert joined > 80 > apart


def test_requests_and_replies_have_the_shapes_of_the_published_types():
    from openai.types.chat import ChatCompletion, completion_create_params
    from pydantic import TypeAdapter

    published = completion_create_params.CompletionCreateParamsNonStreaming
    adapter = TypeAdapter(published)
    ChatCompletion.model_validate(completion("text"))
    with serving(lambda body: '{"entities": [[1, 2]]}') as server:
        conll(f'{server.spec},way=group,max_tokens=9,examples=sample,extra={{"top_p": 0.5}}')
    assert set(server.paths) == {"/v1/chat/completions"}
    for body in server.bodies:
        checked = adapter.validate_python(body)
        assert checked | {"messages": list(checked["messages"])} == body
        assert (body["max_tokens"], body["top_p"]) == (9, 0.5)
        assert body["response_format"]["json_schema"]["strict"]


def grouping_gold(body):
    """It sees only this window and the listed entities, whose numbers are first mentions."""
    words = re.sub(r"</?\d+>", "", text_of(body))
    document, _ = Replay(DOCUMENTS).find(words)
    owners = {(m.start, -m.end): at for at, entity in enumerate(document.entities) for m in entity}
    owner = [owners[span] for span in sorted(owners)]
    groups = {}
    for number in map(int, re.findall(r"(?m)^\d+(?=:)|(?<=<)\d+", prompt_of(body))):
        groups.setdefault(owner[number - 1], {})[number] = None
    return json.dumps({"entities": [list(group) for group in groups.values()]})


@pytest.mark.parametrize("window", ["none", "60"])
def test_grouping_gold_mentions(window):
    with serving(grouping_gold) as server:
        assert conll(f"{server.spec},way=group,window={window}", mentions="gold") == 100


@pytest.mark.parametrize(
    ("answer", "kinds"),
    [
        ('{"entities": [[1, 3], [2, 4]]}', []),
        (
            'Like [1, 2]?\n```json\n{"entities": [["1", "3"], [2, 4],]}\n```',
            ["text around the answer"],
        ),
        ('{"entities": [[1, 3, 9999], [2, 4, 1]]}', ["unknown mention", "repeated mention"]),
        ('{"entities": [[1, 3], [2, 4], [5, 6', ["cut-off answer"]),
    ],
)
def test_faulty_groups(answer, kinds):
    with serving(lambda body: answer) as server:
        (record,) = harness.resolve(VICTIM, f"{server.spec},way=group")
    assert [len(entity) for entity in record["entities"] if len(entity) > 1] == [2, 2]
    assert [repair["kind"] for repair in record.get("repairs", [])] == kinds


def test_a_server_without_schemas_is_asked_without():
    def answer(body):
        return (
            refusal(400, "response_format?") if "response_format" in body else grouping_gold(body)
        )

    with serving(answer) as server:
        assert conll(f"{server.spec},way=group,concurrency=1", mentions="gold") == 100
    assert len(server.bodies) == len(DOCUMENTS) + 1


@pytest.fixture
def waits(monkeypatch):
    """The seconds of each pause before a retry, which is noted and not made."""
    seconds = []
    monkeypatch.setattr(time, "sleep", seconds.append)
    return seconds


def hang(body):
    threading.Event().wait(30)
    return "late"


def timeout_for(fault):
    """A short limit only where it is the point: on a busy machine, any reply can be late."""
    return 1 if fault == "hang" else 60


FAULTS = {
    "429": lambda body: refusal(429),
    "500": lambda body: refusal(500),
    "hang": hang,
    "empty": lambda body: "",
    "null": lambda body: completion(None),
    "cut off": lambda body: completion(text_of(body)[:12], "length"),
    "no JSON": lambda body: (200, b"<html>", {}),
}


def failing(fault, times):
    replay, left = Replay(DOCUMENTS), [fault] * times

    def answer(body):
        is_victim = replay.find(text_of(body))[0] is VICTIM
        return left.pop()(body) if is_victim and left else replay(body)

    return answer, left


@pytest.mark.parametrize("fault", ["429", "500", "hang", "empty", "null"])
def test_a_passing_fault_is_retried(fault, waits):
    with serving(failing(FAULTS[fault], 1)[0]) as server:
        comparison = harness.compare(f"{server.spec},timeout={timeout_for(fault)}")
    assert comparison.systems[0].metrics["conll"].f1 == 1
    assert [used["requests"] for used in comparison.usage.values()] == [len(server.bodies)] == [6]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_names_the_document_and_only_that_is_asked_again(fault, tmp_path, waits):
    answer, left = failing(FAULTS[fault], 99)
    with serving(answer) as server:
        spec = f"{server.spec},timeout={timeout_for(fault)},retries=1"
        first = harness.compare(spec, cache=tmp_path, keep_going=True)
        assert first.systems[0].failed == [VICTIM.id]
        assert "failed:1" in first.signature and VICTIM.id in first.warnings[0]
        assert len(server.bodies) <= len(DOCUMENTS) + 1
        left.clear(), server.bodies.clear()
        assert conll(server.spec, cache=tmp_path) == 100
        assert len(server.bodies) == 1


def test_without_keep_going_the_run_stops_but_loses_no_reply(tmp_path):
    answer, left = failing(FAULTS["500"], 99)
    with serving(answer) as server:
        command = "compare", f"{server.spec},retries=0,concurrency=1", "--cache", tmp_path
        stopped = run(*command)
        assert_refused(stopped, VICTIM.id, "answered 500")
        assert "requests 3, " in stopped.stderr and "prompt tokens 200, " in stopped.stderr
        left.clear(), server.bodies.clear()
        assert "requests 3," in run(*command, "--dry-run").stdout
        assert server.bodies == []
        done = run(*command)
        assert (
            "requests 3, replies from the cache 2, prompt tokens 300, reply tokens 30"
            in done.stderr
        )
        assert run_json(*command) == run_json(*command, "--jobs", 2)
        assert len(server.bodies) == 3


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_voter_that_is_also_compared_is_paid_for_once(jobs):
    with serving(Replay(DOCUMENTS)) as server:
        mine, other = f"mine={server.spec}", f"again={server.spec}"
        votes = f'vote:"{mine}",sieve,least=1', f'vote:"{mine}","{other}"'
        systems = run_json("compare", *votes, mine, "--jobs", jobs)["systems"]
    assert len(server.bodies) == 2 * len(DOCUMENTS)
    assert [system["metrics"]["conll"]["f1"] == 1 for system in systems] == [False, True, True]


def test_a_cut_off_reply_is_carried_on():
    replay = Replay(DOCUMENTS, lambda tokens: tokens[:90])
    with serving(lambda body: completion(replay(body), "length")) as server:
        (system,) = harness.compare(server.spec).systems
    assert system.metrics["conll"].f1 > 0.97
    assert "cut-off answer" in {repair["kind"] for repair in system.repairs}


def test_nonsense_is_the_model_s_failure_and_is_paid_for_once(tmp_path):
    with serving(lambda body: "I like trains.") as server:
        for _ in range(2):
            (system,) = run_json("compare", server.spec, "--cache", tmp_path)["systems"]
            assert system["failed"] == [document.id for document in DOCUMENTS]
        assert len(server.bodies) == len(DOCUMENTS)
        assert_refused(run("compare", server.spec, "--strict"), "no usable answer", "I like trains")


def test_retry_after_is_honoured(waits):
    def answer(body):
        return text_of(body) if waits else refusal(429, headers={"Retry-After": "7"})

    with serving(answer) as server:
        list(harness.resolve(VICTIM, server.spec))
    assert (waits, len(server.bodies)) == ([7], 2)


def test_concurrency_is_used_and_bounded():
    barrier, running, most = threading.Barrier(2, timeout=20), [], []

    def answer(body):
        running.append(1)
        most.append(len(running))
        barrier.wait()
        running.pop()
        return text_of(body)

    with serving(answer) as server:
        list(harness.resolve(DOCUMENTS[:4], f"{server.spec},concurrency=2"))
    assert max(most) == 2


def test_systems_of_one_name_are_counted_together():
    with serving(Replay(DOCUMENTS)) as server:
        usage = harness.compare([server.spec, server.spec], significance=False).usage
    assert usage[server.spec]["requests"] == len(server.bodies)


def test_the_dry_run_counts_what_is_then_sent(tmp_path):
    with serving(Replay(DOCUMENTS)) as server:
        spec, output = f"{server.spec},window=60", tmp_path / "out.jsonl"
        planned = run_json("compare", "sieve", spec, "--dry-run")["dry_run"][spec]["requests"]
        done = run("resolve", "sample", "--resolver", spec, "-o", output, "--dry-run")
        assert f"requests {planned}," in done.stdout
        assert server.bodies == [] and not output.exists()
        conll(spec)
    assert len(server.bodies) == planned > 2 * len(DOCUMENTS)


@pytest.mark.parametrize("status", [200, 400, 401])
def test_the_key_is_sent_and_appears_nowhere_else(status, tmp_path):
    def answer(body):
        return f"{text_of(body)} {KEY}" if status == 200 else refusal(status, f"bad key {KEY}")

    with serving(answer) as server:
        spec = f"{server.spec},key_variable=MINE,answers={tmp_path / 'raw'}"
        options = "--cache", tmp_path / "cache", "--save", tmp_path / "run.json", "--keep-going"
        done = run("compare", spec, *options, "--format", "json", env={"MINE": f"{KEY}\n"})
    assert {headers["Authorization"] for headers in server.headers} == {f"Bearer {KEY}"}
    files = [path.read_text() for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) == (11 if status == 200 else 1)
    assert KEY not in "".join([done.stdout, done.stderr, *files])


@pytest.mark.parametrize(
    "options",
    [
        "",
        ":model=m",
        f":url=http://me:{KEY}@127.0.0.1/v1,model=m",
        f":url=http://127.0.0.1,model=m,key_variable={KEY}",
    ],
)
def test_there_is_no_default_address_and_a_misplaced_key_is_not_shown(options):
    with pytest.raises(scorer.InputError, match="bad options for 'llm'") as raised:
        harness.compare(f"llm{options}")
    assert KEY not in str(raised.value)


def test_a_prompt_of_one_s_own_with_examples_that_never_give_the_answer(write):
    prompt = write("prompt.txt", "\ufeffTag it for $5.\r\n---\r\nText:\r\n$text\r\n")
    with serving(text_of) as server:
        conll(f"{server.spec},prompt={prompt},examples=sample,shots=4")
        with pytest.raises(scorer.InputError, match=r"bad\.txt: a prompt needs \$text"):
            conll(f"{server.spec},prompt={write('bad.txt', '$txt')}")
    for body in server.bodies:
        first, *shots, last = (message["content"] for message in body["messages"])
        assert (first, len(shots)) == ("Tag it for $5.", 8)
        assert not any(last[:60] in shot for shot in shots)
        for question, answer in zip(shots[::2], shots[1::2], strict=True):
            assert "|[e1" in answer
            assert re.sub(r"\|\S+", "", answer) == question.removeprefix("Text:\n")
