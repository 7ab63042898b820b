"""`paths`: which are the shortest paths, or those nearly as short?"""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import count, repeat
from typing import Any, Self

from toolkit.analysis.near_shortest import near_paths
from toolkit.analysis.paths import (
    DistinctPaths,
    Paths,
    distinct_needs_shortest_error,
    distinct_solutions_of,
)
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
from toolkit.reading.options import DEFAULT_WEIGHT, Options
from toolkit.results.columns import DISTINCT_COUNT, LENGTH, PATH_COUNT
from toolkit.results.table import DataFrame, Rows, Table
from toolkit.wording import counted, readable

MAX_PATHS_BY_DEFAULT = 1_000_000  # listing more paths than this takes an explicit option
PREVIEW_PATHS, PREVIEW_STEPS = 10, 200  # what a screen shows by default
MAX_PATHS_TOTALLED = 100_000  # a screen omits totals over more paths, since each must be visited


class PathSelection:
    """The paths to list, numbered from 1: all of them, the first few, the n-th or a sample."""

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
        """Choose the first `limit` paths, or the `nth`, or a random `sample` of so many, or else
        all.

        With `distinct`, paths that differ only in the order of their moves count as one.
        """
        self.is_distinct, self.path_count = distinct, paths.count
        if distinct:
            paths = distinct_solutions_of(paths)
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
        self._indexes: list[int] | None = None  # None stands for the first `size` paths
        if paths and nth is not None:
            self._indexes = [nth - 1]
        elif sample is not None:
            self._indexes = paths.sample_indexes(sample, seed)
        limited_count = paths.count if limit is None else min(limit, paths.count)
        self.size = limited_count if self._indexes is None else len(self._indexes)

    def __iter__(self) -> Iterator[tuple[int, Path]]:
        if self._indexes is not None:
            return ((index + 1, self.paths[index]) for index in self._indexes[: self.size])
        return zip(range(1, self.size + 1), self.paths, strict=False)

    def first(self, size: int) -> "PathSelection":
        """Return a copy that has only the first `size` of the selected paths."""
        selection = copy(self)
        selection.size = min(size, self.size)
        return selection

    def require_listable(self, remedy: str) -> None:
        """Raise an error that ends with the advice `remedy` if too many paths are selected to
        list."""
        if self.size > MAX_PATHS_BY_DEFAULT:
            raise TooLargeError(
                f"{self.paths.problem.name} has {counted(self.size, self.paths.noun)}, "
                f"which is over {MAX_PATHS_BY_DEFAULT:,}. {remedy}"
            )

    def totals(self) -> Facts:
        """Return the kind's own totals over the paths, such as a checksum, if all are selected."""
        problem = self.paths.problem
        is_whole = self.paths and self.size == self.paths.count and not self.is_distinct
        return (
            problem.totals(self.paths) if is_whole and isinstance(problem, HasPathColumns) else {}
        )

    def table(self) -> Table:
        """Return a row for each path: its number, its length, its moves, and any columns that
        this kind of problem adds. A distinct solution also has the number of paths that it
        stands for."""
        problem = self.paths.problem
        column_source = problem if isinstance(problem, HasPathColumns) else None
        write_moves = problem.write_moves
        distinct = self.paths if isinstance(self.paths, DistinctPaths) else None

        def rows() -> Iterator[Sequence[object]]:
            for number, path in self:
                extra_cells = column_source.path_cells(path) if column_source else ()
                equivalent_count = (
                    () if distinct is None else (distinct.count_equivalent_paths(path),)
                )
                yield number, path.length, *equivalent_count, write_moves(path.moves), *extra_cells

        extra_columns = column_source.path_columns if column_source else ()
        count_column = (PATH_COUNT,) if self.is_distinct else ()
        return Table(
            ("number", LENGTH, *count_column, "moves", *extra_columns), Rows(rows), self.size
        )

    def steps(self) -> Table:
        """Return a row for each move, with the state that it reaches."""
        problem = self.paths.problem
        column_source = problem if isinstance(problem, HasStepColumns) else None

        def rows() -> Iterator[Sequence[object]]:
            for number, path in self:
                names = map(problem.state_cell, path.replayed_states()[1:])
                extra_cells = column_source.step_cells(path) if column_source else repeat(())
                for step, move, name, cells in zip(
                    count(1), path.moves, names, extra_cells, strict=False
                ):
                    yield number, step, move, name, *cells

        # The table's size is an estimate: with costs, tied paths may have more or fewer moves.
        moves_per_path = len(self.paths[0].moves) if self.paths else 0
        columns = (
            "number",
            "step",
            "move",
            "state",
            *(column_source.step_columns if column_source else ()),
        )
        return Table(columns, Rows(rows), self.size * moves_per_path)


