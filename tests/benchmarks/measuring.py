"""Timing whole processes."""

import subprocess
import sys
from time import perf_counter

ROUNDS, SHORT_ROUNDS = 5, 9
YARDSTICK = "import conllu, sys; conllu.parse(open(sys.argv[1], encoding='utf-8').read())"
# A child's peak memory starts at its parent's, so a small process stands in between.
PEAK = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def harness(*arguments):
    return (sys.executable, "-m", "harness", *map(str, arguments))


def yardstick(path):
    return sys.executable, "-c", YARDSTICK, str(path)


def execute(command):
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def seconds(command):
    started = perf_counter()
    execute(command)
    return perf_counter() - started


def seconds_and_megabytes(command):
    started = perf_counter()
    peak = int(subprocess.check_output([sys.executable, "-c", PEAK, *command]))
    return perf_counter() - started, peak / (2**20 if sys.platform == "darwin" else 2**10)
