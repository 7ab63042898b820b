"""The parts of a report's screen, as data. Only the command line knows how to print them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from toolkit.analysis.paths import DistinctPaths, Paths
from toolkit.model import Facts, Path, Problem
from toolkit.results.table import Rows, Table
from toolkit.type_names import CellValue
from toolkit.wording import counted, readable

MAX_SCREEN_ROWS = 40


class Bold(str):
    """A sentence that stands out."""


class Advice(str):
    """A sentence that names options as Python does, for the command line to rewrite as flags. It
    must therefore hold none of the user's text."""


class Heading(NamedTuple):
    """The first line of a screen: the problem's name, and what was assumed in reading it."""

    name: str
    assumptions: Facts

    @classmethod
    def of(cls, problem: Problem, extra_assumptions: Facts | None = None) -> "Heading":
        return cls(problem.name, problem.assumptions() | (extra_assumptions or {}))

    @property
    def facts(self) -> Facts:
        """The heading as a dict, with which a report's JSON begins."""
        return {"problem": self.name, **self.assumptions}


class Figures(NamedTuple):
    """Names and values, a pair to a line. Those that are None or an empty list are left out."""

    facts: Facts


class TablePreview(NamedTuple):
    """The first rows of a table, with `only` some columns or `without` some."""

    table: Table
    most: int | None = MAX_SCREEN_ROWS
    only: Collection[str] | None = None
    without: Collection[str] = ()


class BarChart(NamedTuple):
    title: str
    counts: Sequence[int]
    most_rows: int = 25  # with more counts than this, neighbours share a bar


class FinalState(NamedTuple):
    """The board that a path ends with, or the path on its map, if that fits."""

    path: Path


class StateSequence(NamedTuple):
    """Each state of a path, side by side."""

    path: Path


Screen = Iterator[str | Heading | Figures | TablePreview | BarChart | FinalState | StateSequence]


def paths_summary(paths: Paths) -> str:
    """Return a phrase such as "6 shortest paths of length 4"."""
    shortest, *longer = paths.by_length
    lengths = f"{readable(shortest)} to {readable(longer[-1])}" if longer else readable(shortest)
    summary = f"{counted(paths.count, paths.noun)} of length {lengths}"
    if isinstance(paths, DistinctPaths):
        return f"{summary}, among {counted(paths.shortest.count, paths.shortest.noun)}"
    return summary


def introduction(paths: Paths) -> Screen:
    """Yield the heading, and how many paths there are."""
    yield Heading.of(paths.problem)
    yield paths_summary(paths) if paths else f"No solution. {paths.reason}"


def with_route(problem: Problem, columns: Sequence[str], row: Sequence[CellValue]) -> list[object]:
    """Return a row with its `moves` written as a route, which on a network names the origin too."""
    return [
        problem.write_route(cell) if name == "moves" and cell is not None else cell
        for name, cell in zip(columns, row, strict=True)
    ]


def preview_of_routes(problem: Problem, table: Table, most: int | None) -> TablePreview:
    """Return a preview of at most `most` rows, with their `moves` written as routes."""
    rows = Rows(lambda: (with_route(problem, table.columns, row) for row in table.rows))
    return TablePreview(replace(table, rows=rows), most)


def notes_beside_csv(paths: Paths) -> Iterator[str | Heading]:
    """Yield what JSON or CSV leaves unsaid: how the file was read, and why there is no path."""
    yield Heading(paths.problem.name, dict(paths.problem.origin.choices.facts))
    if not paths:
        yield f"No solution. {paths.reason}"
