"""A small chat model behind `transformers serve`, as the manual starts it."""

import re
import socket
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

from tests.support import run, unavailable

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_SECONDS_TO_START = 300


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    if not all(map(find_spec, ("openai", "accelerate", "transformers", "fastapi", "uvicorn"))):
        unavailable("the extras 'llm' and 'neural' and transformers' server are not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    log = tmp_path_factory.mktemp("server") / "log"
    program = Path(sys.executable).with_name("transformers")
    command = program, "serve", MODEL, "--host", address[0], "--port", str(address[1])
    with log.open("w") as stream:
        server = subprocess.Popen([*command, "--dtype", "float32"], stdout=stream, stderr=stream)
    try:
        deadline = time.monotonic() + _SECONDS_TO_START
        while "Uvicorn running" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.5)
        yield "http://{}:{}/v1".format(*address)
    finally:
        if server.poll() is None:
            # It runs the model in a process of its own.
            for child in psutil.Process(server.pid).children(recursive=True):
                child.kill()
        server.kill()
        server.wait()


@pytest.mark.parametrize("way", ["inline", "group"])
def test_a_comparison_finishes_and_is_paid_for_once(url, way, tmp_path):
    """Replies are kept short for the sake of time, so the score says nothing."""
    spec = f"small=llm:url={url},model={MODEL},way={way},max_tokens=8,concurrency=1"
    first, second = (
        run("compare", "sieve", spec, "--cache", tmp_path, "--format", "csv") for _ in "12"
    )
    assert first.returncode == 0, first.stderr
    assert re.search(r"used by small: requests [1-9].*prompt tokens [1-9]", first.stderr)
    assert "used by small: requests 0, replies from the cache" in second.stderr
    assert "\nsmall," in first.stdout and second.stdout == first.stdout
