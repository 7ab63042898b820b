"""Which links a *mode* of traffic, such as car or walk, may use, where a column says so.

The GMNS format calls a mode a *use*. A *group* is a name that stands for several modes.
"""

import re

import numpy as np

from toolkit.errors import AmbiguousInputError, InputError
from toolkit.model import Array
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.source import Source
from toolkit.reading.tables.schema import Column, read_table
from toolkit.reading.tables.sheet import NO_VALUE
from toolkit.reading.tables.side_tables import file_beside
from toolkit.wording import listed

ANY, ALL = "any", "all"  # the user's word for every link, and GMNS's for every mode
GROUP, USES = Column("use_group", "usegroup"), Column("uses", "uses")
USE, LETTER = Column("use", "use"), Column("mode_id", "modeid")


def rows_for_mode(edges: EdgeTable, mode: str | None) -> Array:
    """Return a mask of the rows that allow a mode. A row that names none allows all."""
    sheet, dialect = edges.sheet, edges.dialect
    every_row = np.ones(len(sheet.cells), bool)
    if mode is not None and str(mode).lower() == ANY:
        return every_row
    if dialect.modes not in sheet.keys:
        if mode is not None:
            raise sheet.source.error("no column says which traffic a link allows. Drop `mode=`.")
        return every_row
    column = sheet.keys.index(dialect.modes)
    # Row i allows the set of modes `allowed[codes[i]]`.
    codes, distinct = sheet.checked_cells(column).factorize()
    letters = _uses_by_letter(sheet.source)
    groups = _groups_of_uses(edges) | letters
    cells = [_with_letters_apart(cell, groups) if letters else cell for cell in distinct]
    allowed = [_modes_in(edges, cell, groups) for cell in cells]
    known = sorted(set().union(*allowed) - {ALL})
    remedy = f"Give `mode=` one of {listed(known, 20)}; or `mode='any'` for all the links."
    # With no `mode=`, all the links must be for the same traffic.
    if mode is None:
        if any(modes != allowed[0] for modes in allowed):
            cause = f"by {sheet.title(column)}, the links are not all for the same traffic."
            raise AmbiguousInputError(
                sheet.source.error(f"{cause} {remedy}"), {"mode": ANY}, is_likeliest=False
            )
        return every_row
    mode_key = str(mode) if len(str(mode)) == 1 else str(mode).lower()
    # With nothing to explain the letters, `mode='c'` may or may not be meant by a cell `cw`.
    is_letter = len(mode_key) == 1 and mode_key.isalpha()
    if (
        is_letter
        and not letters
        and any(mode_key.lower() in name for name in known if len(name) > 1)
    ):
        raise sheet.source.error(
            f"a word in {sheet.title(column)} could be one mode, or a letter for each. Put commas "
            "between the letters, or the use_definition.csv that explains them beside the links."
        )
    is_allowed = np.array([mode_key in modes or ALL in modes for modes in allowed], bool)
    # A mode that no row names is most likely misspelt, unless some row says that it takes all.
    if mode_key not in known and ALL not in map(str.lower, cells) and known:
        raise InputError(f"{sheet.source.name}: `mode={mode!r}`: no link names that. {remedy}")
    return is_allowed.take(codes)


def _with_letters_apart(cell: str, groups: dict[str, set[str]]) -> str:
    """Turn `cw` into `c,w`, since AequilibraE exports car and walk so. A known word stays whole."""
    words = {ALL, *groups}.union(*groups.values())
    is_word = cell.lower() in words or cell in NO_VALUE
    return ",".join(cell) if cell.isalpha() and not is_word else cell


def _modes_in(edges: EdgeTable, cell: str, groups: dict[str, set[str]]) -> set[str]:
    """Return the modes that a cell allows, with those of any group among them. A mode that is one
    letter keeps its case."""
    if cell in NO_VALUE:
        return {ALL}
    names = re.findall(edges.dialect.mode_pattern, cell)
    modes = {name if len(name) == 1 else name.lower() for name in names}
    queue = list(modes)
    for name in queue:  # groups may hold groups
        queue += groups.get(name, set()) - modes
        modes |= groups.get(name, set())
    return modes


def _groups_of_uses(edges: EdgeTable) -> dict[str, set[str]]:
    """Return the modes in each group, from a `use_group.csv` beside the links, if there is one."""
    if (source := file_beside(edges.sheet.source, "use_group.csv")) is None:
        return {}
    sheet, columns = read_table(source, [GROUP, USES])
    groups, uses = (sheet.checked_cells(column).str.lower() for column in columns.values())
    return {group: _modes_in(edges, cell, {}) for group, cell in zip(groups, uses, strict=True)}


def _uses_by_letter(links: Source) -> dict[str, set[str]]:
    """Return the mode that each letter stands for, as in `{"c": {"car"}}`, from a
    `use_definition.csv` beside the links. A mode with no letter is its own key."""
    source = file_beside(links, "use_definition.csv")
    if source is None or "mode_id" not in source.as_written.lower():
        return {}
    sheet, columns = read_table(source, [LETTER, USE])
    letters, uses = (sheet.checked_cells(column) for column in columns.values())
    return {letter or use: {use} for letter, use in zip(letters, uses.str.lower(), strict=True)}
