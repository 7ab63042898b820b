"""`chokepoints`: how many of the shortest paths cross each place?"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from toolkit.analysis.near_shortest import near_paths
from toolkit.analysis.pairs import betweenness, place_shares
from toolkit.analysis.paths import Paths
from toolkit.model import Cost, Problem
from toolkit.questions.arguments import problem_of, problem_without_ends
from toolkit.questions.report import Report
from toolkit.questions.screen import Heading, Screen, TablePreview, introduction, notes_beside_csv
from toolkit.questions.trips import Trips, require_pairs, rounded
from toolkit.reading.option_types import Weight
from toolkit.reading.options import DEFAULT_WEIGHT, Options
from toolkit.results.columns import PATHS_THROUGH, SHARE
from toolkit.results.table import DataFrame, Table
from toolkit.type_names import AnyState
from toolkit.wording import counted


@dataclass(frozen=True)
class ChokepointsReport(Report):
    """The places that some paths cross, in the order in which the paths reach them."""

    paths: Paths

    @classmethod
    def of(cls, problem: Problem, within: Cost | str | None, best: int | None) -> Self:
        return cls(near_paths(problem, within=within, best=best))

    @property
    def succeeded(self) -> bool:
        return bool(self.paths)

    def table(self) -> Table:
        return self._table_of(self.paths.through_places)

    def side_notes(self, is_machine_readable: bool) -> Iterable[str | Heading]:
        return notes_beside_csv(self.paths) if is_machine_readable else ()

    def screen(self) -> Screen:
        """Yield how many paths there are, and a table of the places, the most crossed first."""
        yield from introduction(self.paths)
        if self.paths:
            places = sorted(self.paths.through_places, key=lambda place: -place[1])
            on_every_path = sum(through == self.paths.count for _, through in places)
            crossed = counted(len(places), "place")
            yield f"They cross {crossed}; {on_every_path:,} on every path. Busiest first:"
            yield TablePreview(self._table_of(places))

    def _table_of(self, places: list[tuple[AnyState, int]]) -> Table:
        """Return a row for each (state, number of paths through its place), with that number as
        a share of all the paths."""
        problem, total = self.paths.problem, self.paths.count
        rows = [
            (*problem.place_cells(state), through, through / total, through == total)
            for state, through in places
        ]
        columns = (*problem.place_columns, PATHS_THROUGH, SHARE, "on_every_path")
        return Table(columns, rows, len(rows))


@dataclass(frozen=True)
class PairChokepointsReport(Report):
    """Each place's share of the shortest paths of some trips or, without any, of all pairs."""

    problem: Problem
    trips: Trips | None
    volume: str | None

    @classmethod
    def of(cls, source: object, options: Options, pairs: object, volume: str | None) -> Self:
        problem = problem_without_ends(source, options)
        require_pairs(pairs, volume=volume)
        return cls(problem, None if pairs is None else Trips(problem, pairs), volume)

    def table(self) -> Table:
        return Table((*self.problem.place_columns, "share"), self._rows, len(self._rows))

    def errors(self) -> list[str]:
        return [*self.trips.errors.values()] if self.trips else []

    def screen(self) -> Screen:
        """Yield a sentence that says which pairs were counted, and the table of shares."""
        trips, table = self.trips, self.table()  # first, so that an error precedes any output
        scope = "all pairs"
        if trips:
            scope = counted(len(trips.table.origins) - len(trips.errors), "pair")
            if trips.table.read_volumes(self.volume) is not None:
                scope += " by their volumes"
        yield Heading.of(self.problem, trips.assumptions if trips else {})
        yield f"Each place's share of the shortest paths, added up over {scope}:"
        yield TablePreview(table)

    @cached_property
    def _rows(self) -> list[tuple[object, ...]]:
        """A row for each place, the busiest first: the cells that name it, and its total share.

        If 1 of a trip's 4 shortest paths crosses a place, the trip adds a quarter of its volume
        to that place. Trips with an error are left out.
        """
        if self.trips is None:
            totals = betweenness(self.problem)
        else:
            volumes = zip(self.trips.pairs(), self.trips.volumes(self.volume).tolist(), strict=True)
            totals = place_shares(
                self.problem, [(pair, amount) for pair, amount in volumes if pair]
            )
        by_place = {place: rounded(total) for place, total in totals.items()}
        busiest = sorted(by_place, key=lambda place: (-by_place[place], [*map(_sort_key, place)]))
        return [(*place, by_place[place]) for place in busiest]


def chokepoints(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = DEFAULT_WEIGHT,
    *,
    within: Cost | None = None,
    best: int | None = None,
    **options: Any,
) -> DataFrame:
    """Count the shortest paths that cross each place.

    Parameters
    ----------
    problem, start, goal, weight, **options
        As for `shortest_paths`.
    within, best : optional
        As for `near_paths`.

    Returns
    -------
    DataFrame
        A row for each place that some path crosses: its `state`, or a maze's `slice`, `row` and
        `column`; and `paths_through`, `share` and `on_every_path`.

    Examples
    --------
    >>> table = toolkit.chokepoints(nx.karate_club_graph(), 16, 29, weight=None)
    >>> table.loc[table["on_every_path"], "state"].tolist()
    [16, 0, 29]
    """
    loaded = problem_of(problem, Options.of(options, start, goal, weight))
    return ChokepointsReport.of(loaded, within, best).frame()


def pair_chokepoints(
    problem: object, pairs: object = None, *, volume: str | None = None, **options: Any
) -> DataFrame:
    """Add up each place's share of the shortest paths of many pairs.

    Parameters
    ----------
    problem, **options
        As for `shortest_paths`.
    pairs : optional
        As for `solve_pairs`. Without them, all pairs count, which gives the betweenness.
    volume : str, optional
        As for `traffic`. Each pair counts by its volume, if the table has one.

    Returns
    -------
    DataFrame
        Each place with its `share`, the busiest first. A pair's own ends are left out.

    Examples
    --------
    >>> toolkit.pair_chokepoints(nx.path_graph(3)).head(1)
       state  share
    0      1    1.0
    """
    report = PairChokepointsReport.of(problem, Options.of(options), pairs, volume)
    if report.trips:
        report.trips.require_known()
    return report.frame()


def _sort_key(cell: object) -> tuple[bool, float | str]:
    """Return a key by which cells of any types can be sorted: numbers first, and then as text."""
    return (False, cell) if isinstance(cell, int | float) else (True, str(cell))
