"""A column of numbers, exactly, however people spell them."""

import re
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from toolkit.files.cells import cell_text
from toolkit.files.sheet import Sheet

MAX_DIGITS = 300  # on either side of the decimal mark
PLAIN = r"[0-9]{1,14}(\.[0-9]{1,14})?"

# A number by its decimal mark; the other mark, a space or an apostrophe may group thousands.
SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(?=[.,]?[0-9])(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{group} '’\xa0\u202f][0-9]{{3}})+)"
        rf"(?:[{mark}][0-9]*)?(?:[eE][-+]?[0-9]{{1,4}})?"
    )
    for mark, group in (".,", ",.")
}


def read_numbers(sheet: Sheet, column: int, what: str) -> list[Decimal]:
    """Read a column of numbers. `1,234` could be two numbers. The sheet's mark, or else the
    column's other cells, decide."""
    cells, mark = sheet.needed(column).tolist(), sheet.decimal
    # A workbook's or a DataFrame's own numbers need no reading, and say nothing of the others.
    values = cells if sheet.values is None else sheet.values[column].tolist()
    are_typed = [*map(_is_typed, values)]
    texts = [text for text, is_typed in zip(cells, are_typed, strict=True) if not is_typed]
    readings = {text: _readings(text, mark) for text in dict.fromkeys(texts)}
    shown = {next(iter(ways)) for ways in readings.values() if len(ways) == 1}
    # A file with semicolons comes from a place that writes decimal commas.
    usual = shown.pop() if len(shown) == 1 else "," if sheet.separator == ";" else "."
    settled = mark is not None or any(list(ways) == [usual] for ways in readings.values())
    numbers = {}
    for text, ways in readings.items():
        fault = None
        if not ways:
            fault = f"is {text!r}, not a number" if text else "is empty"
            fault += ". Write a number such as 12 or 0.5."
        elif len(set(ways.values())) > 1 and not settled and usual not in text:
            fault = (
                f"{text} could be {ways['.']} or {ways[',']}. "
                "Say which mark is the decimal one with `decimal=`, or drop the grouping."
            )
        else:
            numbers[text] = number = ways.get(usual, next(iter(ways.values())))
            if max(number.adjusted(), -int(number.as_tuple().exponent)) > MAX_DIGITS:
                fault = f"has over {MAX_DIGITS} digits, which is the limit. Use another unit."
        if fault:
            raise sheet.error(cells.index(text), f"{what} {fault}")
    return [
        Decimal(cell_text(value)) if is_typed else numbers[text]
        for text, value, is_typed in zip(cells, values, are_typed, strict=True)
    ]


def plain_integers(sheet: Sheet, column: int) -> tuple[NDArray[Any], int] | None:
    """Read the usual column in one step, as integers and their decimal places. Return None for any
    other. With up to 14 digits, doubles scale without error."""
    cells, mark = sheet.needed(column), sheet.decimal
    points_are_decimal = mark == "." or (mark is None and sheet.separator != ";")
    if not cells.str.fullmatch(PLAIN if points_are_decimal else "[0-9]{1,14}").all():
        return None
    points = cells.str.find(".").to_numpy()
    places = int(np.where(points < 0, 0, cells.str.len() - points - 1).max(initial=0))
    scaled = cells.astype("float64[pyarrow]").to_numpy(float) * 10**places
    return (scaled.round().astype(np.int64), places) if scaled.max(initial=0) < 1e14 else None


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
