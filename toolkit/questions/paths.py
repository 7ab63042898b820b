"""`paths`: which are the shortest paths, or those nearly as short?"""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import count, repeat
from typing import TYPE_CHECKING, Any, Self

from toolkit.analysis.near_shortest import near_paths
from toolkit.analysis.paths import DistinctPaths, Paths, distinct_but_near, distinct_of
from toolkit.errors import InputError, TooLargeError
from toolkit.model import Cost, Facts, Path, Problem
from toolkit.model.capabilities import HasPathColumns, HasStepColumns
from toolkit.questions.arguments import problem_of
from toolkit.questions.report import Report
from toolkit.questions.screen import (
    Advice,
    Bold,
    Heading,
    Screen,
    introduction,
    notes_beside_csv,
    preview_of_routes,
)
from toolkit.reading.option_types import Weight
from toolkit.reading.options import OWN, Options
from toolkit.results.columns import DISTINCT_COUNT, LENGTH, PATH_COUNT
from toolkit.results.table import Rows, Table
from toolkit.wording import counted, readable

if TYPE_CHECKING:  # importing pandas takes longer than solving most problems
    import pandas as pd

MOST_UNASKED = 1_000_000  # paths that are listed without being asked for in so many words
FIRST_FEW, FIRST_STEPS = 10, 200  # paths and moves that a screen shows unasked
TOTALLED_ON_SCREEN = 100_000


class PathSelection:
    """Some of the shortest paths, with their numbers from 1: all, a sample, or from the n-th."""

    def __init__(
        self,
        paths: Paths,
        *,
        limit: int | None = None,
        nth: int | None = None,
        sample: int | None = None,
        seed: int | None = None,
        distinct: bool = False,
    ) -> None:
        self.is_distinct, self.path_count = distinct, paths.count
        if distinct:
            paths = distinct_of(paths)
        if sum(choice is not None for choice in (limit, nth, sample)) > 1:
            raise InputError("`limit=`, `nth=` and `sample=` each choose the paths. Give one.")
        if seed is not None and sample is None:
            raise InputError("`seed=` applies only to `sample=`. Give both, or neither.")
        if paths and nth is not None and not 1 <= nth <= paths.count:
            raise InputError(
                f"`nth=` is {readable(nth)}, but the problem has "
                f"{counted(paths.count, paths.noun)}. Count from 1."
            )
        self.paths = paths
        self._chosen: list[int] | None = None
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

    def first(self, few: int) -> "PathSelection":
        listing = copy(self)
        listing.size = min(few, self.size)
        return listing

    def require_few(self, remedy: str) -> None:
        if self.size > MOST_UNASKED:
            raise TooLargeError(
                f"{self.paths.problem.name} has {counted(self.size, self.paths.noun)}, "
                f"which is over {MOST_UNASKED:,}. {remedy}"
            )

    def totals(self) -> Facts:
        """Return the kind's figures over all the paths, where all are listed."""
        problem = self.paths.problem
        is_whole = self.paths and self.size == self.paths.count and not self.is_distinct
        return (
            problem.totals(self.paths) if is_whole and isinstance(problem, HasPathColumns) else {}
        )

    def table(self) -> Table:
        problem = self.paths.problem
        figures = problem if isinstance(problem, HasPathColumns) else None
        write_moves = problem.write_moves
        distinct = self.paths if isinstance(self.paths, DistinctPaths) else None

        def rows() -> Iterator[Sequence[Any]]:
            for number, path in self:
                own_cells = figures.path_cells(path) if figures else ()
                like = () if distinct is None else (distinct.paths_like(path),)
                yield number, path.length, *like, write_moves(path.moves), *own_cells

        own_columns = figures.path_columns if figures else ()
        counts = (PATH_COUNT,) if self.is_distinct else ()
        return Table(("number", LENGTH, *counts, "moves", *own_columns), Rows(rows), self.size)

    def steps(self) -> Table:
        """Return a row for each move, with the state that it reaches."""
        problem = self.paths.problem
        figures = problem if isinstance(problem, HasStepColumns) else None

        def rows() -> Iterator[Sequence[Any]]:
            for number, path in self:
                names = map(problem.state_cell, path.replayed()[1:])
                more = figures.step_cells(path) if figures else repeat(())
                for step, move, name, cells in zip(count(1), path.moves, names, more, strict=False):
                    yield number, step, move, name, *cells

        # Where moves have costs, tied paths may differ in their number of moves.
        usual = len(self.paths[0].moves) if self.paths else 0
        columns = ("number", "step", "move", "state", *(figures.step_columns if figures else ()))
        return Table(columns, Rows(rows), self.size * usual)


