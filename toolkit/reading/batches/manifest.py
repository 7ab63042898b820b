"""A table of levels, with each one's options and what to expect of it."""

import re
from dataclasses import replace
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from pathlib import Path

import numpy as np

from toolkit.notes import note
from toolkit.reading.batches.jobs import Expected, Job
from toolkit.reading.loading import BUILT_IN, load_options
from toolkit.reading.option_types import IfApplicable, OptionSpec
from toolkit.reading.options import VIA_AND_AVOID, Options
from toolkit.reading.source import Source
from toolkit.reading.tables.keys import keys_of, name_key
from toolkit.reading.tables.layout.first_row import TableForm
from toolkit.reading.tables.reader import read_sheet
from toolkit.reading.tables.schema import Column
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.numbers import read_numbers, with_decimal_mark
from toolkit.reading.tables.values.truths import read_booleans
from toolkit.search.costs import as_length
from toolkit.type_names import CellValue
from toolkit.wording import listed

PROBLEM = ("problem", "file", "level")
# Each expectation's column, by the names that it may have.
EXPECTED = {
    "length": ("length", "expectedlength", "shortestlength", "optimallength"),
    "path_count": (
        "pathcount",
        "expectedpathcount",
        "count",
        "paths",
        "shortestpaths",
        "expectedcount",
        "solutions",
    ),
    "distinct_count": ("distinctcount", "distinctsolutions", "expecteddistinctcount"),
    "solvable": ("solvable", "issolvable"),
    "unique": ("unique", "isunique"),
    "can_get_stuck": ("cangetstuck", "stuck"),
    "needs": ("needs", "needed", "requires"),
}
RANGE = r"([0-9]+(?:[.,][0-9]+)?) *(?:\.\.|[-–:]) *([0-9]+(?:[.,][0-9]+)?)"
ENDS = {"start": "from", "goals": "to"}


def _column_titles() -> dict[str, tuple[str, ...]]:
    """Return what each column may be called, the surest name first."""
    options = {
        name: (*spec.option.spellings, name_key(name))
        for name, spec in load_options().items()
        if not (spec.option.is_code or spec.option.is_common_word)
    }
    return {"problem": PROBLEM, **EXPECTED, **options}


def _is_header(names: list[str]) -> bool:
    """Return whether a row is a manifest's header. It is if it has a column `problem`. `level`
    and `file` also mean other things, so they count only as the first column, and only beside a
    column that names an expectation or an option."""
    keys = keys_of(names)
    if "problem" in keys or not (keys and keys[0] in PROBLEM):
        return "problem" in keys
    known = {
        key
        for name, keys in _column_titles().items()
        if name not in (*ENDS, *VIA_AND_AVOID)
        for key in keys
    }
    return not known.isdisjoint(set(keys[1:]) - {"weight"})


FORM = TableForm(_is_header)


def header_of(source: Source) -> list[str]:
    """Return the columns of a table that lists levels; of any other, none."""
    keys = read_sheet(source, FORM, rows=50).keys
    return keys if _is_header(keys) else []


def read_manifest(file: str, encoding: str | None = None) -> list[Job]:
    """Return a job for each row. Paths are relative to the manifest. A blank cell says nothing."""
    sheet = read_sheet(Source.read(file, encoding), FORM)
    sheet.note_choices()
    columns, declared = _find_columns(sheet), load_options()
    numeric = [name for name, spec in declared.items() if spec.is_number] + ["length"]
    sheet = with_decimal_mark(sheet, [columns[name] for name in numeric if name in columns])
    options = {
        name: _option_values(sheet, column, declared[name])
        for name, column in columns.items()
        if name in declared
    }
    for name in options.keys() & VIA_AND_AVOID:
        cells = options[name].items()
        options[name] = {row: [*map(str.strip, cell.split(";"))] for row, (cell,) in cells}
    expected = {
        name: _expected_values(sheet, column, name)
        for name, column in columns.items()
        if name in EXPECTED
    }
    unchecked = {
        sheet.title(column): sheet.cells[column].tolist()
        for column in range(sheet.width)
        if column not in columns.values() and (sheet.keys[column] or sheet.cells[column].any())
    }
    if unchecked:
        note(f"{sheet.source.name}: not checked, only carried along: {listed([*unchecked], 20)}.")
    jobs = []
    for row, name in enumerate(sheet.checked_cells(columns["problem"])):
        if not name:
            raise sheet.error(row, "this row names no problem. Give its file.")
        expectations = {key: values[row] for key, values in expected.items() if row in values}
        if "length" in columns and sheet.cells[columns["length"]].iloc[row].lower() == "none":
            expectations.setdefault("solvable", False)
        ends = {
            key: sheet.cells[columns[end]].iloc[row] or None
            for end, key in ENDS.items()
            if end in columns
        }
        jobs.append(
            Job(
                name if name in BUILT_IN else str(Path(file).parent / name.replace("\\", "/")),
                Options.of({key: values[row] for key, values in options.items() if row in values}),
                Expected(**expectations),
                pick=ends,
                carried={title: cells[row] or None for title, cells in unchecked.items()},
            )
        )
    return jobs