@dataclass(frozen=True)
class PathsReport(Report):
    """A table of the selected paths, with a row for each path or, with `has_steps`, each move."""

    selection: PathSelection
    has_steps: bool
    is_near: bool  # whether longer paths than the shortest were asked for
    is_explicit: bool  # whether the user said which paths to list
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
        """Find the paths, and select those to list. `paths_table` describes the options."""
        is_near = within is not None or best is not None
        if distinct and is_near:
            raise distinct_needs_shortest_error()
        paths = near_paths(problem, within=within, best=best)
        selection = PathSelection(
            paths, limit=limit, nth=nth, sample=sample, seed=seed, distinct=distinct
        )
        is_explicit = is_all or any(choice is not None for choice in (limit, nth, sample, best))
        return cls(selection, steps, is_near, is_explicit, is_all)

    @property
    def succeeded(self) -> bool:
        return bool(self.selection.paths)

    def table(self) -> Table:
        return self._table_of(self.selection)

    def json_value(self) -> Facts:
        """Return the length, the counts and the selected paths. If longer paths were asked for,
        `within` has the number of paths of each length."""
        paths = self.selection.paths
        value = Heading.of(paths.problem).facts | {
            LENGTH: paths.length,
            PATH_COUNT: self.selection.path_count,
            "reason": paths.reason,
        }
        if self.selection.is_distinct:
            value[DISTINCT_COUNT] = paths.count
        if self.is_near:
            value["within"] = lengths_table(paths)
        return value | {"paths": self.table()} | self.selection.totals()

    def side_notes(self, is_machine_readable: bool) -> Iterable[str | Heading]:
        return notes_beside_csv(self.selection.paths) if is_machine_readable else ()

    def brief_screen(self) -> Screen:
        yield from self._listing_screen(self._preview, PREVIEW_STEPS)
        yield from self._totals_screen()

    def screen(self) -> Screen:
        """Yield all the selected paths if the user said which to list, and otherwise the first
        few."""
        if self.is_explicit:
            yield from self._listing_screen(self.selection, most_rows=None)
        else:
            yield from self._listing_screen(self._preview, PREVIEW_STEPS)
            if more := self.selection.size - self._preview.size:
                options = "`limit=`, `sample=`, `all=` or `csv=`"
                yield Advice(f"  ... and {readable(more)} more: try {options}.")
        yield from self._totals_screen()

    @property
    def _preview(self) -> PathSelection:
        return self.selection.first(1 if self.has_steps else PREVIEW_PATHS)

    def _table_of(self, selection: PathSelection) -> Table:
        return selection.steps() if self.has_steps else selection.table()

    def _listing_screen(self, selection: PathSelection, most_rows: int | None) -> Screen:
        yield from introduction(selection.paths)
        yield preview_of_routes(selection.paths.problem, self._table_of(selection), most_rows)

    def _totals_screen(self) -> Screen:
        """Yield a line for each total over the paths, such as a checksum, unless that would take
        too long and the user did not ask for all the paths."""
        if self.is_all or self.selection.size <= MAX_PATHS_TOTALLED:
            for name, total in self.selection.totals().items():
                yield Bold(f"{name.replace('_', ' ').capitalize()}: {total}")


def paths_table(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = DEFAULT_WEIGHT,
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
) -> DataFrame:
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
    report = PathsReport.of(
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
    if not report.is_explicit:
        report.selection.require_listable(
            "Give `limit=` or `sample=`, or iterate over shortest_paths."
        )
    return report.frame()


def lengths_table(paths: Paths) -> Table:
    """Return a row for each length, with the number of paths that have it."""
    return Table((LENGTH, PATH_COUNT), list(paths.by_length.items()), len(paths.by_length))
