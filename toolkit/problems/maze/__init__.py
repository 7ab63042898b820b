"""Mazes and game levels: text in slices, TOML, editors' maps, pictures and benchmark formats."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from toolkit.files.source import Source
from toolkit.model import Cost, Problem
from toolkit.model.results import Result
from toolkit.problems.kinds import DOUBTFULLY, LOOSELY, Offer, is_adjacency_array
from toolkit.problems.maze.formats import drawn_walls, movingai, text
from toolkit.problems.maze.formats.any_maze import read_maze
from toolkit.problems.maze.formats.recognising import is_maze
from toolkit.problems.options import (
    Budget,
    DecimalMark,
    Goals,
    Legend,
    Option,
    Separator,
    SheetName,
    Start,
    reading,
)

TITLE = "Mazes and game levels"
ENDINGS = (".map", ".maze", ".scen", ".tmx", ".tmj")
OFFER = Offer("a maze", r"(?m)^[^a-z\n]{3,}$|(.)\1\1", " and the meaning of its marks in `legend=`")

NEEDS_ENDS = Option("False for a maze that is only asked about pairs.", hidden=True)
LAYERS = reading("The layers of a Tiled map that count: A,B.", "NAMES", implies_kind=True)
CELL_COSTS = reading("Each cell is the cost of entering it; 0 is a wall.", implies_kind=True)


def recognises(source: Source, options: dict[str, Any]) -> float:
    if not source.is_text:
        return source.is_picture
    if movingai.recognises(source) or drawn_walls.recognises(source):
        return True
    if text.may_be_from_tiled(source):
        from toolkit.problems.maze.formats import tiled

        if tiled.is_map(source):
            return True
        if tiled.is_csv(source, None):  # whose numbers could as well be the cars of a puzzle
            return True if options.keys() & {"legend", "start"} else DOUBTFULLY
    is_table = options.keys() & {"decimal", "separator", "sheet"}
    return LOOSELY if not is_table and is_maze(source, options) else False


def recognises_object(source: Any, options: dict[str, Any]) -> bool:
    return isinstance(source, list | tuple | np.ndarray) and not is_adjacency_array(source, options)


def files_named(source: Source) -> list[str]:
    """Return the tilesets, templates and project that a Tiled map keeps in files of their own."""
    if not (source.is_text and re.search(rb"tilewidth|\.t(sx|sj|x|j)\b|\.json\"", source.data)):
        return []
    from toolkit.problems.maze.formats.tiled.project import project_files

    names = re.findall(r'(?:source|template)"?\s*[=:]\s*"([^"]+\.(?:ts?[xj]|json))"', source.text)
    return [*{name.replace("\\/", "/") for name in names}, *project_files(source)]


def _solve_scenarios(source: Source, max_states: int) -> Sequence[Result]:
    from toolkit.problems.maze.formats.scenarios import solve_scenarios

    return solve_scenarios(source, max_states)


QUESTION_FILES = {".scen": _solve_scenarios}


def read(
    source: Any,
    *,
    budget: Budget = None,
    start: Start = None,
    goals: Goals = (),
    diagonal: Annotated[bool | None, Option("Give a flat maze 8-way moves.")] = None,
    turn_cost: Annotated[Cost | str | None, Option("The cost of a quarter turn.", "N")] = None,
    facing: Annotated[str | None, Option("Where the start faces: N, S, E or W.", "WAY")] = None,
    legend: Legend = None,
    layers: Annotated[Sequence[str], LAYERS] = (),
    cell_costs: Annotated[bool | None, CELL_COSTS] = None,
    cell_size: Annotated[int | None, reading("A picture's pixels to a cell.", "N")] = None,
    decimal: DecimalMark = None,
    separator: Separator = None,
    sheet: SheetName = None,
    needs_ends: Annotated[bool, NEEDS_ENDS] = True,
) -> Problem:
    rules = {"permeability": budget, "diagonal": diagonal, "turn_cost": turn_cost}
    ends = {"start": start, "goals": goals or None, "facing": facing}
    marks = {"legend": legend, "cell_costs": cell_costs, "cell_size": cell_size, "layers": layers}
    table = {"decimal": decimal, "separator": separator, "sheet": sheet}
    return read_maze(source, rules | ends | marks | table, bool(needs_ends))