def _find_columns(sheet: Sheet) -> dict[str, int]:
    """Return the column of each option and expectation. A misspelt one would let every level pass
    unchecked, so it is an error."""
    if not _is_header(sheet.keys) or sheet.cells.empty:
        raise sheet.source.error(
            f"expected the columns problem, {', '.join(EXPECTED)} or some of those, and a row for "
            "each level."
        )
    columns: dict[str, int] = {}
    for name, spellings in _column_titles().items():
        free = [index for index in range(sheet.width) if index not in columns.values()]
        if name == "level":  # which may also say how hard a level is
            free = [index for index in free if sheet.cells[index].str.fullmatch("[0-9]*").all()]
        if (column := Column(name, *spellings).find(sheet, free)) is not None:
            columns[name] = column
    # Check the columns that are left over. `missing` has the titles that they may be typos of.
    missing = {
        keys[0]: name for name, keys in _column_titles().items() if name not in (*columns, "level")
    }
    for index in set(range(sheet.width)) - set(columns.values()):
        if (
            sheet.keys[index] == "rules"
            and sheet.cells[index].str.lower().str.endswith(".py").any()
        ):
            raise sheet.source.error("a manifest cannot name code. Give the file as `rules=`.")
        if sheet.keys[index] == "rulescommand":
            raise sheet.source.error("a manifest cannot name code. Give it as `rules_command=`.")
        if close := get_close_matches(sheet.keys[index], missing, cutoff=0.8):
            meant = close[0] if missing[close[0]] == "budget" else missing[close[0]]
            raise sheet.source.error(
                f"the column {sheet.title(index)} is not understood. Did you mean {meant!r}?"
            )
        is_numeric = sheet.cells[index].any() and sheet.cells[index].str.fullmatch("[0-9.,]*").all()
        if is_numeric and columns.keys() == {"problem"}:
            raise sheet.source.error(
                f"the column {sheet.title(index)} is not understood, and no other says what to "
                f"expect. Call it one of {', '.join(EXPECTED)}."
            )
    return columns


def _option_values(sheet: Sheet, column: int, declared: OptionSpec) -> dict[int, CellValue]:
    """Return an option's values by row, without the blank cells. A 0 or a no is wrapped in
    `IfApplicable`, so that a kind which lacks the option ignores it."""
    if declared.type is bool:
        return {row: value or IfApplicable(0) for row, value in _truths(sheet, column).items()}
    if declared.is_number:
        numbers = _numbers(sheet, column, whole=declared.type is int)
        if sheet.keys[column] == "level":  # which may as well number the files
            return {row: IfApplicable(number) for row, number in numbers.items()}
        return {row: as_length(Fraction(n)) or IfApplicable(0) for row, n in numbers.items()}
    texts = {row: text for row, text in enumerate(sheet.checked_cells(column)) if text}
    return {row: [text] for row, text in texts.items()} if declared.type is list else texts


def _expected_values(sheet: Sheet, column: int, name: str) -> dict[int, CellValue]:
    """Parse the column of the expectation `name`, and return its values by row. Blank cells are
    left out."""
    if name == "needs":
        lists = (re.findall(r"[^;,\s][^;,]*", cell) for cell in sheet.checked_cells(column))
        return {row: [*map(str.strip, names)] for row, names in enumerate(lists) if names}
    if name in ("path_count", "distinct_count"):
        return {row: int(count) for row, count in _numbers(sheet, column, whole=True).items()}
    return _lengths(sheet, column) if name == "length" else _truths(sheet, column)


def _lengths(sheet: Sheet, column: int) -> dict[int, Decimal | tuple[Decimal, Decimal]]:
    """Return each row's length, or the two ends of a range such as `5..9`."""
    cells = sheet.checked_cells(column)
    is_range = cells.str.fullmatch(RANGE).to_numpy()

    # `end` picks the low (\1) or high (\2) end of each range. A lone number is both.
    def numbers_at(end: str) -> dict[int, Decimal]:
        changed = sheet.cells.copy()
        changed[column] = cells.str.replace(f"^{RANGE}$", end, regex=True)
        values = None if is_range.any() else sheet.values
        return _numbers(replace(sheet, cells=changed, values=values), column, whole=False)

    lows, highs = numbers_at(r"\1"), numbers_at(r"\2")
    for row, low in lows.items():
        if low > highs[row]:
            raise sheet.error(row, f"the range {cells.iloc[row]} falls. Write the lower end first.")
    return {row: (low, highs[row]) if is_range[row] else low for row, low in lows.items()}


def _truths(sheet: Sheet, column: int) -> dict[int, bool]:
    """Return a yes-or-no column's values by row, without the blank cells."""
    truths = enumerate(read_booleans(sheet, column))
    return {row: truth for row, truth in truths if truth is not None}


def _numbers(sheet: Sheet, column: int, whole: bool) -> dict[int, Decimal]:
    """Return a column's numbers by row. Plain digits are read exactly, however many there are,
    since a path count can be huge. Other cells go through the tables' parser of numbers."""
    cells, title = sheet.checked_cells(column), sheet.title(column)
    is_formatted = ~cells.str.fullmatch("(?i)[0-9]*|none").to_numpy()
    numbers = {
        row: Decimal(cell)
        for row, cell in enumerate(cells)
        if cell.isdigit() and not is_formatted[row]
    }
    formatted = read_numbers(sheet.only(is_formatted), column, title)
    numbers.update(zip(np.flatnonzero(is_formatted).tolist(), formatted, strict=True))
    for row, number in numbers.items():
        if number < 0 or (whole and number != int(number)):
            raise sheet.error(
                row,
                f"{title} is {number}. Give a {'whole number' if whole else 'number'}, 0 or more.",
            )
    return numbers
