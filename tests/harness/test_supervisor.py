"""However a run ends: one line of message, and no process or partial file is left."""

import os
import signal
import subprocess

import pytest

from ..support import SAMPLE, assert_refused, real_data, run
from . import endings

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")
RESOLVER = "import ctypes, os\ndef resolve(document, mentions):\n    "


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "long.conllu"
    path.write_text(endings.many_documents(80), encoding="utf-8")
    return path


@pytest.mark.parametrize("number", range(2 * len(endings.WAYS)))
def test_an_ending_at_a_random_moment(tmp_path, corpus, number):
    endings.assert_clean(*endings.random_ending(tmp_path, corpus, number))


def test_a_resolver_that_swallows_the_interrupt(tmp_path, corpus):
    endings.assert_clean("SIGINT", endings.end_run(tmp_path, corpus, "SIGINT", 1, 0, stubborn=True))


@pytest.mark.parametrize("jobs", [1, 2])
def test_nothing_outlives_a_killed_parent(tmp_path, corpus, jobs):
    ending = endings.end_run(tmp_path, corpus, "SIGKILL", jobs, 0, stubborn=True)
    assert (ending.stderr, ending.survivors, ending.files) == ("", [], [])


def test_an_ignored_hangup_stays_ignored(write):
    path = write(
        "hangs_up.py", RESOLVER + "os.killpg(0, 1); return __import__('resolvers').Resolution([])"
    )
    ignore = lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)  # noqa: E731
    process = endings.start("compare", path, preexec_fn=ignore, stdout=subprocess.DEVNULL)
    assert (process.communicate()[1], process.returncode) == ("", 0)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    "death", ["os._exit(0)", "ctypes.CDLL(None).exit(1)", "os.kill(os.getpid(), 9)"]
)
def test_a_resolver_that_ends_the_process_is_named(write, tmp_path, death, jobs):
    dies = write("dies.py", RESOLVER + death)
    done = run("resolve", SAMPLE, "--resolver", dies, "--jobs", jobs, "-o", tmp_path / "out.conllu")
    assert_refused(done, "dies.py", "sample.conllu, line")
    assert list(tmp_path.iterdir()) == [dies]


@pytest.mark.parametrize(
    "command", [["resolve", SAMPLE], ["compare", "giant"], ["list", "--format", "json"]]
)
def test_a_closed_stdout(command):
    process = endings.start(*command, stdout=subprocess.PIPE)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)
    process = endings.start(*command, preexec_fn=lambda: os.close(1))
    assert (process.stderr.read(), process.wait()) == ("", 141)


def test_a_parser_in_threads_on_a_cold_start(tmp_path):
    endings.assert_cold_threads_finish(tmp_path, real_data("models/en-ewt.udpipe"))
