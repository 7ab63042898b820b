"""Who does the work: processes here, or a Dask cluster. Both give executors.

A *lane* is one executor, which is given one piece of work at a time.
"""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from toolkit.errors import InputError, ToolkitError

if TYPE_CHECKING:
    from concurrent.futures import Executor

FILES_PER_PROCESS, FILES_SPARE = 10, 32
CONNECT_SECONDS, FIRST_WORKER_SECONDS = 10, 30
RESTART_SECONDS = 10  # in which a cluster may replace its last worker
SAFE_PATH = "PYTHONSAFEPATH"
WORK_MODULE = "toolkit.questions.solve"


class WorkersLostError(ToolkitError):
    """No one is left who can do the work."""


class Pool(NamedTuple):
    """A source of executors. `require_alive` raises `WorkersLostError` once none can work."""

    connect: Callable[[], Executor]
    lanes: int  # how many executors to keep busy
    require_alive: Callable[[], None] = lambda: None


@contextmanager
def processes(jobs: int) -> Iterator[Pool]:
    """Give a pool of processes here. Where Python does not fork them, loky starts them, since its
    workers do not run the caller's script again, and can be sent a notebook's functions."""
    import multiprocessing

    from loky import ProcessPoolExecutor

    method = multiprocessing.get_start_method(allow_none=True)
    forks = (method or multiprocessing.get_all_start_methods()[0]) == "fork"
    context = multiprocessing.get_context("fork") if forks else None
    executors = []

    def connect() -> Executor:
        """Return a new executor with one process, and note it to be shut down later."""
        executors.append(ProcessPoolExecutor(1, context=context, initializer=_start_worker))
        lane: Executor = executors[-1]
        return lane

    # A new Python would otherwise run a file such as `random.py` from the working folder.
    is_path_safe = forks or bool(os.environ.get(SAFE_PATH))
    if not is_path_safe:
        os.environ[SAFE_PATH] = "1"
    try:
        yield Pool(connect, _capped_by_open_file_limit(jobs))
    finally:
        if not is_path_safe:
            del os.environ[SAFE_PATH]
        for executor in executors:
            executor.shutdown(kill_workers=True)


def _start_worker() -> None:
    """Set up a worker process: it prints to standard error, ignores Ctrl-C, which its parent
    handles, and ends at once on SIGTERM."""
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _capped_by_open_file_limit(jobs: int) -> int:
    """Return how many of the processes can be started. Each process needs pipes, and the system
    limits how many files may be open."""
    if sys.platform == "win32":
        return jobs
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    fitting = max(1, (limit - FILES_SPARE) // FILES_PER_PROCESS)
    return jobs if limit == resource.RLIM_INFINITY else min(jobs, fitting)


@contextmanager
def cluster(address: str) -> Iterator[Pool]:
    """Connect to the Dask scheduler at an address, wait for its first worker, and give a pool
    with two lanes for each thread. The connection is closed afterwards."""
    import logging

    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "`cluster=` needs Dask. Install toolkit with its [cluster] extra."
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"`cluster={address!r}`: {error}. Check the scheduler's address."
        ) from None
    logging.disable(logging.ERROR)  # Dask logs a traceback for each call that a lost peer fails
    try:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"`cluster={address!r}` has no workers. Start some.") from None
        monitor = _ClusterMonitor(client, address)
        monitor.require_alive()
        lanes = 2 * max(1, sum(monitor.threads.values()))
        yield Pool(lambda: client.get_executor(pure=False), lanes, monitor.require_alive)
    finally:
        with suppress(Exception):
            client.close(timeout=CONNECT_SECONDS)
        logging.disable(logging.NOTSET)


class _ClusterMonitor:
    """Checks that a cluster still has a scheduler and workers that can import toolkit. Dask itself
    would wait for ever for work that no one can do."""

    def __init__(self, client: Any, address: str) -> None:
        self.client, self.address = client, address
        self.threads: dict[str, int] = {}
        self.last_had_workers = monotonic()
        try:
            client.run_on_scheduler(import_module, WORK_MODULE)
        except ImportError as error:
            raise self._import_error("the scheduler", error) from None

    def require_alive(self) -> None:
        """Raise `WorkersLostError` if the scheduler is gone, if a new worker cannot import
        toolkit, or if there has been no worker for `RESTART_SECONDS`."""
        try:
            if self.client.status != "running":
                raise ConnectionError
            known, self.threads = self.threads, self.client.nthreads(callback_timeout=60)
        except Exception:  # a lost connection shows in many ways
            raise self._lost_error("the scheduler is gone. Start it, and run this again.") from None
        for worker in self.threads.keys() - known.keys():
            try:
                self.client.run(import_module, WORK_MODULE, workers=[worker])
            except ImportError as error:
                raise self._import_error(f"the worker {worker}", error) from None
            except OSError:
                pass  # it has just died, which the next look will show
        if self.threads:
            self.last_had_workers = monotonic()
        elif monotonic() - self.last_had_workers > RESTART_SECONDS:
            raise self._lost_error("its last worker is gone. Start workers, and run this again.")

    def _import_error(self, who: str, error: ImportError) -> WorkersLostError:
        return self._lost_error(f"{who} cannot import toolkit ({error}). Install it there.")

    def _lost_error(self, cause: str) -> WorkersLostError:
        return WorkersLostError(f"`cluster={self.address!r}`: {cause}")
