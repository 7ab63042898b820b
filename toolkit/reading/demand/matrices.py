"""Origin-destination pairs as a matrix: a square table, or TNTP's file of trips."""

import re
from array import array
from functools import partial
from math import isclose

import numpy as np

from toolkit.reading.demand.table import IsKnown, PairTable, fixed_volumes
from toolkit.reading.source import Source
from toolkit.reading.tables.layout.squares import is_transposed
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.totals import TOTAL
from toolkit.reading.tables.values.numbers import is_number, read_floats, with_decimal_mark
from toolkit.wording import readable

TNTP_TRIPS = re.compile(r"(?im)^\s*(<TOTAL OD FLOW>|origin\s+[0-9]+\s*$)")
TNTP_PAIR = re.compile(r"([0-9]+)\s*:\s*([0-9]+\.?[0-9]*(?:[eE][-+]?[0-9]+)?)\s*(?:;|$)")
TOTAL_TOLERANCE = 0.001


def is_matrix_header(names: list[str], is_known: IsKnown) -> bool:
    """Return whether a header is a corner cell followed mostly by known nodes."""
    column_names = [name for name in names[1:] if not TOTAL.fullmatch(name)]
    is_corner = len(column_names) > 1 and not is_number(names[0]) and not is_known(names[0])
    return is_corner and 2 * sum(map(is_known, column_names)) > len(column_names)


def pairs_of_matrix(sheet: Sheet, is_known: IsKnown) -> PairTable:
    """Read a matrix of volumes. Origins are down the side, and destinations along the top. An empty
    cell or a 0 is no pair."""
    names = (*sheet.cells[0], *(sheet.header or ()))
    totals = {name for name in names if TOTAL.fullmatch(name) and not is_known(name)}
    sheet = sheet.only(~sheet.cells[0].isin(totals).to_numpy())
    sheet.require_full_rows()
    columns = [column for column in range(1, sheet.width) if sheet.title(column) not in totals]
    sheet = with_decimal_mark(sheet, columns)
    volumes = np.zeros((len(sheet.cells), len(columns)))
    for number, column in enumerate(columns):
        what = f"the volume in the column {sheet.title(column)!r}"
        volumes[:, number] = read_floats(sheet, column, what, blank=0)
    cell_rows, cell_columns = np.nonzero(volumes)
    amounts, lines = volumes[cell_rows, cell_columns], sheet.cells.index
    # Pair i is the i-th cell that is not 0. Its ends are indexes into the list of names below,
    # which has the rows' names and then the columns'.
    ends = cell_rows, cell_columns + len(lines)
    return PairTable(
        [*sheet.checked_cells(0), *map(sheet.title, columns)],
        *(ends[::-1] if is_transposed(sheet) else ends),
        where=lambda row: f"{sheet.source.name}, {sheet.unit} {lines[cell_rows[row]]}",
        read_volumes=partial(fixed_volumes, amounts),
        read_other_columns=lambda: {"volume": amounts.tolist()},
    )


def pairs_of_tntp(source: Source) -> PairTable:
    """Read lines such as `2 : 100.0; 3 : 50.0;`, each under a line `Origin 1`."""
    origin = None
    names: dict[str, int] = {}  # the index of each name, in order of appearance
    rows = array("d")  # four numbers for each pair: origin, destination, volume and line
    for line, text in enumerate(source.text.split("\n"), 1):
        text = text.partition("~")[0].strip()
        if match := re.fullmatch(r"(?i)origin\s+([0-9]+)", text):
            origin = names.setdefault(match[1], len(names))
        elif text and not text.startswith("<"):
            if origin is None or TNTP_PAIR.sub("", text).strip():
                raise source.error("expected `Origin 1`, or trips such as `2 : 100.0;`.", line)
            for name, volume in TNTP_PAIR.findall(text):
                if float(volume):
                    rows.extend((origin, names.setdefault(name, len(names)), float(volume), line))
    origins, destinations, volumes, lines = np.reshape(rows, (-1, 4)).T
    stated = re.search(r"(?i)<TOTAL OD FLOW>\s*([0-9]+\.?[0-9]*(e\+?[0-9]+)?)", source.text)
    if stated and not isclose(float(stated[1]), volumes.sum(), rel_tol=TOTAL_TOLERANCE, abs_tol=1):
        raise source.error(
            f"the file promises a total of {stated[1]}, and its trips add up to "
            f"{readable(float(volumes.sum()))}. Get the whole file, or correct that line."
        )
    return PairTable(
        [*names],
        origins.astype(int),
        destinations.astype(int),
        where=lambda row: f"{source.name}, line {int(lines[row])}",
        read_volumes=partial(fixed_volumes, volumes),
        read_other_columns=lambda: {"volume": volumes.tolist()},
    )
