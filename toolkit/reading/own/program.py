"""Runs a subprocess that answers each line of JSON with one line of JSON, in order."""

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
from typing import IO, NamedTuple

import psutil

from toolkit.errors import ProgramError
from toolkit.type_names import AnyState, JsonValue
from toolkit.wording import counted

SILENT_SECONDS = 30
# Unanswered requests must fit a pipe, or each side could wait for the other to read.
PIPE_BYTES = 4096 if sys.platform == "win32" else 16384
MAX_ANSWER, MAX_QUOTED = 50_000_000, 200  # bytes
PROGRAMS_BEFORE_GC = 4

_programs: "weakref.WeakSet[Program]" = weakref.WeakSet()


class Request(NamedTuple):
    """A line to send, and the callback for its answer.

    `on_answer(state, answer)` raises a ValueError for an invalid answer, which says what is
    expected.
    """

    line: bytes
    on_answer: Callable[[AnyState, JsonValue], None]
    state: AnyState  # that is asked about, or None


class Program:
    """A running subprocess. It is stopped when it fails, is interrupted or is garbage-collected."""

    def __init__(self, arguments: Sequence[str], folder: str) -> None:
        if len(_programs) >= PROGRAMS_BEFORE_GC:  # reference cycles keep unused programs alive
            gc.collect()
        _programs.add(self)
        self.name = shlex.join(arguments)
        self._stderr = TemporaryFile()  # noqa: SIM115, since it lasts as long as the process
        try:
            self._process = Popen(
                arguments, stdin=PIPE, stdout=PIPE, stderr=self._stderr, cwd=folder
            )
        except (OSError, ValueError) as error:
            self._stderr.close()
            raise ProgramError(
                f"{self.name}: it cannot be started ({getattr(error, 'strerror', error)}). "
                "Name a program and its arguments, such as 'node game.js'. No shell reads them."
            ) from None
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._watchdog = _Watchdog(self._process)
        self.stop = weakref.finalize(self, _stop, self._watchdog, self._stderr, os.getpid())
        self._unanswered: deque[Request] = deque()
        self.free_bytes = PIPE_BYTES  # left in the pipe for further requests

    @property
    def is_usable(self) -> bool:
        """False once it is stopped, or if a notebook's interrupt has reached it while idle."""
        return self.stop.alive and self._process.poll() != -signal.SIGINT

    def send(self, requests: Sequence[Request]) -> None:
        """Write requests to the program without waiting for their answers. If they would
        overfill the pipe, earlier requests' answers are received first."""
        lines = b"".join(request.line for request in requests)
        while self._unanswered and len(lines) > self.free_bytes:
            self.receive()
        try:
            self._unanswered += requests
            self.free_bytes -= len(lines)
            self._watchdog.waiting_since = monotonic()
            with suppress(OSError):  # the program has ended, which `receive` will report
                self._input.write(lines)
                self._input.flush()
            self._watchdog.waiting_since = None
        except BaseException:
            self.stop()
            raise

    def receive(self) -> None:
        """Wait for the next answer, and hand it to its request."""
        try:
            request = self._unanswered.popleft()
            self.free_bytes += len(request.line)
            self._watchdog.waiting_since = monotonic()
            line = self._output.readline(MAX_ANSWER)
            self._watchdog.waiting_since = None
            try:
                request.on_answer(request.state, json.loads(line))
            except (ValueError, RecursionError) as fault:
                raise self._failure(request, line, fault) from None
        except BaseException:  # after which requests and answers would be out of step
            self.stop()
            raise

    def _failure(self, request: Request, line: bytes, fault: Exception) -> ProgramError:
        """Return the error for a request that got no valid answer: the program timed out, ended,
        answered in the wrong form, or printed no JSON. `line` is what it printed, and `fault` is
        what reading that raised."""
        asked = _quoted(request.line)
        remedy = "Correct the program."
        if self._watchdog.has_killed:
            description = f"gave no answer to {asked} for {counted(SILENT_SECONDS, 'second')}"
            remedy = "End each answer with a newline, and flush it."
        elif not line:
            with suppress(TimeoutExpired):
                self._process.wait(1)
            status = self._process.returncode
            ending = "closed its output" if status is None else f"ended with status {status}"
            description = f"{ending} before it answered {asked}"
        elif type(fault) is ValueError:
            description, remedy = f"answered {asked} with {_quoted(line)}", str(fault)
        else:
            description = f"answered {asked} with {_quoted(line)}, which is no JSON in UTF-8"
            remedy = "Print one line for each request, and all else to standard error."
        return ProgramError(f"{self.name} {description}.{self._stderr_ending()} {remedy}")

    def _stderr_ending(self) -> str:
        """Return a sentence that quotes the end of the program's standard error, or "" if that
        is empty."""
        self._stderr.seek(max(0, self._stderr.seek(0, os.SEEK_END) - 100 * MAX_QUOTED))
        text = " ".join(self._stderr.read().decode(errors="replace").split())
        ellipsis = "..." if len(text) > 4 * MAX_QUOTED else ""
        return f' Its standard error ends: "{ellipsis}{text[-4 * MAX_QUOTED :]}".' if text else ""


class _Watchdog:
    """Kills a process that is waited for too long, which ends the wait."""

    def __init__(self, process: Popen[bytes]) -> None:
        self.process = process
        self.waiting_since: float | None = None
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
        """Poll until dismissed, and kill the process once a wait has lasted over SILENT_SECONDS."""
        while not self.is_dismissed.wait(SILENT_SECONDS / 30):
            since = self.waiting_since
            if since is not None and monotonic() - since > SILENT_SECONDS:
                self.has_killed = True
                self.kill()
                return


def _stop(watchdog: _Watchdog, stderr: IO[bytes], owner_pid: int) -> None:
    """Stop the watchdog, kill its process and close the files, if this process started them."""
    if os.getpid() == owner_pid:  # and not a worker that was forked from it
        watchdog.is_dismissed.set()
        watchdog.kill()
        with suppress(OSError), stderr, watchdog.process:  # leaving closes both, and waits
            pass


def _quoted(line: bytes) -> str:
    """Return a line as an error message shows it, cut to MAX_QUOTED bytes."""
    text = line[:MAX_QUOTED].decode(errors="replace").strip()
    return (text or "an empty line") + ("..." if len(line) > MAX_QUOTED else "")
