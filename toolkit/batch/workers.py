"""Work in this process, in several, or on a Dask cluster, all as `concurrent.futures` executors."""

from __future__ import annotations

import signal
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from toolkit import progress
from toolkit.errors import InputError, ToolkitError, unexpected

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK = 32  # items sent at once, so that small ones are worth the trip
DIED = "the worker died on this problem, perhaps out of memory. Lower --max-states or --jobs."


@dataclass(frozen=True)
class Workers:
    jobs: int = 1
    cluster: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1 or (self.cluster and self.jobs > 1):
            raise InputError("--jobs must be 1 or more, and a --cluster brings its own workers.")

    def map(self, work: Callable[[Item], Result], items: Sequence[Item], task: str) -> list[Result]:
        """The results in order. The first failure is raised."""
        results = {}
        for index, result in self.run(work, items, task):
            if isinstance(result, Exception):
                raise result
            results[index] = result
        return [results[index] for index in range(len(items))]

    def run(
        self,
        work: Callable[[Any], Result],
        items: Sequence[Item],
        task: str,
        pack: Callable[[Item], Any] = lambda item: item,
    ) -> Generator[tuple[int, Result | Exception], None, None]:
        """Each item's index with its result or its error, as they finish.

        `pack` runs in this process, just before an item goes to another.
        """
        if self.jobs == 1 and not self.cluster:
            results = (
                (index, _attempt(work, item, len(items) > 1)) for index, item in enumerate(items)
            )
            yield from _with_progress(results, task, len(items))
            return
        with _dask(self.cluster) if self.cluster else _processes(self.jobs) as (connect, lanes):
            yield from _with_progress(_spread(work, items, pack, connect, lanes), task, len(items))


def _with_progress(results: Iterator[Result], task: str, total: int) -> Iterator[Result]:
    for done, result in enumerate(results, 1):
        if total > 1:
            progress.report(task, done, total)
        yield result


def _attempt(work: Callable[[Any], Result], item: Any, quietly: bool = True) -> Result | Exception:
    if isinstance(item, Exception):
        return item
    try:
        with progress.reporting_to(None) if quietly else nullcontext():
            return work(item)
    except ToolkitError as error:
        return error
    except Exception as error:  # one item must not cost the others their results
        return unexpected(error)


def _attempt_all(work: Callable[[Any], Result], items: list[Any]) -> list[Result | Exception]:
    return [_attempt(work, item) for item in items]


def _spread(
    work: Callable[[Any], Result],
    items: Sequence[Any],
    pack: Callable[[Any], Any],
    connect: Callable[[], Executor],
    lanes: int,
) -> Iterator[tuple[int, Result | Exception]]:
    """Each lane is an executor with one chunk in hand, so a death points to that chunk. Its items
    are tried again one by one, and only one that also dies alone is lost."""
    from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait

    size = max(1, min(CHUNK, len(items) // (8 * lanes)))
    indexes = range(len(items))
    waiting = deque((indexes[first : first + size], False) for first in indexes[::size])
    idle: list[Executor] = []
    running: dict[Future[Any], tuple[Executor, range, bool]] = {}
    while waiting or running:
        while waiting and len(running) < lanes:
            chunk, retried = waiting.popleft()
            lane = idle.pop() if idle else connect()
            packed = [_attempt(pack, items[index]) for index in chunk]
            try:
                running[lane.submit(_attempt_all, work, packed)] = lane, chunk, retried
            except BrokenExecutor:  # it died while idle
                waiting.appendleft((chunk, retried))
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            lane, chunk, retried = running.pop(future)
            if not future.cancelled() and future.exception() is None:
                idle.append(lane)
                yield from zip(chunk, future.result(), strict=True)
            elif retried:
                yield chunk[0], ToolkitError(DIED)
            else:
                waiting.extendleft((range(index, index + 1), True) for index in reversed(chunk))


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Callable[[], Executor], int]]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    others, pools = set(multiprocessing.active_children()), []

    def connect() -> Executor:
        # Ctrl-C is the caller's to handle.
        pools.append(ProcessPoolExecutor(1, None, signal.signal, (signal.SIGINT, signal.SIG_IGN)))
        return pools[-1]

    try:
        yield connect, jobs
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        for pool in pools:
            pool.shutdown()


@contextmanager
def _dask(address: str) -> Iterator[tuple[Callable[[], Executor], int]]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--cluster needs Dask. Install toolkit with its [cluster] extra."
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--cluster {address}: {error}. Check the scheduler's address.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError:
            raise InputError(f"--cluster {address} has no workers. Start some.") from None
        yield lambda: client.get_executor(pure=False), 2 * sum(client.nthreads().values())
