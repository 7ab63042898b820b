"""A column of numbers, exactly, however people spell them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from toolkit.reading.tables.sheet import NO_VALUE, Sheet, are_plain_numbers, as_plain_numbers
from toolkit.results.cells import cell_text

MAX_DIGITS = 300  # on either side of the decimal mark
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
    """Return the sheet with the decimal mark that its columns of amounts show, for them all."""
    if sheet.decimal is not None or sheet.marks is not None:
        return sheet
    columns = [sheet.texts(at) for at in set(amounts) if not are_plain_numbers(sheet.cells[at])]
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


def _mark(sheet: Sheet) -> str:
    """Return the mark that is known, or else the likely one. A file with semicolons comes from a
    place with decimal commas."""
    return sheet.decimal or sheet.marks or ("," if sheet.separator == ";" else ".")


def read_numbers(sheet: Sheet, column: int, what: str) -> list[Decimal]:
    """Read a column of numbers. `1,234` could be two, and the file's decimal mark decides."""
    sheet = with_decimal_mark(sheet, [column])
    cells = sheet.needed(column).tolist()
    # A workbook's or a DataFrame's own numbers need no reading.
    values = cells if sheet.values is None else sheet.values[column].tolist()
    are_typed = [*map(_is_typed, values)]
    texts = [text for text, is_typed in zip(cells, are_typed, strict=True) if not is_typed]
    numbers = {}
    for text in dict.fromkeys(texts):
        try:
            numbers[text] = _number(sheet, text)
        except ValueError as fault:
            raise sheet.error(cells.index(text), f"{what} {fault}") from None
    return [
        Decimal(cell_text(value)) if is_typed else numbers[text]
        for text, value, is_typed in zip(cells, values, are_typed, strict=True)
    ]


def _number(sheet: Sheet, text: str) -> Decimal:
    """Read one cell, or raise ValueError with what is wrong with it."""
    ways, mark = _readings(text, sheet.decimal), _mark(sheet)
    if not ways:
        fault = f"is {text!r}, not a number" if text else "is empty"
        raise ValueError(f"{fault}. Write a number such as 12 or 0.5.")
    # Where nothing shows the mark, `1.234` is a decimal if the point is usual, but `1,234` is not.
    is_in_doubt = mark == EITHER_MARK or (not sheet.marks and mark not in text)
    if len(set(ways.values())) > 1 and is_in_doubt:
        raise ValueError(
            f"{text} could be {ways['.']} or {ways[',']}. "
            "Say which mark is the decimal one with `decimal=`, or drop the grouping."
        )
    number = ways.get(mark, next(iter(ways.values())))
    if max(number.adjusted(), -int(number.as_tuple().exponent)) > MAX_DIGITS:
        raise ValueError(f"has over {MAX_DIGITS} digits, which is the limit. Use another unit.")
    return number


def plain_integers(sheet: Sheet, column: int) -> tuple[NDArray[Any], int] | None:
    """Read the usual column in one step, as integers and their decimal places. Return None for any
    other. With up to 14 digits, doubles scale without error."""
    cells = sheet.needed(column)
    if (whole := as_plain_numbers(cells)) is not None and whole.max() < 1e14:
        return whole, 0
    if not cells.str.fullmatch(PLAIN if _mark(sheet) == "." else "[0-9]{1,14}").all():
        return None
    points = cells.str.find(".").to_numpy()
    places = int(np.where(points < 0, 0, cells.str.len() - points - 1).max(initial=0))
    scaled = cells.astype("float64[pyarrow]").to_numpy(float) * 10**places
    return (scaled.round().astype(np.int64), places) if scaled.max(initial=0) < 1e14 else None


def read_floats(sheet: Sheet, column: int, what: str, blank: float | None = None) -> NDArray[Any]:
    """Read a column of amounts that are 0 or more. An empty cell is `blank`, if that is given."""
    is_given = np.ones(len(sheet.cells), bool)
    if blank is not None:
        is_given = ~sheet.needed(column).isin((*NO_VALUE, "-")).to_numpy()
    given = sheet if is_given.all() else sheet.only(is_given)
    floats = np.full(len(is_given), blank, float)
    if plain := plain_integers(given, column):
        floats[is_given] = plain[0] / 10 ** plain[1]
    else:
        floats[is_given] = read_numbers(given, column, what)
    sheet.refuse(floats < 0, f"{what} is negative. Make it 0 or more.")
    return floats


def _is_typed(value: object) -> bool:
    if isinstance(value, float):
        return value == 0 or 10.0**-MAX_DIGITS < abs(value) < 10.0**MAX_DIGITS
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        return False
    return (number := Decimal(value)).is_finite() and abs(number.adjusted()) < MAX_DIGITS


def is_number(text: str) -> bool:
    return bool(_readings(text, None))


def _readings(text: str, mark: str | None) -> dict[str, Decimal]:
    """Return the number that the text is under each decimal mark that allows it."""
    text = text.replace("−", "-")
    return {
        each: Decimal(re.sub(rf"[^-+0-9eE{each}]", "", text).replace(",", "."))
        for each, spelling in SPELLINGS.items()
        if mark in (None, each) and spelling.fullmatch(text)
    }
