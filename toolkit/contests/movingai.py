"""MovingAI scenarios: many start and goal pairs on one map, each with a published length."""

from collections.abc import Iterator
from decimal import Decimal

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
from toolkit.results.table import DataFrame, Table
from toolkit.search.costs import is_same_length


def _record(
    problem: str,
    line: int,
    ends: tuple[str | None, str | None] = (None, None),
    length: Cost | None = None,
    published: float | None = None,
) -> Facts:
    """Return the result columns for one line of a scenario file."""
    return {
        "problem": problem,
        Code("line"): line,
        "from": ends[0],
        "to": ends[1],
        LENGTH: length,
        "published": published,
    }


def solve_scenarios(source: Source, max_states: int = MAX_STATES) -> list[BatchRow]:
    """Return a result for each line. An invalid line gets an error in its own row."""
    scenarios = movingai.read_scenarios(source)
    results: dict[int, BatchRow] = {}

    def error_row(line: int, error: InputError) -> BatchRow:
        return BatchRow(source.name, _record(source.name, line), error=str(error))

    by_map: dict[str, dict[int, movingai.Scenario]] = {}
    for line, scenario in scenarios.items():
        if scenario is None:
            message = f"this is not a scenario. Give {movingai.FIELDS}."
            results[line] = error_row(line, source.error(message, line))
        else:
            by_map.setdefault(scenario.map, {})[line] = scenario
    for name, map_scenarios in by_map.items():
        try:
            answers = _solve_on_map(source, _load_map(source, name, max_states), map_scenarios)
        except InputError as error:
            answers = iter([error_row(line, error) for line in map_scenarios])
        for line, answer in zip(map_scenarios, answers, strict=True):
            results[line] = answer
            progress.report("Solving scenarios", len(results), len(scenarios))
    if all(result.error for result in results.values()):
        raise InputError(results[min(results)].error or "")
    return [results[line] for line in scenarios]


def _load_map(source: Source, name: str, max_states: int) -> Maze:
    maze = load(movingai.find_map(source, name), kind="maze", max_states=max_states)
    if not isinstance(maze, Maze) or maze.has_ends:
        raise source.error(f"{maze.name} is not a MovingAI map. Name one.")
    return maze


def _solve_on_map(
    source: Source, maze: Maze, by_line: dict[int, movingai.Scenario]
) -> Iterator[BatchRow]:
    """Yield a row for each scenario of one map, in order: its error, or no length if there is no
    path, or else its length and whether that is the published one."""
    grid = maze.grid
    errors = {line: _scenario_error(maze, scenario) for line, scenario in by_line.items()}
    valid = (scenario for line, scenario in by_line.items() if not errors[line])
    pairs = (grid.vertices([scenario.start, scenario.goal]).tolist() for scenario in valid)
    costs = maze.whole_graph().least_costs(pairs)
    for line, scenario in by_line.items():
        ends = grid.cell_name(scenario.start), grid.cell_name(scenario.goal)
        record = _record(maze.name, line, ends, published=float(scenario.published))
        if message := errors[line]:
            yield BatchRow(source.name, record, error=str(source.error(message, line)))
        elif (cost := next(costs)) is None:
            yield BatchRow(source.name, record)
        else:
            length = grid.unit().length(cost)
            passed = _matches_published(float(length), scenario.published)
            yield BatchRow(source.name, record | {LENGTH: length}, passed)


def _scenario_error(maze: Maze, scenario: movingai.Scenario) -> str | None:
    """Return why a scenario does not fit the map, or None if it does. A cell is (slice, y, x)."""
    if scenario.size != maze.grid.terrain.shape[1:]:
        return f"{maze.name} has another size. Use the map meant."
    for cell in (scenario.start, scenario.goal):
        if not maze.grid.holds(cell) or not maze.grid.terrain[cell]:
            return f"x {cell[2]}, y {cell[1]} is not an open cell. Correct it."
    return None


def _matches_published(length: float, published: Decimal) -> bool:
    """Return whether a length is the published one. Some files round to two decimals, or to six
    digits in all, which is coarser than the tolerance."""
    decimals = max(2, -int(published.as_tuple().exponent))
    roundings = Decimal(f"{length:.{decimals}f}"), Decimal(f"{length:.6g}")
    return is_same_length(length, published) or published in roundings


def scenarios(file: FileName) -> DataFrame:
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
    return Table.of([row.record() for row in solve_scenarios(Source.read(file))]).frame()
