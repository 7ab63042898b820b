"""A column of numbers, exactly, however people spell them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd

from toolkit.reading.tables.sheet import NO_VALUE, Sheet, are_plain_numbers, as_plain_numbers
from toolkit.results.cells import cell_text
from toolkit.search.arrays import Array
from toolkit.search.costs import MAX_DIGITS

NO_BREAK = "\xa0\u202f"
ONE_GROUP = "[1-9][0-9]{0,2}([.,])[0-9]{3}"  # thousands, or three decimals
PLAIN = r"[0-9]{1,14}(\.[0-9]{1,14})?"

# A number by its decimal mark; the other mark, a space or an apostrophe may group thousands.
SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(?=[.,]?[0-9])(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{group} '’{NO_BREAK}][0-9]{{3}})+)"
        rf"(?:[{mark}][0-9]*)?(?:[eE][-+]?[0-9]{{1,4}})?"
    )
    for mark, group in (".,", ",.")
}

# What shows that a mark is the decimal one: 1.5, 1.-, 1.2345, 0.123, 1234.567 or 1,234,567.
SHOWS_MARK = {
    mark: rf"[0-9][{mark}](?:[0-9]{{1,2}}(?:$|[^0-9])|[-–—]+$)|[{mark}][0-9]{{4}}"
    rf"|(?:^[-+−]?0?|[^0-9]0|[0-9]{{4}}|[0-9][{group} '’{NO_BREAK}][0-9]{{3}})[{mark}][0-9]"
    rf"|[{group}][0-9]{{3}}[{group}][0-9]"
    for mark, group in (".,", ",.")
}
EITHER_MARK = ".,"  # so that a cell that could be two numbers is asked about


def with_decimal_mark(sheet: Sheet, amounts: Iterable[int]) -> Sheet:
    """Infer one decimal mark from all these columns, and return the sheet with it in `marks`.
    That is empty if no cell shows a mark, and `EITHER_MARK` if the cells leave both possible."""
    if sheet.decimal is not None or sheet.marks is not None:
        return sheet
    columns = [
        sheet.texts(column) for column in set(amounts) if not are_plain_numbers(sheet.cells[column])
    ]
    marks = "".join(
        mark
        for mark, shows in SHOWS_MARK.items()
        if any(cells.str.contains(shows).any() for cells in columns)
    )
    if not marks and any(map(_may_be_thousands, columns)):
        marks = EITHER_MARK
    return replace(sheet, marks=marks)


def _may_be_thousands(cells: "pd.Series[str]") -> bool:
    """Return whether a column has such numbers as `1.200` beside such as `900`."""
    return all(cells.str.fullmatch(form).any() for form in (ONE_GROUP, "[1-9][0-9]{1,2}"))


def _decimal_mark(sheet: Sheet) -> str:
    """Return the mark that is known, or else the likely one. A file with semicolons comes from a
    place with decimal commas."""
    return sheet.decimal or sheet.marks or ("," if sheet.separator == ";" else ".")


def read_numbers(sheet: Sheet, column: int, what: str) -> list[Decimal]:
    """Read a column of numbers exactly. `1,234` could be 1234 or 1.234, and the file's decimal
    mark decides. `what` names the value in an error, as in "the cost"."""
    sheet = with_decimal_mark(sheet, [column])
    cells = sheet.checked_cells(column).tolist()
    # A workbook's or a DataFrame's own numbers need no reading.
    values = cells if sheet.values is None else sheet.values[column].tolist()
    are_typed = [*map(_is_native_number, values)]
    texts = [text for text, is_typed in zip(cells, are_typed, strict=True) if not is_typed]
    numbers = {}
    for text in dict.fromkeys(texts):
        try:
            numbers[text] = _parse_number(sheet, text)
        except ValueError as fault:
            raise sheet.error(cells.index(text), f"{what} {fault}") from None
    return [
        Decimal(cell_text(value)) if is_typed else numbers[text]
        for text, value, is_typed in zip(cells, values, are_typed, strict=True)
    ]


def _parse_number(sheet: Sheet, text: str) -> Decimal:
    """Read one cell, or raise ValueError with what is wrong with it."""
    readings, mark = _readings_by_mark(text, sheet.decimal), _decimal_mark(sheet)
    if not readings:
        fault = f"is {text!r}, not a number" if text else "is empty"
        raise ValueError(f"{fault}. Write a number such as 12 or 0.5.")
    # Where nothing shows the mark, `1.234` is a decimal if the point is usual, but `1,234` is not.
    is_mark_unknown = mark == EITHER_MARK or (not sheet.marks and mark not in text)
    if len(set(readings.values())) > 1 and is_mark_unknown:
        raise ValueError(
            f"{text} could be {readings['.']} or {readings[',']}. "
            "Say which mark is the decimal one with `decimal=`, or drop the grouping."
        )
    number = readings.get(mark, next(iter(readings.values())))
    if max(number.adjusted(), -int(number.as_tuple().exponent)) > MAX_DIGITS:
        raise ValueError(f"has over {MAX_DIGITS} digits, which is the limit. Use another unit.")
    return number


def read_fixed_point(sheet: Sheet, column: int) -> tuple[Array, int] | None:
    """Read a column of plain decimals quickly, in fixed point: 1.5 and 2 give `([15, 20], 1)`.

    Return None for any other column. With up to 14 digits, doubles scale without error.
    """
    cells = sheet.checked_cells(column)
    if (whole := as_plain_numbers(cells)) is not None and whole.max() < 1e14:
        return whole, 0
    if not cells.str.fullmatch(PLAIN if _decimal_mark(sheet) == "." else "[0-9]{1,14}").all():
        return None
    points = cells.str.find(".").to_numpy()
    places = int(np.where(points < 0, 0, cells.str.len() - points - 1).max(initial=0))
    scaled = cells.astype("float64[pyarrow]").to_numpy(float) * 10**places
    return (scaled.round().astype(np.int64), places) if scaled.max(initial=0) < 1e14 else None


def read_floats(sheet: Sheet, column: int, what: str, blank: float | None = None) -> Array:
    """Read a column of amounts that are 0 or more. An empty cell is `blank`, if that is given."""
    is_filled = np.ones(len(sheet.cells), bool)
    if blank is not None:
        is_filled = ~sheet.checked_cells(column).isin((*NO_VALUE, "-")).to_numpy()
    filled = sheet if is_filled.all() else sheet.only(is_filled)
    floats = np.full(len(is_filled), blank, float)
    if plain := read_fixed_point(filled, column):
        units, places = plain
        floats[is_filled] = units / 10**places
    else:
        floats[is_filled] = read_numbers(filled, column, what)
    sheet.refuse_rows(floats < 0, f"{what} is negative. Make it 0 or more.")
    return floats


def _is_native_number(value: object) -> bool:
    """Return whether a value is already a finite int, float or `Decimal` within `MAX_DIGITS`, so
    that its text need not be parsed. A bool is not."""
    if isinstance(value, float):
        return value == 0 or 10.0**-MAX_DIGITS < abs(value) < 10.0**MAX_DIGITS
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        return False
    return (number := Decimal(value)).is_finite() and abs(number.adjusted()) < MAX_DIGITS


def is_number(text: str) -> bool:
    return bool(_readings_by_mark(text, None))


def _readings_by_mark(text: str, mark: str | None) -> dict[str, Decimal]:
    """Return the number that the text is under each decimal mark that allows it, or only under
    `mark` if that is given. `1,234` is 1234 under the point, and 1.234 under the comma."""
    text = text.replace("−", "-")
    return {
        candidate: Decimal(re.sub(rf"[^-+0-9eE{candidate}]", "", text).replace(",", "."))
        for candidate, spelling in SPELLINGS.items()
        if mark in (None, candidate) and spelling.fullmatch(text)
    }