@dataclass(frozen=True)
class PathsReport(Report):
    listing: PathSelection
    has_steps: bool
    is_near: bool
    is_chosen: bool  # whether the user said which paths to list
    is_all: bool  # whether they asked for all of them, however many

    @classmethod
    def of(
        cls,
        problem: Problem,
        *,
        within: Cost | str | None,
        best: int | None,
        limit: int | None,
        nth: int | None,
        sample: int | None,
        seed: int | None,
        steps: bool,
        distinct: bool,
        is_all: bool = False,
    ) -> Self:
        is_near = within is not None or best is not None
        if distinct and is_near:
            raise distinct_but_near()
        paths = near_paths(problem, within=within, best=best)
        listing = PathSelection(
            paths, limit=limit, nth=nth, sample=sample, seed=seed, distinct=distinct
        )
        is_chosen = is_all or any(choice is not None for choice in (limit, nth, sample, best))
        return cls(listing, steps, is_near, is_chosen, is_all)

    @property
    def succeeded(self) -> bool:
        return bool(self.listing.paths)

    def table(self) -> Table:
        return self._table_of(self.listing)

    def json_value(self) -> Facts:
        paths = self.listing.paths
        value = Heading.of(paths.problem).facts
        value |= {LENGTH: paths.length, PATH_COUNT: self.listing.path_count, "reason": paths.reason}
        if self.listing.is_distinct:
            value[DISTINCT_COUNT] = paths.count
        if self.is_near:
            value["within"] = lengths_table(paths)
        return value | {"paths": self.table()} | self.listing.totals()

    def side_notes(self, is_bare: bool) -> Iterable[str | Heading]:
        return notes_beside_csv(self.listing.paths) if is_bare else ()

    def brief_screen(self) -> Screen:
        yield from self._first(self._few, FIRST_STEPS)
        yield from self._totals()

    def screen(self) -> Screen:
        if self.is_chosen:
            yield from self._first(self.listing, None)
        else:
            yield from self._first(self._few, FIRST_STEPS)
            if more := self.listing.size - self._few.size:
                options = "`limit=`, `sample=`, `all=` or `csv=`"
                yield Advice(f"  ... and {readable(more)} more: try {options}.")
        yield from self._totals()

    @property
    def _few(self) -> PathSelection:
        return self.listing.first(1 if self.has_steps else FIRST_FEW)

    def _table_of(self, listing: PathSelection) -> Table:
        return listing.steps() if self.has_steps else listing.table()

    def _first(self, listing: PathSelection, most_rows: int | None) -> Screen:
        yield from introduction(listing.paths)
        yield preview_of_routes(listing.paths.problem, self._table_of(listing), most_rows)

    def _totals(self) -> Screen:
        if self.is_all or self.listing.size <= TOTALLED_ON_SCREEN:
            for name, total in self.listing.totals().items():
                yield Bold(f"{name.replace('_', ' ').capitalize()}: {total}")


def paths_table(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = OWN,
    *,
    within: Cost | None = None,
    best: int | None = None,
    limit: int | None = None,
    nth: int | None = None,
    sample: int | None = None,
    seed: int | None = None,
    steps: bool = False,
    distinct: bool = False,
    **options: Any,
) -> "pd.DataFrame":
    """List the shortest paths in a table.

    Parameters
    ----------
    problem, start, goal, weight, **options
        As for `shortest_paths`.
    within, best : optional
        As for `near_paths`.
    limit, nth, sample : int, optional
        List only the first so many, the one with this number from 1, or a uniform sample.
    seed : int, optional
        Makes the sample repeatable.
    steps : bool
        Give a row for each move, with the `state` that it reaches.
    distinct : bool
        List only the first path of each distinct solution, with the `path_count` that it stands
        for. Paths that differ only in the order of their moves are the same solution.

    Returns
    -------
    DataFrame
        With `number`, `length` and `moves`.

    Raises
    ------
    TooLargeError
        If there are over a million paths, and neither `limit` nor `sample` is given.

    Examples
    --------
    >>> toolkit.paths_table(["S.", ".G"])["moves"].tolist()
    ['ES', 'SE']
    """
    loaded = problem_of(problem, Options.of(options, start, goal, weight))
    found = PathsReport.of(
        loaded,
        within=within,
        best=best,
        limit=limit,
        nth=nth,
        sample=sample,
        seed=seed,
        steps=steps,
        distinct=distinct,
    )
    if not found.is_chosen:
        found.listing.require_few("Give `limit=` or `sample=`, or iterate over shortest_paths.")
    return found.table().frame()


def lengths_table(paths: Paths) -> Table:
    return Table((LENGTH, PATH_COUNT), list(paths.by_length.items()), len(paths.by_length))
