"""A program that answers each line of JSON with one of its own, in order."""

import gc
import json
import os
import shlex
import signal
import sys
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from subprocess import PIPE, Popen, TimeoutExpired
from tempfile import TemporaryFile
from threading import Event, Thread
from time import monotonic
from typing import IO, Any, NamedTuple

import psutil

from toolkit.errors import ProgramError
from toolkit.wording import counted

SILENT_SECONDS = 30
# Unanswered requests must fit a pipe, or each side could wait for the other to read.
PIPE_BYTES = 4096 if sys.platform == "win32" else 16384
LONGEST_ANSWER, LONGEST_QUOTED = 50_000_000, 200  # bytes
MOST_LINGERING = 4

_programs: "weakref.WeakSet[Program]" = weakref.WeakSet()


class Request(NamedTuple):
    """`take` is given the `subject` and the answer. If that is none, it raises a ValueError that
    says what an answer would be."""

    line: bytes
    take: Callable[[Any, Any], None]
    subject: Any


class Program:
    """It runs until it fails, is interrupted, or is no longer referred to."""

    def __init__(self, words: Sequence[str], folder: str) -> None:
        if len(_programs) >= MOST_LINGERING:  # as a loop over levels leaves them, in cycles
            gc.collect()
        _programs.add(self)
        self.name = shlex.join(words)
        self._errors = TemporaryFile()  # noqa: SIM115, since it lasts as long as the process
        try:
            self._process = Popen(words, stdin=PIPE, stdout=PIPE, stderr=self._errors, cwd=folder)
        except (OSError, ValueError) as error:
            self._errors.close()
            raise ProgramError(
                f"{self.name}: it cannot be started ({getattr(error, 'strerror', error)}). "
                "Name a program and its arguments, such as 'node game.js'. No shell reads them."
            ) from None
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._watchdog = _Watchdog(self._process)
        self.stop = weakref.finalize(self, _stop, self._watchdog, self._errors, os.getpid())
        self._unanswered: deque[Request] = deque()
        self.room = PIPE_BYTES  # for further requests

    @property
    def is_usable(self) -> bool:
        """False once it is stopped, or if a notebook's interrupt has reached it while idle."""
        return self.stop.alive and self._process.poll() != -signal.SIGINT

    def send(self, requests: Sequence[Request]) -> None:
        lines = b"".join(request.line for request in requests)
        while self._unanswered and len(lines) > self.room:
            self.receive()
        try:
            self._unanswered += requests
            self.room -= len(lines)
            self._watchdog.waits_since = monotonic()
            with suppress(OSError):  # that it has ended, which `receive` will say
                self._input.write(lines)
                self._input.flush()
            self._watchdog.waits_since = None
        except BaseException:
            self.stop()
            raise

    def receive(self) -> None:
        """Wait for the next answer, and hand it to its request."""
        try:
            request = self._unanswered.popleft()
            self.room += len(request.line)
            self._watchdog.waits_since = monotonic()
            line = self._output.readline(LONGEST_ANSWER)
            self._watchdog.waits_since = None
            try:
                request.take(request.subject, json.loads(line))
            except (ValueError, RecursionError) as fault:
                raise self._failure(request, line, fault) from None
        except BaseException:  # after which requests and answers would be out of step
            self.stop()
            raise

    def _failure(self, request: Request, line: bytes, fault: Exception) -> ProgramError:
        asked = _quoted(request.line)
        remedy = "Correct the program."
        if self._watchdog.has_killed:
            what = f"gave no answer to {asked} for {counted(SILENT_SECONDS, 'second')}"
            remedy = "End each answer with a newline, and flush it."
        elif not line:
            with suppress(TimeoutExpired):
                self._process.wait(1)
            status = self._process.returncode
            how = "closed its output" if status is None else f"ended with status {status}"
            what = f"{how} before it answered {asked}"
        elif type(fault) is ValueError:
            what, remedy = f"answered {asked} with {_quoted(line)}", str(fault)
        else:
            what = f"answered {asked} with {_quoted(line)}, which is no JSON in UTF-8"
            remedy = "Print one line for each request, and all else to standard error."
        return ProgramError(f"{self.name} {what}.{self._last_words()} {remedy}")

    def _last_words(self) -> str:
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - 100 * LONGEST_QUOTED))
        words = " ".join(self._errors.read().decode(errors="replace").split())
        cut = "..." * (len(words) > 4 * LONGEST_QUOTED)
        return words and f' Its standard error ends: "{cut}{words[-4 * LONGEST_QUOTED :]}".'


class _Watchdog:
    """Kills a process that is waited for too long, which ends the wait."""

    def __init__(self, process: Popen[bytes]) -> None:
        self.process = process
        self.waits_since: float | None = None
        self.has_killed = False
        self.is_dismissed = Event()
        Thread(target=self._watch, daemon=True).start()

    def kill(self) -> None:
        """Kill the process, and all that it has started."""
        if self.process.poll() is None:
            with suppress(psutil.Error):
                for child in psutil.Process(self.process.pid).children(recursive=True):
                    with suppress(psutil.Error):
                        child.kill()
            self.process.kill()

    def _watch(self) -> None:
        while not self.is_dismissed.wait(SILENT_SECONDS / 30):
            since = self.waits_since
            if since is not None and monotonic() - since > SILENT_SECONDS:
                self.has_killed = True
                self.kill()
                return


def _stop(watchdog: _Watchdog, errors: IO[bytes], owner: int) -> None:
    if os.getpid() == owner:  # and not a worker that was forked from it
        watchdog.is_dismissed.set()
        watchdog.kill()
        with suppress(OSError), errors, watchdog.process:  # which close, and wait
            pass


def _quoted(line: bytes) -> str:
    text = line[:LONGEST_QUOTED].decode(errors="replace").strip()
    return (text or "an empty line") + "..." * (len(line) > LONGEST_QUOTED)
