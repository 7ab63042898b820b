"""Work in this process, in several, or on a Dask cluster, all as `concurrent.futures` executors."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from toolkit import progress
from toolkit.batch import pools
from toolkit.errors import InputError, ToolkitError, as_toolkit_error
from toolkit.notes import collecting_notes

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_CHUNK_SIZE = 32  # items sent at once, so that small ones are worth the trip
POLL_SECONDS = 1  # without a result, before the workers are looked at
WORKER_DIED = (
    "the worker died on this problem, perhaps out of memory. Lower `max_states=` or `jobs=`."
)


@dataclass(frozen=True)
class Workers:
    """Maps a function over items: in this process, in `jobs` processes, or on a `cluster`."""

    jobs: int = 1
    cluster: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1 or (self.cluster and self.jobs > 1):
            raise InputError("`jobs=` must be 1 or more, and a `cluster=` brings its own workers.")

    @classmethod
    def of(cls, jobs: int | Workers) -> Workers:
        return jobs if isinstance(jobs, Workers) else cls(jobs)

    def map(self, work: Callable[[Item], Result], items: Sequence[Item], task: str) -> list[Result]:
        """Return the results in order. The first failure is raised."""
        results = dict(self.each(work, items, task))
        return [results[index] for index in range(len(items))]

    def each(
        self, work: Callable[[Item], Result], items: Sequence[Item], task: str
    ) -> Iterator[tuple[int, Result]]:
        """Yield each item's index with its result, as they finish. The first failure is raised."""
        with closing(self.run(work, items, task)) as results:
            for index, result in results:
                if isinstance(result, Exception):
                    raise result
                yield index, result

    def for_options(self, options: Mapping[str, object]) -> Workers:
        """Return these workers. Raise if they are a cluster and the options have the user's own
        rules, since code is not sent there."""
        if self.cluster and options.get("rules") is not None:
            raise InputError("your rules are code, which is not sent to a `cluster=`. Use `jobs=`.")
        return self

    def run(
        self,
        work: Callable[[Any], Result],
        items: Sequence[Item],
        task: str,
        pack: Callable[[Item], object] = lambda item: item,
    ) -> Generator[tuple[int, Result | Exception], None, None]:
        """Yield each item's index with its result or its error, as they finish. `pack` runs in this
        process, just before an item goes to another."""
        if self.jobs == 1 and not self.cluster:
            results = (
                (index, _result_or_error(work, item, quietly=len(items) > 1))
                for index, item in enumerate(items)
            )
            yield from _with_progress(results, task, len(items))
            return
        with pools.cluster(self.cluster) if self.cluster else pools.processes(self.jobs) as pool:
            yield from _with_progress(_distribute(work, items, pack, pool), task, len(items))


def _with_progress(results: Iterator[Result], task: str, total: int) -> Iterator[Result]:
    """Pass the results on, and report how many of `total` are done, unless there is only one."""
    for done, result in enumerate(results, 1):
        if total > 1:
            progress.report(task, done, total)
        yield result


def _result_or_error(
    work: Callable[[Any], Result], item: object, quietly: bool = True
) -> Result | Exception:
    """Return `work(item)`, or the error that it raises. `quietly` turns off its notes and
    progress."""
    if isinstance(item, Exception):
        return item  # it could not be packed
    try:
        with ExitStack() as quiet:
            if quietly:  # each row says what it assumed
                quiet.enter_context(progress.reporting_to(None))
                quiet.enter_context(collecting_notes())
            return work(item)
    except ToolkitError as error:
        return error
    except (Exception, SystemExit) as error:  # one item must not cost the others their results
        return as_toolkit_error(error)


def _run_chunk(work: Callable[[Any], Result], items: Sequence[object]) -> list[Result | Exception]:
    return [_result_or_error(work, item) for item in items]


def _distribute(
    work: Callable[[Any], Result],
    items: Sequence[Item],
    pack: Callable[[Item], object],
    pool: pools.Pool,
) -> Iterator[tuple[int, Result | Exception]]:
    """Hand out the items to a pool, and yield their results. Each lane is an executor with one
    chunk in hand, so a death points to that chunk. Its items are tried again one by one, and only
    one that also dies alone is lost."""
    from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait

    size = max(1, min(MAX_CHUNK_SIZE, len(items) // (8 * pool.lanes)))
    indexes = range(len(items))
    # A chunk is a range of indexes of items. It goes with whether this is its second try.
    waiting = deque((indexes[first : first + size], False) for first in indexes[::size])
    idle: list[Executor] = []
    running: dict[Future[list[Result | Exception]], tuple[Executor, range, bool]] = {}
    while waiting or running:
        # Give a chunk to every free lane.
        while waiting and len(running) < pool.lanes:
            chunk, retried = waiting.popleft()
            lane = idle.pop() if idle else pool.connect()
            packed = [_result_or_error(pack, items[index]) for index in chunk]
            try:
                running[lane.submit(_run_chunk, work, packed)] = lane, chunk, retried
            except BrokenExecutor:  # it died while idle
                waiting.appendleft((chunk, retried))
            except Exception as error:
                pool.require_alive()
                raise pools.WorkersLostError(
                    f"a worker could not be given work ({error}). Try fewer `jobs=`."
                ) from None
        # Yield what has finished. A future fails only if its worker is lost, as errors are results.
        done = wait(running, POLL_SECONDS, FIRST_COMPLETED).done
        failed = [each for each in done if each.cancelled() or each.exception() is not None]
        for future in done.difference(failed):
            lane, chunk, _ = running.pop(future)
            idle.append(lane)
            yield from zip(chunk, future.result(), strict=True)
        if failed or not done:
            pool.require_alive()
        for future in failed:
            lane, chunk, retried = running.pop(future)
            lane.shutdown(wait=False)
            if retried:
                yield chunk[0], ToolkitError(WORKER_DIED)
            else:
                waiting.extendleft((range(index, index + 1), True) for index in reversed(chunk))
