"""The reader of mazes and game levels: text in slices, TOML, editors' maps, pictures and benchmark
formats.

This file declares the kind and its options, and `reader.py` is the way in. A module of `formats/`
parses the input into a `MarkedGrid`, whose marks get their meanings from `legend.py` or
`inferred_legend.py`.
"""

import re
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from toolkit.model import Cost, Problem
from toolkit.reading.kind import Confidence, Kind, Suggestion
from toolkit.reading.option_types import (
    BudgetOption,
    DecimalOption,
    GoalsOption,
    LegendOption,
    Option,
    OptionValues,
    SeparatorOption,
    SheetOption,
    StartOption,
    reading_option,
)
from toolkit.reading.source import Source
from toolkit.reading.square_arrays import is_adjacency_array

NEEDS_ENDS = Option("False for a maze that is only asked about pairs.", hidden=True)
LAYERS = reading_option("The layers of a Tiled map that count: A,B.", "NAMES", implies_kind=True)
CELL_COSTS = reading_option("Each cell is the cost of entering it; 0 is a wall.", implies_kind=True)


def recognise_file(source: Source, options: OptionValues) -> Confidence:
    from toolkit.reading.maze.recognising import confidence_in

    return confidence_in(source, options)


def recognise_object(source: object, options: OptionValues) -> Confidence:
    return Confidence.certain_if(
        isinstance(source, list | tuple | np.ndarray) and not is_adjacency_array(source, options)
    )


def files_named(source: Source) -> list[str]:
    """Return the tilesets, templates and project that a Tiled map keeps in files of their own."""
    if not (source.is_text and re.search(rb"tilewidth|\.t(sx|sj|x|j)\b|\.json\"", source.data)):
        return []
    from toolkit.reading.maze.formats.tiled.project import project_files

    names = re.findall(r'(?:source|template)"?\s*[=:]\s*"([^"]+\.(?:ts?[xj]|json))"', source.text)
    return [*{name.replace("\\/", "/") for name in names}, *project_files(source)]


def read(
    source: object,
    *,
    budget: BudgetOption = None,
    start: StartOption = None,
    goals: GoalsOption = (),
    diagonal: Annotated[bool | None, Option("Give a flat maze 8-way moves.")] = None,
    turn_cost: Annotated[Cost | str | None, Option("The cost of a quarter turn.", "N")] = None,
    facing: Annotated[str | None, Option("Where the start faces: N, S, E or W.", "WAY")] = None,
    legend: LegendOption = None,
    layers: Annotated[Sequence[str], LAYERS] = (),
    cell_costs: Annotated[bool | None, CELL_COSTS] = None,
    cell_size: Annotated[int | None, reading_option("A picture's pixels to a cell.", "N")] = None,
    decimal: DecimalOption = None,
    separator: SeparatorOption = None,
    sheet: SheetOption = None,
    needs_ends: Annotated[bool, NEEDS_ENDS] = True,
) -> Problem:
    from toolkit.reading.maze.reader import read_maze

    options = {
        "permeability": budget,
        "diagonal": diagonal,
        "turn_cost": turn_cost,
        "start": start,
        "goals": goals or None,
        "facing": facing,
        "legend": legend,
        "cell_costs": cell_costs,
        "cell_size": cell_size,
        "layers": layers,
        "decimal": decimal,
        "separator": separator,
        "sheet": sheet,
    }
    return read_maze(source, options, bool(needs_ends))


KIND = Kind(
    "maze",
    "Mazes and game levels",
    read,
    endings=(".map", ".maze", ".scen", ".tmx", ".tmj"),
    recognise_file=recognise_file,
    recognise_object=recognise_object,
    suggestion=Suggestion(
        "a maze", r"(?m)^[^a-z\n]{3,}$|(.)\1\1", " and the meaning of its marks in `legend=`"
    ),
    files_named=files_named,
)
