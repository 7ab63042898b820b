"""A table of levels, with each one's options and what to expect of it."""

from decimal import Decimal
from fractions import Fraction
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
from toolkit.model.costs import as_length
from toolkit.problems.kinds import all_options
from toolkit.problems.loading import BUILT_IN
from toolkit.problems.options import Declared, IfItApplies

EXPECTED = {
    "length": ("length", "expectedlength", "shortestlength", "optimallength"),
    "path_count": (
        "pathcount",
        "expectedpathcount",
        "count",
        "paths",
        "expectedcount",
        "solutions",
    ),
}
ENDS = {"start": "from", "goals": "to"}
PROBLEM = ("problem", "level", "file")


def _options() -> dict[str, Declared]:
    return {name: each for name, each in all_options().items() if each.option.manifest}


def _spellings() -> dict[str, tuple[str, ...]]:
    """What each column may be called."""
    options = {name: each.option.manifest for name, each in _options().items()}
    return {"problem": PROBLEM, **options, **EXPECTED}


def _figures() -> list[str]:
    """The columns that hold numbers."""
    return [*(name for name, each in _options().items() if each.is_number), *EXPECTED]


def _usual_name(column: str) -> str:
    return column if column in EXPECTED else _spellings()[column][0]


def _is_header(names: list[str]) -> bool:
    """`level` and `file` also mean other things, so they count only as the first column."""
    keys = keys_of(names)
    figures = {key for name in _figures() for key in _spellings()[name]}
    return "problem" in keys or bool(figures & {*keys[1:]} and keys[0] in PROBLEM)


def header_of(source: Source) -> list[str]:
    """The columns of a table that lists levels; of any other, none."""
    keys = read_sheet(source, _is_header, rows=50).keys
    return keys if _is_header(keys) else []


def read_manifest(file: str, encoding: str | None = None) -> list[Job]:
    """A job for each row. Paths are relative to the manifest, and a blank cell expects nothing."""
    sheet = read_sheet(Source.read(file, encoding), _is_header)
    found, declared = _columns(sheet), _options()
    texts = {name: sheet.needed(at).tolist() for name, at in found.items()}
    numbers = {
        name: _numbers(
            sheet,
            found[name],
            whole=name == "path_count" or (name in declared and declared[name].type is int),
        )
        if name in found
        else {}
        for name in _figures()
    }
    jobs = []
    for row, name in enumerate(texts["problem"]):
        if not name:
            raise sheet.error(row, "this row names no problem. Give its file.")
        options: dict[str, Any] = {}
        for option in declared.keys() & found:
            if row in numbers.get(option, ()):
                options[option] = as_length(Fraction(numbers[option][row])) or IfItApplies(0)
            elif (text := texts[option][row]) and option not in numbers:
                options[option] = [text] if declared[option].type is list else text
        has_none = "length" in texts and texts["length"][row].lower() == "none"
        count = numbers["path_count"].get(row, 0 if has_none else None)
        path = name if name in BUILT_IN else str(Path(file).parent / name.replace("\\", "/"))
        length = numbers["length"].get(row)
        ends = {key: texts[at][row] or None for at, key in ENDS.items() if at in texts}
        jobs.append(Job(path, options, length, None if count is None else int(count), pick=ends))
    return jobs


def _columns(sheet: Sheet) -> dict[str, int]:
    """A misspelt column would let every level pass unchecked, so it is an error."""
    expected = f"the columns problem, {', '.join(_usual_name(name) for name in _figures())}"
    if not _is_header(sheet.keys) or sheet.cells.empty:
        raise sheet.source.error(f"expected {expected}, and a row for each level.")
    known = {key for spellings in _spellings().values() for key in spellings}
    if twice := [key for key in sheet.keys if key in known and sheet.keys.count(key) > 1]:
        raise sheet.source.error(f"two columns are called {twice[0]}. Keep one.")
    found = {
        name: sheet.keys.index(key)
        for name, spellings in _spellings().items()
        for key in reversed(spellings)  # so that the first spelling wins
        if key in sheet.keys
    }
    missing = [_usual_name(name) for name in _figures() if name not in found]
    for at, key in enumerate(sheet.keys):
        unchecked = not found.keys() & EXPECTED and sheet.cells[at].str.fullmatch("[0-9.,]*").all()
        if key and key not in known and ((hint := suggest(key, missing)) or unchecked):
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
