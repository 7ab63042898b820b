"""Run one side of a benchmark in a process of its own, under caps on time and memory."""

import gc
import os
import pickle
import re
import resource
import subprocess
import sys
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

MEMORY_CAP = 8 * 2**30
TIME_CAP = 60  # seconds


class Result(NamedTuple):
    answer: object
    seconds: float
    megabytes: float


class Timed(NamedTuple):
    """What a side returns when only a part of its work is to be timed."""

    answer: object
    seconds: float


def measure(work, seconds=TIME_CAP, runs=7):
    """The best of a few runs of a picklable callable, or None if it passes a cap."""
    try:
        child = subprocess.run(
            [sys.executable, "-c", f"from {__name__} import _serve; _serve()"],
            input=pickle.dumps((work, runs)),
            capture_output=True,
            timeout=seconds,
            cwd=Path(__file__).parents[2],
        )
    except subprocess.TimeoutExpired:
        return None
    if child.returncode < 0 or b"MemoryError" in child.stderr:
        return None
    if child.returncode:
        raise RuntimeError(child.stderr.decode())
    return Result(*pickle.loads(child.stdout))


def _serve():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    work, runs = pickle.load(sys.stdin.buffer)
    times = []
    # The first run also pays for imports, so there is a second unless that hardly matters.
    while len(times) < runs and sum(times) < (15 if len(times) < 2 else 4):
        gc.collect()
        began = perf_counter()
        answer = work()
        times.append(perf_counter() - began)
        if isinstance(answer, Timed):
            answer, times[-1] = answer
    own = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    peak = max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
    pickle.dump((answer, min(times), peak / 1024), replies)
    replies.close()
