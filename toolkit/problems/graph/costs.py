"""Which column is the cost, and its values as exact integers."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from toolkit.files.numbers import read_numbers
from toolkit.files.sheets import Sheet
from toolkit.model import Array

UNIT = "k?m|mi|miles|ft|m?s|secs?|seconds|mins?|minutes|h|hours|days|kg|usd|eur|gbp"
COST = re.compile(f"(weight|cost|length|distance|time)({UNIT})?")
PLAIN = r"[0-9]{1,14}(\.[0-9]{1,14})?"


def cost_column(sheet: Sheet, weight: str | None) -> int | None:
    if weight is not None:
        return None if str(weight).lower() == "none" else sheet.column(weight, "--weight")
    found: Sequence[int] = [at for at, key in enumerate(sheet.keys) if COST.fullmatch(key)]
    if sheet.header is None:
        found = range(2, sheet.width)
    if len(found) > 1:
        raise sheet.source.error(
            f"the cost could be {' or '.join(map(sheet.title, found))}. "
            "Pick one with --weight, or give --weight none."
        )
    return found[0] if found else None


def read_costs(sheet: Sheet, column: int, mark: str | None) -> tuple[Array, int]:
    """The costs, scaled to integers, and by how many decimal places."""
    cells = sheet.cells[column]
    # The usual column, in one step: with up to 14 digits, doubles scale without error.
    points_are_decimal = mark == "." or (mark is None and sheet.separator != ";")
    if points_are_decimal and cells.str.fullmatch(PLAIN).all():
        points = cells.str.find(".").to_numpy()
        decimals = int(np.where(points < 0, 0, cells.str.len() - points - 1).max(initial=0))
        scaled = cells.astype("float64[pyarrow]").to_numpy(float) * 10**decimals
        if scaled.max(initial=0) < 1e14 and scaled.sum() < 2**52:
            return scaled.round().astype(np.int64), decimals
    numbers = read_numbers(sheet, column, f"the cost in {sheet.title(column)}", mark)
    distinct = dict.fromkeys(numbers)
    if negative := next((number for number in distinct if number < 0), None):
        raise sheet.error(
            numbers.index(negative),
            f"the cost {negative} is negative. Make it 0 or more, or give --weight none.",
        )
    decimals = max([0, *(-int(number.as_tuple().exponent) for number in distinct)])
    exact = {number: int(Fraction(number) * 10**decimals) for number in distinct}
    costs = [exact[number] for number in numbers]
    return np.array(costs, np.int64 if sum(costs) < 2**52 else object), decimals
