"""MovingAI scenarios: many questions of one map, each beside its published length."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING

from toolkit import progress
from toolkit.errors import InputError
from toolkit.files import FileName
from toolkit.model import MAX_STATES, Cost, Facts
from toolkit.problems.maze.rules import Maze
from toolkit.reading.loading import load
from toolkit.reading.maze.formats import movingai
from toolkit.reading.source import Source
from toolkit.results.batch_row import BatchRow
from toolkit.results.columns import LENGTH, Code
from toolkit.results.table import Table
from toolkit.search.costs import is_same_length

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Trip:
    """One line of a scenario file: its map and ends, the length found, and the published one."""

    problem: str
    line: int
    start: str | None = None
    goal: str | None = None
    length: Cost | None = None
    published: float | None = None

    def record(self) -> Facts:
        where = {"problem": self.problem, Code("line"): self.line}
        lengths = {LENGTH: self.length, "published": self.published}
        return where | {"from": self.start, "to": self.goal} | lengths


def solve_scenarios(source: Source, max_states: int = MAX_STATES) -> list[BatchRow]:
    """Return a result for each line. One that cannot be asked has an error of its own."""
    scenarios = movingai.read_scenarios(source)
    results: dict[int, BatchRow] = {}

    def failed(line: int, error: InputError) -> BatchRow:
        return BatchRow(source.name, Trip(source.name, line).record(), error=str(error))

    by_map: dict[str, dict[int, movingai.Scenario]] = {}
    for line, scenario in scenarios.items():
        if scenario is None:
            fault = f"this is not a scenario. Give {movingai.FIELDS}."
            results[line] = failed(line, source.error(fault, line))
        else:
            by_map.setdefault(scenario.map, {})[line] = scenario
    for name, questions in by_map.items():
        try:
            answers = _answers(source, _map(source, name, max_states), questions)
        except InputError as error:
            answers = iter([failed(line, error) for line in questions])
        for line, answer in zip(questions, answers, strict=True):
            results[line] = answer
            progress.report("Solving scenarios", len(results), len(scenarios))
    if all(result.error for result in results.values()):
        raise InputError(results[min(results)].error or "")
    return [results[line] for line in scenarios]


def _map(source: Source, name: str, max_states: int) -> Maze:
    maze = load(movingai.find_map(source, name), kind="maze", max_states=max_states)
    if not isinstance(maze, Maze) or maze.has_ends:
        raise source.error(f"{maze.name} is not a MovingAI map. Name one.")
    return maze


def _answers(
    source: Source, maze: Maze, questions: dict[int, movingai.Scenario]
) -> Iterator[BatchRow]:
    grid = maze.grid
    faults = {line: _fault(maze, each) for line, each in questions.items()}
    sound = (each for line, each in questions.items() if not faults[line])
    pairs = (grid.vertices([each.start, each.goal]).tolist() for each in sound)
    costs = maze.whole_graph().least_costs(pairs)
    for line, each in questions.items():
        ends = grid.cell_name(each.start), grid.cell_name(each.goal)
        trip = Trip(maze.name, line, *ends, published=float(each.published))
        if fault := faults[line]:
            yield BatchRow(source.name, trip.record(), error=str(source.error(fault, line)))
        elif (cost := next(costs)) is None:
            yield BatchRow(source.name, trip.record())
        else:
            length = grid.unit().length(cost)
            passed = _close(float(length), each.published)
            yield BatchRow(source.name, replace(trip, length=length).record(), passed)


def _fault(maze: Maze, scenario: movingai.Scenario) -> str | None:
    if scenario.size != maze.grid.terrain.shape[1:]:
        return f"{maze.name} has another size. Use the map meant."
    for cell in (scenario.start, scenario.goal):
        if not maze.grid.holds(cell) or not maze.grid.terrain[cell]:
            return f"x {cell[2]}, y {cell[1]} is not an open cell. Correct it."
    return None


def _close(length: float, published: Decimal) -> bool:
    """Return whether a length is the published one. Some files round to two decimals, or to six
    digits in all, which is coarser than the tolerance."""
    decimals = max(2, -int(published.as_tuple().exponent))
    roundings = Decimal(f"{length:.{decimals}f}"), Decimal(f"{length:.6g}")
    return is_same_length(length, published) or published in roundings


def scenarios(file: FileName) -> "pd.DataFrame":
    """Solve every row of a MovingAI scenario file, on a graph that is built once.

    Parameters
    ----------
    file : str or path
        A `.scen` file, with its map beside it.

    Returns
    -------
    DataFrame
        Each row's `length` beside the `published` one, and whether it `passed`.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("a.map").write_text("type octile\\nheight 1\\nwidth 3\\nmap\\n...\\n")
    >>> _ = Path("a.scen").write_text("version 1\\n0 a.map 3 1 0 0 2 0 2\\n")
    >>> toolkit.scenarios("a.scen")["passed"].tolist()
    [True]
    """
    return Table.of([each.record() for each in solve_scenarios(Source.read(file))]).frame()
