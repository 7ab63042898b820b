"""A table that says where a network's nodes lie."""

import re
from collections.abc import Mapping
from contextlib import suppress

import pandas as pd

from toolkit.errors import InputError
from toolkit.model.capabilities import MapProblem
from toolkit.model.positions import Positions
from toolkit.reading.source import Source
from toolkit.reading.tables.coordinates import AXES, LONGITUDE, read_coordinates
from toolkit.reading.tables.schema import read_table
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.side_tables import side_table
from toolkit.reading.tables.values.names import without_float_ending
from toolkit.wording import listed


def read_positions(problem: MapProblem, table: object) -> Positions:
    """Read a file, a DataFrame, or a dict of (x, y) by node. Every node must have its position."""
    if isinstance(table, Mapping):
        table = pd.DataFrame(
            [(node, *point[:2]) for node, point in table.items()], columns=["n", "x", "y"]
        )
    with side_table(table, problem.origin.given.get("encoding")) as (source, sheet_name):
        if isinstance(source, Source) and source.suffix == ".tntp":  # whose rows end in semicolons
            source = Source.of(source.name, re.sub(r"[ \t;]+", " ", source.text))
        sheet, axes = read_table(
            source,
            *AXES,
            bare=("node", "x", "y"),
            sheet=sheet_name,
            decimal=problem.origin.given.get("decimal"),
        )
    x, y = read_coordinates(sheet, axes)
    # The column of names is the one that matches the most nodes.
    candidates = [
        _rows_by_place(problem, sheet, column)
        for column in range(sheet.width)
        if column not in axes.values()
    ]
    rows = max(candidates, key=len, default={})
    places = problem.end_places()
    if missing := [str(problem.place_row(place)[0]) for place in places if place not in rows]:
        raise sheet.source.error(
            f"there is no position for {listed(missing)}. Give each node a row."
        )
    for first, *others in rows.values():
        for row in others:
            if (x[row], y[row]) != (x[first], y[first]):
                raise sheet.error(row, "this node has another position above. Give it one row.")
    order = [rows[place][0] for place in places]
    return Positions.of(x[order], y[order], LONGITUDE in axes)


def _rows_by_place(problem: MapProblem, sheet: Sheet, column: int) -> dict[int, list[int]]:
    """Read one column as names of nodes. Return the indexes of the rows that name each node, by
    the node's number. A name that the problem lacks is skipped."""
    rows: dict[int, list[int]] = {}
    names = (
        without_float_ending(sheet.cells[column]) if sheet.values is None else sheet.values[column]
    )
    for row, name in enumerate(names.tolist()):
        with suppress(InputError):  # the table may have more nodes than the network
            rows.setdefault(problem.find_place(name, hint=False), []).append(row)
    return rows
