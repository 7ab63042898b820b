"""Tables about the shortest paths: the answer, the listing, the chokepoints, the trade-off."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import count, repeat
from typing import Any, ClassVar

from toolkit.analysis.paths import Paths
from toolkit.errors import InputError, TooLargeError
from toolkit.files.columns import LENGTH, PATH_COUNT, PATHS_THROUGH, SHARE
from toolkit.files.table import Rows, Table
from toolkit.model import Cost, Facts, Path
from toolkit.model.abilities import PathFigures, StepFigures
from toolkit.wording import counted, readable

UNCOUNTED = "There are too many possibilities to count the solutions. This is one."
MOST_UNASKED = 1_000_000  # paths that are listed without being asked for in so many words


@dataclass(frozen=True)
class Answer:
    """What `solve` says of a problem. `identity` names it, and what was assumed."""

    KEYS: ClassVar = ("solvable", LENGTH, PATH_COUNT, "moves", "reason", "missed")

    identity: Facts
    length: Cost | None
    path_count: int
    moves: str | None
    reason: str | None
    within: list[Facts] | None = None
    is_counted: bool = True  # else `path_count` is only how many were found

    @classmethod
    def of(cls, paths: Paths, by_length: bool = False) -> "Answer":
        first = str(paths[0]) if paths else None
        within = list(lengths_table(paths).records()) if by_length else None
        shortest = next(iter(paths.by_length.values()), 0)
        reason = paths.reason if paths.is_counted else UNCOUNTED
        return cls(
            paths.problem.identity(),
            paths.length,
            shortest,
            first,
            reason,
            within,
            paths.is_counted,
        )

    def record(self) -> Facts:
        figures = {
            "solvable": self.path_count > 0,
            LENGTH: self.length,
            PATH_COUNT: self.path_count if self.is_counted else None,
        }
        within = {} if self.within is None else {"within": self.within}
        return self.identity | figures | {"moves": self.moves, "reason": self.reason} | within


class Listing:
    """Some of the shortest paths, with their numbers from 1: all, a sample, or from the n-th."""

    def __init__(
        self,
        paths: Paths,
        *,
        limit: int | None = None,
        nth: int | None = None,
        sample: int | None = None,
        seed: int | None = None,
    ) -> None:
        if sum(choice is not None for choice in (limit, nth, sample)) > 1:
            raise InputError("`limit=`, `nth=` and `sample=` each choose the paths. Give one.")
        if seed is not None and sample is None:
            raise InputError("`seed=` applies only to `sample=`. Give both, or neither.")
        if paths and nth is not None and not 1 <= nth <= paths.count:
            raise InputError(
                f"`nth=` is {readable(nth)}, but the problem has "
                f"{counted(paths.count, paths.noun)}. Count from 1."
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

    def require_few(self, remedy: str) -> None:
        if self.size > MOST_UNASKED:
            raise TooLargeError(
                f"{self.paths.problem.name} has {counted(self.size, self.paths.noun)}, "
                f"which is over {MOST_UNASKED:,}. {remedy}"
            )

    def totals(self) -> Facts:
        """Return the kind's figures over all the paths, where all are listed."""
        problem, whole = self.paths.problem, self.paths and self.size == self.paths.count
        return problem.totals(self.paths) if whole and isinstance(problem, PathFigures) else {}

    def table(self) -> Table:
        problem = self.paths.problem
        write, figures = problem.write_moves, problem if isinstance(problem, PathFigures) else None
        columns = figures.path_cells if figures else lambda _: ()

        def rows() -> Iterator[Sequence[Any]]:
            return ((n, path.length, write(path.moves), *columns(path)) for n, path in self)

        return Table(
            ("number", LENGTH, "moves", *(figures.path_columns if figures else ())),
            Rows(rows),
            self.size,
        )

    def steps(self) -> Table:
        """Return a row for each move, with the state that it reaches."""
        problem = self.paths.problem
        figures = problem if isinstance(problem, StepFigures) else None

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


def summary_of(paths: Paths) -> str:
    first, *others = paths.by_length
    lengths = " to ".join(map(readable, [first, *others[-1:]]))
    return f"{counted(paths.count, paths.noun)} of length {lengths}"


def lengths_table(paths: Paths) -> Table:
    return Table((LENGTH, PATH_COUNT), list(paths.by_length.items()), len(paths.by_length))


def chokepoints_table(paths: Paths) -> Table:
    """Return a row for each place, in the order that paths reach them."""
    problem, total = paths.problem, paths.count
    rows = [
        (*problem.place_cells(state), through, through / total, through == total)
        for state, through in paths.through_places
    ]
    columns = (*problem.place_columns, PATHS_THROUGH, SHARE, "on_every_path")
    return Table(columns, rows, len(rows))
