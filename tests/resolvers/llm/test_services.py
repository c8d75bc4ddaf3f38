"""What particular services send and expect, on endpoints that the tests start on loopback."""

import json
import time
from importlib.util import find_spec

import pytest

import harness
from harness.pipeline.cache import Cache
from resolvers.llm.headers import headers_to_send
from resolvers.llm.options import Options
from scorer import InputError
from tests.support import SAMPLE, unavailable

from .mock_server import completion, refusal, serving

pytestmark = pytest.mark.filterwarnings("ignore:.*repair")
TEXT = "Ann saw Bo and she met him"
ANSWER = "Ann|[e1] saw Bo|[e2] and she|[e1] met him|[e2]"
DRAFT = "Ann|[e1] saw|[e1] Bo|[e1] and she|[e1] met him|[e1]"
RIGHT = [["Ann", "she"], ["Bo", "him"]]
KEY = "sk-test-0123456789abcdef"
ACCOUNT = {
    "OPENAI_ORG_ID": "org-secret",
    "OPENAI_PROJECT_ID": "project-secret",
    "OPENAI_CUSTOM_HEADERS": "X-Gateway: gateway-secret\nAuthorization: Bearer other-secret",
}


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds of each pause before a retry, which is noted and not made."""
    if not find_spec("openai"):
        unavailable("the extra 'llm' is not installed")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    seconds = []
    monkeypatch.setattr(time, "sleep", seconds.append)
    return seconds


def entities(spec, **options):
    (record,) = harness.resolve(TEXT, spec, **options)
    return [[mention["text"] for mention in e] for e in record["entities"] if len(e) > 1]


def in_turn(*replies):
    """Give these replies, and then the last one for ever."""
    left = list(replies)
    return lambda body: left.pop(0) if len(left) > 1 else left[0]


def broken_off(finish_reason, **fields):
    reply = completion("Ann|[e1] saw Bo|[e2] and she|[e1]", finish_reason)
    reply["choices"][0] |= fields
    return reply


FAILURES = [
    broken_off("error"),
    broken_off("abort"),
    broken_off("insufficient_system_resource"),
    broken_off(None, error={"code": 502, "message": "provider went away"}),
    {"error": {"code": 429, "message": "slow down"}},
    {"error": "overloaded"},
]


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_with_status_200_is_retried_after_a_wait(failure, waits):
    with serving(in_turn(failure, ANSWER)) as server:
        assert entities(server.spec) == RIGHT
    assert (len(server.bodies), len(waits)) == (2, 1)


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_that_lasts_is_reported_and_not_cached(failure, tmp_path):
    cause = "finish_reason is|provider went away|slow down|overloaded"
    with serving(in_turn(failure)) as server, pytest.raises(InputError, match=cause):
        entities(f"{server.spec},retries=1", cache=tmp_path)
    assert (len(server.bodies), list(tmp_path.iterdir())) == (2, [])


@pytest.mark.parametrize("change", [{"finish_reason": "error"}, {"text": None}])
def test_a_failed_or_unfit_reply_in_an_older_cache_is_asked_for_again(change, tmp_path):
    with serving(in_turn(DRAFT, ANSWER)) as server:
        entities(server.spec, cache=tmp_path)
        (path,) = tmp_path.iterdir()
        Cache(tmp_path).put(path.stem, Cache(tmp_path).get(path.stem) | change)
        assert [entities(server.spec, cache=tmp_path) for _ in range(2)] == [RIGHT, RIGHT]
    assert len(server.bodies) == 2


@pytest.mark.parametrize(("status", "code"), [(429, "insufficient_quota"), (200, 402)])
def test_an_exhausted_quota_is_tried_once(status, code):
    reply = status, {"error": {"message": "No credit is left", "code": code}}, {}
    with serving(in_turn(reply)) as server, pytest.raises(InputError, match="No credit is left"):
        entities(server.spec)
    assert len(server.bodies) == 1


@pytest.mark.parametrize("fields", [{"message": {"role": "assistant"}}, {}])
def test_a_filtered_reply_fails_only_its_document_and_is_not_cached(fields, tmp_path):
    filtered = {"choices": [{"finish_reason": "content_filter: RECITATION", **fields}]}
    with serving(in_turn(filtered)) as server:
        comparison = harness.compare(server.spec, cache=tmp_path, significance=False)
    assert len(comparison.systems[0].failed) == len(server.bodies) == 5
    assert "RECITATION" in comparison.warnings[0]
    assert list(tmp_path.iterdir()) == []


def test_content_in_parts_is_joined_without_the_reasoning():
    parts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]},
        {"type": "text", "text": ANSWER[:6]},
        {"type": "reasoning", "text": DRAFT},
        {"type": "text", "text": ANSWER[6:]},
    ]
    with serving(in_turn(completion(parts))) as server:
        assert entities(server.spec) == RIGHT


@pytest.mark.parametrize("end", ["</think>", "</thinking>", "[/THINK]"])
def test_a_draft_before_the_end_of_reasoning_is_not_scored(end):
    with serving(in_turn(f"A try:\n{DRAFT}\nNo.\n{end}\n\n{ANSWER}")) as server:
        assert entities(server.spec) == RIGHT


def test_a_draft_of_groups_is_not_scored():
    draft, answer = (json.dumps({"entities": e}) for e in ([[1, 2, 3, 4, 5, 6]], [[1, 3]]))
    with serving(in_turn(f"{draft}</think>{answer}")) as server:
        record = next(iter(harness.resolve(SAMPLE, f"{server.spec},way=group")))
    assert max(map(len, record["entities"])) == 2


def test_the_limit_is_sent_under_the_name_that_ollama_knows():
    with serving(in_turn(ANSWER)) as server:
        entities(f"{server.spec},max_tokens=50")
    assert [(b["max_tokens"], "max_completion_tokens" in b) for b in server.bodies] == [(50, False)]


def test_a_server_that_refuses_that_name_gets_the_newer_one_from_then_on():
    def answer(body):
        message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        return refusal(400, message) if "max_tokens" in body else ANSWER

    with serving(answer) as server:
        harness.compare(f"{server.spec},max_tokens=50,concurrency=1", significance=False)
        assert [body.get("max_completion_tokens") for body in server.bodies] == [None, *[50] * 5]
        with pytest.raises(InputError, match="Unsupported parameter"):
            entities(f'{server.spec},max_tokens=50,extra={{"max_tokens": 9}}')


def test_a_refused_temperature_gets_a_remedy_that_works():
    def answer(body):
        message = "Unsupported value: 'temperature' does not support 0 with this model."
        return refusal(400, message) if "temperature" in body else ANSWER

    with serving(answer) as server:
        with pytest.raises(InputError, match="temperature=none"):
            entities(server.spec)
        assert entities(f"{server.spec},temperature=none") == RIGHT


def test_an_address_at_azure_keeps_its_version_and_gets_the_key_in_its_header(tmp_path):
    paths = [f"/openai/deployments/d/chat/completions?api-version={v}" for v in ("1", "2")]
    with serving(in_turn(ANSWER)) as server:
        for path in paths:
            assert entities(server.spec.replace("/v1", path), cache=tmp_path) == RIGHT
        with pytest.raises(InputError, match="no query but api-version") as raised:
            entities(server.spec.replace("/v1", f"/v1?api-version=1&key={KEY}"))
    assert KEY not in str(raised.value)
    assert server.paths == paths
    assert {(h["api-key"], h["Authorization"]) for h in server.headers} == {(KEY, None)}


def test_the_headers_of_an_openai_account_go_elsewhere_only_on_request(monkeypatch):
    for name, value in ACCOUNT.items():
        monkeypatch.setenv(name, value)
    with serving(in_turn(ANSWER)) as server:
        entities(server.spec)
        entities(f"{server.spec},openai_headers=on")
    plain, requested = server.headers
    assert "secret" not in str(plain)
    assert plain["Authorization"] == f"Bearer {KEY}"
    assert requested["OpenAI-Organization"] == "org-secret"


@pytest.mark.parametrize(
    ("host", "is_sent"),
    [("api.openai.com", True), ("eu.api.openai.com", True), ("api.openai.com.example", False)],
)
def test_which_hosts_are_openais(host, is_sent):
    """This only chooses headers. Nothing is sent."""
    options = Options(url=f"https://{host}/v1", model="m")
    assert ("openai-project" in headers_to_send({"openai-project": "p"}, options)) == is_sent
