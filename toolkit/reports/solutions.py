"""Tables about the shortest paths: the answer, the listing, the chokepoints, the trade-off."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import count, islice
from typing import TYPE_CHECKING, Any

from toolkit import progress
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.errors import InputError, TooLargeError
from toolkit.files.source import FileName
from toolkit.model import Facts, Path, Problem
from toolkit.problems import load
from toolkit.reports.table import Table
from toolkit.wording import counted, readable

if TYPE_CHECKING:
    import pandas as pd

MODEST = 1_000_000  # paths that are listed without being asked for in so many words


def answer(paths: ShortestPaths) -> Facts:
    return {
        **paths.problem.identity(),
        "solvable": bool(paths),
        "length": paths.length,
        "path_count": paths.count,
        "moves": str(paths[0]) if paths else None,
        "reason": paths.reason,
    }


@dataclass(frozen=True)
class _Rows:
    """Rows that are made afresh for each reader, so that none is kept."""

    make: Callable[[], Iterator[Sequence[Any]]]

    def __iter__(self) -> Iterator[Sequence[Any]]:
        return self.make()


class Listing:
    """Some of the shortest paths, with their numbers from 1: all, a sample, or from the n-th."""

    def __init__(
        self,
        paths: ShortestPaths,
        *,
        limit: int | None = None,
        nth: int | None = None,
        sample: int | None = None,
        seed: int | None = None,
    ) -> None:
        if sum(choice is not None for choice in (limit, nth, sample)) > 1:
            raise InputError("--limit, --nth and --sample each choose the paths. Give one.")
        if seed is not None and sample is None:
            raise InputError("--seed applies only to --sample. Give both, or neither.")
        if paths and nth is not None and not 1 <= nth <= paths.count:
            raise InputError(
                f"--nth is {readable(nth)}, but the problem has "
                f"{counted(paths.count, 'shortest path')}. Count from 1."
            )
        self.paths, self._chosen = paths, None
        if paths and nth is not None:
            self._chosen = [nth - 1]
        elif sample is not None:
            self._chosen = paths.sample_indexes(sample, seed)
        first = paths.count if limit is None else min(limit, paths.count)
        self.size = first if self._chosen is None else len(self._chosen)

    def __iter__(self) -> Iterator[tuple[int, Path]]:
        if self._chosen is not None:
            return ((index + 1, self.paths[index]) for index in self._chosen[: self.size])
        return zip(range(1, self.size + 1), self.paths, strict=False)

    def first(self, few: int) -> "Listing":
        listing = copy(self)
        listing.size = min(few, self.size)
        return listing

    def require_modest(self, remedy: str) -> None:
        if self.size > MODEST:
            raise TooLargeError(
                f"{self.paths.problem.name} has {readable(self.size)} shortest paths, "
                f"which is over {MODEST:,}. {remedy}"
            )

    def totals(self) -> Facts:
        """The kind's figures over all the paths, where all are listed."""
        whole = self.paths and self.size == self.paths.count
        return self.paths.problem.totals(self.paths) if whole else {}

    def table(self) -> Table:
        problem = self.paths.problem
        write, columns = problem.write_moves, problem.columns

        def rows() -> Iterator[Sequence[Any]]:
            return ((n, path.length, write(path.moves), *columns(path)) for n, path in self)

        return Table(("number", "length", "moves", *problem.path_columns), _Rows(rows), self.size)

    def steps(self) -> Table:
        """A row for each move, with the state that it reaches."""
        name = self.paths.problem.state_name

        def rows() -> Iterator[Sequence[Any]]:
            for number, path in self:
                for step, move, state in zip(count(1), path.moves, path.states[1:], strict=False):
                    yield number, step, move, name(state)

        # Where moves have costs, tied paths may differ in their number of moves.
        usual = len(self.paths[0].moves) if self.paths else 0
        return Table(("number", "step", "move", "state"), _Rows(rows), self.size * usual)


def chokepoints_table(paths: ShortestPaths) -> Table:
    """Places in the order that paths reach them."""
    problem, total = paths.problem, paths.count
    rows = [
        (*problem.place_cells(state), through, through / total, through == total)
        for state, through in paths.through_places
    ]
    columns = (*problem.place_columns, "paths_through", "share", "on_every_path")
    return Table(columns, rows, len(rows))


def at_each_budget(problem: Problem[Any], up_to: int | None = None) -> Iterator[ShortestPaths]:
    for done, variant in enumerate(islice(problem.budgets(), None if up_to is None else up_to + 1)):
        progress.report("Trying budgets", done)
        yield shortest_paths(variant)


def tradeoff_table(results: Iterable[ShortestPaths]) -> Table:
    rows = [
        (budget, paths.length, paths.count, str(paths[0]) if paths else None)
        for budget, paths in enumerate(results)
    ]
    return Table(("permeability", "length", "path_count", "moves"), rows, len(rows))


def budget_preview(problem: Problem[Any], states: int = 1_000_000) -> tuple[Table, bool]:
    """The trade-off, as far as a moment's work goes, and whether that is all of it.

    Of the budgets too small to help, only the last is kept.
    """
    rows: list[tuple[Any, ...]] = []
    whole = True
    try:
        for budget, paths in enumerate(at_each_budget(problem)):
            if states <= 0 or len(rows) > 12:
                whole = False
                break
            rows = [*rows * bool(paths), (budget, paths.length, paths.count)]
            states -= paths.graph.size
    except TooLargeError:
        whole = False
    return Table(("permeability", "length", "path_count"), rows, len(rows)), whole


def solve_maze(file: FileName, permeability: int = 0) -> str | None:
    """The first shortest path through a maze file, such as "DD", or None if there is none."""
    paths = shortest_paths(load(file, kind="maze", permeability=permeability))
    return str(paths[0]) if paths else None


def paths_table(
    problem: Problem[Any],
    *,
    limit: int | None = None,
    nth: int | None = None,
    sample: int | None = None,
    seed: int | None = None,
    steps: bool = False,
) -> "pd.DataFrame":
    """The shortest paths: all, the first `limit`, the `nth` from 1, or a uniform `sample`."""
    listing = Listing(shortest_paths(problem), limit=limit, nth=nth, sample=sample, seed=seed)
    if limit is None and sample is None:
        listing.require_modest("Give limit= or sample=, or iterate over shortest_paths.")
    return (listing.steps() if steps else listing.table()).frame()


def chokepoints(problem: Problem[Any]) -> "pd.DataFrame":
    """How many shortest paths cross each place, for the places that some path crosses."""
    return chokepoints_table(shortest_paths(problem)).frame()


def tradeoff(problem: Problem[Any], up_to: int | None = None) -> "pd.DataFrame":
    """The length, count and first path at each budget, up to the last that changes them."""
    return tradeoff_table(at_each_budget(problem, up_to)).frame()
