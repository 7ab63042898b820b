"""MovingAI scenarios: many questions of one map, each beside its published length."""

from itertools import groupby
from typing import TYPE_CHECKING

from toolkit import progress
from toolkit.analysis.census import least_costs
from toolkit.files.source import FileName, Source
from toolkit.model import MAX_STATES, Facts
from toolkit.problems import load
from toolkit.problems.maze import movingai
from toolkit.problems.maze.rules import Maze
from toolkit.reports.table import Table

if TYPE_CHECKING:
    import pandas as pd

TOLERANCE = 0.001


def solve_scenarios(source: Source, max_states: int = MAX_STATES) -> list[Facts]:
    scenarios = movingai.read_scenarios(source)
    rows: list[Facts] = []
    for name, run in groupby(scenarios, lambda scenario: scenario.map):
        maze = load(movingai.find_map(source, name), kind="maze", max_states=max_states)
        if not isinstance(maze, Maze) or maze.has_ends:
            raise source.error(f"{maze.name} is not a MovingAI map. Name one.")
        grid, questions = maze.grid, list(run)
        for each in questions:
            if each.size != grid.terrain.shape[1:]:
                raise source.error(f"{maze.name} has another size. Use the map meant.", each.line)
            for cell in (each.start, each.goal):
                if not grid.holds(cell) or not grid.terrain[cell]:
                    place = f"x {cell[2]}, y {cell[1]}"
                    raise source.error(f"{place} is not an open cell. Correct it.", each.line)
        pairs = (grid.vertices([each.start, each.goal]).tolist() for each in questions)
        for each, cost in zip(questions, least_costs(maze.whole_graph(), pairs), strict=True):
            progress.report("Solving scenarios", len(rows), len(scenarios))
            length = None if cost is None else maze.length(cost)
            rows.append(
                {"problem": maze.name, "line": each.line}
                | {"from": grid.cell_name(each.start), "to": grid.cell_name(each.goal)}
                | {"length": length, "published": each.published}
                | {"passed": length is not None and _close(float(length), each.published)}
            )
    return rows


def _close(length: float, published: float) -> bool:
    """Some files round to six digits in all, which is coarser than the tolerance."""
    return abs(length - published) <= TOLERANCE or float(f"{length:.6g}") == published


def scenarios(file: FileName) -> "pd.DataFrame":
    """Solve every row of a MovingAI `.scen` file, on a graph that is built once."""
    return Table.of(solve_scenarios(Source.read(file))).frame()
