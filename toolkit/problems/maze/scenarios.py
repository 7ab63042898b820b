"""MovingAI scenarios: many questions of one map, each beside its published length."""

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from toolkit import progress
from toolkit.errors import InputError
from toolkit.files.columns import Code
from toolkit.files.source import FileName, Source
from toolkit.files.table import Table
from toolkit.model import MAX_STATES, Facts
from toolkit.model.costs import is_same_length
from toolkit.problems.loading import load
from toolkit.problems.maze import movingai
from toolkit.problems.maze.rules import Maze

if TYPE_CHECKING:
    import pandas as pd


def solve_scenarios(source: Source, max_states: int = MAX_STATES) -> list[Facts]:
    """A row for each line. One that cannot be asked has an `error`, and costs only its own row."""
    scenarios = movingai.read_scenarios(source)
    blank = dict.fromkeys(("from", "to", "length", "published")) | {"passed": False, "error": None}
    rows: dict[int, Facts] = {
        n: {"problem": source.name, Code("line"): n, **blank} for n in scenarios
    }
    by_map: dict[str, dict[int, movingai.Scenario]] = {}
    for line, scenario in scenarios.items():
        if scenario is None:
            fault = f"this is not a scenario. Give {movingai.FIELDS}."
            rows[line]["error"] = str(source.error(fault, line))
        else:
            by_map.setdefault(scenario.map, {})[line] = scenario
    done = 0
    for name, questions in by_map.items():
        try:
            answers = _answers(source, _map(source, name, max_states), questions)
        except InputError as error:
            answers = iter([(line, {"error": str(error)}) for line in questions])
        for line, answer in answers:
            progress.report("Solving scenarios", done := done + 1, len(rows))
            rows[line] |= answer
    if all(row["error"] for row in rows.values()):
        raise InputError(rows[min(rows)]["error"])
    return list(rows.values())


def _map(source: Source, name: str, max_states: int) -> Maze:
    maze = load(movingai.find_map(source, name), kind="maze", max_states=max_states)
    if not isinstance(maze, Maze) or maze.has_ends:
        raise source.error(f"{maze.name} is not a MovingAI map. Name one.")
    return maze


def _answers(
    source: Source, maze: Maze, questions: dict[int, movingai.Scenario]
) -> Iterator[tuple[int, Facts]]:
    grid = maze.grid
    faults = {line: _fault(maze, each) for line, each in questions.items()}
    sound = (each for line, each in questions.items() if not faults[line])
    pairs = (grid.vertices([each.start, each.goal]).tolist() for each in sound)
    costs = maze.whole_graph().least_costs(pairs)
    for line, each in questions.items():
        row: Facts = {"problem": maze.name, "published": float(each.published)}
        row |= {"from": grid.cell_name(each.start), "to": grid.cell_name(each.goal)}
        if fault := faults[line]:
            row["error"] = str(source.error(fault, line))
        elif (cost := next(costs)) is not None:
            length = grid.unit().length(cost)
            row |= {"length": length, "passed": _close(float(length), each.published)}
        yield line, row


def _fault(maze: Maze, scenario: movingai.Scenario) -> str | None:
    if scenario.size != maze.grid.terrain.shape[1:]:
        return f"{maze.name} has another size. Use the map meant."
    for cell in (scenario.start, scenario.goal):
        if not maze.grid.holds(cell) or not maze.grid.terrain[cell]:
            return f"x {cell[2]}, y {cell[1]} is not an open cell. Correct it."
    return None


def _close(length: float, published: Decimal) -> bool:
    """Some files round to two decimals, or to six digits in all: coarser than the tolerance."""
    decimals = max(2, -int(published.as_tuple().exponent))
    roundings = Decimal(f"{length:.{decimals}f}"), Decimal(f"{length:.6g}")
    return is_same_length(length, published) or published in roundings


def scenarios(file: FileName) -> "pd.DataFrame":
    """Solve every row of a MovingAI `.scen` file, on a graph that is built once."""
    return Table.of(solve_scenarios(Source.read(file))).frame()
