"""What a finding says to people, as data. Only the command line knows how to print it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from toolkit.analysis.paths import DistinctPaths, Paths
from toolkit.model import Facts, Path, Problem
from toolkit.results.table import Rows, Table
from toolkit.wording import counted, readable

MOST_ROWS = 40


class Bold(str):
    """A sentence that stands out."""


class Advice(str):
    """A sentence that names options as Python does. It holds none of the user's text."""


class Heading(NamedTuple):
    """What every result begins with: the problem's name, and what was assumed."""

    name: str
    assumptions: Facts

    @classmethod
    def of(cls, problem: Problem, more: Facts | None = None) -> "Heading":
        return cls(problem.name, problem.assumptions() | (more or {}))

    @property
    def facts(self) -> Facts:
        """The same as the first keys of a result's JSON."""
        return {"problem": self.name, **self.assumptions}


class Figures(NamedTuple):
    """Each fact that has a value, on a line of its own."""

    facts: Facts


class TablePreview(NamedTuple):
    """The first rows of a table, with `only` some columns or `without` some."""

    table: Table
    most: int | None = MOST_ROWS
    only: Collection[str] | None = None
    without: Collection[str] = ()


class BarChart(NamedTuple):
    title: str
    counts: Sequence[int]
    most_rows: int = 25  # past which neighbours share a bar


class FinalState(NamedTuple):
    """The board that a path ends with, or the path on its map, if that fits."""

    path: Path


class StateSequence(NamedTuple):
    """Each state of a path, side by side."""

    path: Path


Screen = Iterator[str | Heading | Figures | TablePreview | BarChart | FinalState | StateSequence]


def summary_of(paths: Paths) -> str:
    first, *others = paths.by_length
    lengths = " to ".join(map(readable, [first, *others[-1:]]))
    summary = f"{counted(paths.count, paths.noun)} of length {lengths}"
    if isinstance(paths, DistinctPaths):
        return f"{summary}, among {counted(paths.shortest.count, paths.shortest.noun)}"
    return summary


def introduction(paths: Paths) -> Screen:
    """Yield the heading, and how many paths there are."""
    yield Heading.of(paths.problem)
    yield summary_of(paths) if paths else f"No solution. {paths.reason}"


def with_route(problem: Problem, columns: Sequence[str], row: Sequence[Any]) -> list[Any]:
    """Return a row whose `moves` begin with the origin, if the problem's routes do."""
    return [
        problem.write_route(cell) if name == "moves" and cell is not None else cell
        for name, cell in zip(columns, row, strict=True)
    ]


def preview_of_routes(problem: Problem, table: Table, most: int | None) -> TablePreview:
    rows = Rows(lambda: (with_route(problem, table.columns, row) for row in table.rows))
    return TablePreview(replace(table, rows=rows), most)


def notes_beside_csv(paths: Paths) -> Iterator[str | Heading]:
    """Yield what the heading would have said of the file, and why there is no path."""
    if paths.problem.origin.choices.facts:
        yield Heading(paths.problem.name, dict(paths.problem.origin.choices.facts))
    if not paths:
        yield f"No solution. {paths.reason}"
