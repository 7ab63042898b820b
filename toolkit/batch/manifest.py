"""A table of levels, with each one's options and what to expect of it."""

from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from toolkit.batch.jobs import Job
from toolkit.errors import suggest
from toolkit.files.headers import keys_of
from toolkit.files.numbers import read_numbers
from toolkit.files.sheet import Sheet
from toolkit.files.sheets import read_sheet
from toolkit.files.source import Source
from toolkit.problems import BUILT_IN

COLUMNS = {
    "problem": ("problem", "level", "file"),
    "permeability": ("permeability", "k", "budget"),
    "length": ("length", "expectedlength", "shortestlength", "optimallength"),
    "count": ("pathcount", "expectedpathcount", "count", "paths", "expectedcount", "solutions"),
    "start": ("from",),
    "goal": ("to",),
}


def _is_header(names: list[str]) -> bool:
    """`level` and `file` also mean other things, so they count only as the first column."""
    keys = keys_of(names)
    expects = set(keys) & {*COLUMNS["permeability"], *COLUMNS["length"], *COLUMNS["count"]}
    return "problem" in keys or bool(expects and keys[0] in COLUMNS["problem"])


def header_of(source: Source) -> list[str]:
    """The columns of a table that lists levels; of any other, none."""
    keys = read_sheet(source, _is_header, rows=50).keys
    return keys if _is_header(keys) else []


def read_manifest(file: str, encoding: str | None = None) -> list[Job]:
    """A job for each row. Paths are relative to the manifest, and a blank cell expects nothing."""
    sheet = read_sheet(Source.read(file, encoding), _is_header)
    found = _columns(sheet)
    blank = [""] * len(sheet.cells)
    texts = {
        name: sheet.needed(found[name]).tolist() if name in found else blank for name in COLUMNS
    }
    budgets, lengths, counts = (
        _numbers(sheet, found[name], whole=name != "length") if name in found else {}
        for name in ("permeability", "length", "count")
    )
    jobs = []
    for row, name in enumerate(texts["problem"]):
        if not name:
            raise sheet.error(row, "this row names no problem. Give its file.")
        options: dict[str, Any] = {end: texts[end][row] or None for end in ("start", "goal")}
        options["permeability"] = int(budgets.get(row, 0)) or None  # 0 is the default, for any kind
        count = counts.get(row, 0 if texts["length"][row].lower() == "none" else None)
        path = name if name in BUILT_IN else str(Path(file).parent / name.replace("\\", "/"))
        jobs.append(Job(path, options, lengths.get(row), None if count is None else int(count)))
    return jobs


def _columns(sheet: Sheet) -> dict[str, int]:
    """A misspelt column would let every level pass unchecked, so it is an error."""
    expected = "the columns problem, permeability, length and path_count"
    if not _is_header(sheet.keys) or sheet.cells.empty:
        raise sheet.source.error(f"expected {expected}, and a row for each level.")
    roles = {spelling: name for name, spellings in COLUMNS.items() for spelling in spellings}
    if twice := [key for key in sheet.keys if key in roles and sheet.keys.count(key) > 1]:
        raise sheet.source.error(f"two columns are called {twice[0]}. Keep one.")
    found = {
        name: sheet.keys.index(spelling)
        for name, spellings in COLUMNS.items()
        for spelling in reversed(spellings)  # so that the first spelling wins
        if spelling in sheet.keys
    }
    missing = [
        name
        for name in ("permeability", "length", "path_count")
        if roles[name.replace("_", "")] not in found
    ]
    for at, key in enumerate(sheet.keys):
        unchecked = (
            not found.keys() & {"length", "count"}
            and sheet.cells[at].str.fullmatch("[0-9.,]*").all()
        )
        if key and key not in roles and ((hint := suggest(key, missing)) or unchecked):
            raise sheet.source.error(
                f"the column {sheet.title(at)} is not understood.{hint or f' Use {expected}.'}"
            )
    return found


def _numbers(sheet: Sheet, column: int, whole: bool) -> dict[int, Decimal]:
    """By row. Plain digits may be any number of them, as a path count's are."""
    cells, title = sheet.cells[column], sheet.title(column)
    spelled = ~cells.str.fullmatch("(?i)[0-9]*|none").to_numpy()
    numbers = {
        row: Decimal(cell) for row, cell in enumerate(cells) if cell.isdigit() and not spelled[row]
    }
    numbers.update(
        zip(
            np.flatnonzero(spelled).tolist(),
            read_numbers(sheet.only(spelled), column, title),
            strict=True,
        )
    )
    for row, number in numbers.items():
        if number < 0 or (whole and number != int(number)):
            raise sheet.error(
                row, f"{title} is {number}. Give a {'whole ' * whole}number, 0 or more."
            )
    return numbers
