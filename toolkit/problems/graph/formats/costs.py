"""Which column is the cost, and its values as exact integers."""

import re
from decimal import Decimal

import numpy as np

from toolkit.errors import Doubt
from toolkit.files.amounts import read_amounts
from toolkit.files.currencies import CURRENCY
from toolkit.files.numbers import plain_integers, read_numbers
from toolkit.files.sheet import Sheet
from toolkit.model import Array, Unit
from toolkit.notes import note
from toolkit.problems.graph.formats.directions import is_direction_column, opposite_columns
from toolkit.problems.graph.formats.edges import Edges
from toolkit.search.costs import EXACT_SUM, as_integers

UNIT = (
    "k?m|mi|miles?|(kilo)?met(er|re)s|ft|feet|m?s|secs?|seconds|mins?|minutes|h|hrs?|hours|days"
    "|kg|usd|eur|gbp"
)
COST = re.compile(f"(weight|cost|length|distance|dist|time)({UNIT})?")
SOUNDS_LIKE_A_COST = re.compile(
    "weight|cost|len|dist|time(?!stamp)|metric|duration|latency|delay|fare|price|toll|km|mile|min"
)
CAPACITY = re.compile("cap|capacity([kmgt]?bps|[kmgt]bits?|vph|vehh(our)?)?")
CLOCK = "[0-9]{1,9}(:[0-5][0-9]){1,2}"
UNIT_ALONE = re.compile(UNIT)
REVERSE = re.compile("reverse|rev|r|backward|back|return")  # before or after a cost's name
NUMBERING = re.compile("(edge|link|arc|row|g|f|osm|su|object)?id|(networkx)?key|index|unnamed0")
# Such as 5, $1.50, 2 km, 0:50, 1h 5m, PT50M or 0 days 00:50:00.
QUANTITY = r"(PT?|[-+−]?[$€£]?\s*[.,]?)([0-9][0-9.,:'’ ]*([eE][-+]?[0-9]+|[a-zHMS%€]{1,7} ?)?)+"
NO_NEGATIVES = "Make it 0 or more, or give `weight='none'`."


def holds_numbers(sheet: Sheet, column: int) -> bool:
    """Return whether most of a column's values are amounts, if perhaps with a unit."""
    cells = sheet.cells[column]
    sample = cells[cells != ""].head(200)
    return column in sheet.faults or bool(2 * sample.str.fullmatch(QUANTITY).sum() > len(sample))


def cost_column(edges: Edges, weight: str | None, spent: str | None) -> int | None:
    """Return the column that is named as a cost. Other numbers are never passed over unasked."""
    sheet, weight = edges.sheet, edges.usual_cost if weight is None else weight
    if weight is not None:
        return None if str(weight).lower() == "none" else sheet.column(weight, "weight")
    keys = {
        at: sheet.keys[at] if sheet.header else None
        for at in edges.attributes
        if sheet.title(at) != spent
    }
    named = [
        at
        for at, key in keys.items()
        if key is None
        or COST.fullmatch(key)
        or (UNIT_ALONE.fullmatch(key) and (holds_numbers(sheet, at) or not sheet.cells[at].any()))
    ]
    if len(named) == 1:
        return named[0]
    rivals = named or [at for at in keys if _may_be_cost(sheet, at)]
    if rivals:
        question = sheet.source.error(
            f"the cost could be {' or '.join(map(sheet.title, rivals[:10]))}. "
            "Pick one with `weight=`, or give `weight='none'` to count moves."
        )
        likely = named or [at for at in rivals if SOUNDS_LIKE_A_COST.search(keys[at] or "")]
        raise Doubt(str(question), {"weight": sheet.option_for(likely[0]) if likely else "none"})
    return None


def read_capacities(sheet: Sheet) -> Array | None:
    """Return each row's capacity, which is NaN where it is blank. Return None if no column has
    it."""
    columns = [at for at, key in enumerate(sheet.keys) if CAPACITY.fullmatch(key)]
    if columns[1:]:
        raise sheet.source.error(
            f"the capacity could be {sheet.titles(columns)}. Rename all but one."
        )
    if not columns:
        return None
    is_given, capacities = (
        (sheet.needed(columns[0]) != "").to_numpy(),
        np.full(len(sheet.cells), np.nan),
    )
    capacities[is_given] = read_numbers(sheet.only(is_given), columns[0], sheet.title(columns[0]))
    if (capacities < 0).any():
        raise sheet.error(int((capacities < 0).argmax()), "the capacity is negative. Correct it.")
    return capacities


def _may_be_cost(sheet: Sheet, column: int) -> bool:
    key, is_index = sheet.keys[column], column == 0 and sheet.title(0) in ("column 1", "#")
    known = is_index or NUMBERING.fullmatch(key) or is_direction_column(key)
    return not known and holds_numbers(sheet, column)


def reverse_costs(edges: Edges, cost: int | None) -> dict[int, int]:
    """Return each column of costs that has another for the way back, such as `reverse_cost`."""
    keys, pairs = edges.sheet.keys, {}
    for at in edges.attributes if keys else ():
        for forward in edges.attributes:
            is_cost = forward == cost or COST.fullmatch(keys[forward])
            if (
                is_cost
                and keys[forward] in keys[at]
                and REVERSE.fullmatch(keys[at].replace(keys[forward], "", 1))
            ):
                pairs[forward] = at
        if keys[at] == "reversecost" and cost not in (None, at) and at not in pairs.values():
            pairs[cost] = at
    if cost in (opposites := opposite_columns(keys)):
        pairs[cost] = opposites[cost]
    return pairs


def read_costs(sheet: Sheet, column: int, remedy: str = NO_NEGATIVES) -> tuple[Array, Unit]:
    """Read a column of numbers, of money in one currency, or of times such as `1:05`."""
    if (plain := plain_integers(sheet, column)) and plain[0].sum(dtype=float) < EXACT_SUM:
        return plain[0], Unit(10 ** plain[1])
    cells = sheet.cells[column]
    if cells.str.fullmatch(CLOCK).any():
        numbers = _times(sheet, column)
    elif cells.str.fullmatch(f"[-(]?(?:{CURRENCY}) ?[-0-9].*|.*[0-9] ?(?:{CURRENCY})").any():
        numbers = _money(sheet, column)
    else:
        numbers = read_numbers(sheet, column, f"the cost in {sheet.title(column)}")
    if min(numbers, default=0) < 0:
        row = next(row for row, number in enumerate(numbers) if number < 0)
        raise sheet.error(row, f"the cost {numbers[row]} is negative. {remedy}")
    return as_integers(numbers)


def _money(sheet: Sheet, column: int) -> list[Decimal]:
    amounts = read_amounts(sheet, column)
    if amounts.is_blank.any():
        fault = f"the cost in {sheet.title(column)} is empty. Write an amount, or 0."
        raise sheet.error(int(amounts.is_blank.argmax()), fault)
    return [Decimal(each) for each in amounts.exactly(amounts.units).tolist()]


def _times(sheet: Sheet, column: int) -> list[Decimal]:
    """Read times in the smallest unit that they show: `1:05` is 65, and `1:00:05` is 3,605."""
    cells, title = sheet.cells[column], sheet.title(column)
    colons = cells[cells.str.fullmatch(CLOCK)].iloc[0].count(":")
    if (odd := ~cells.str.fullmatch(CLOCK) | (cells.str.count(":") != colons)).any():
        form = "h:mm" + ":ss" * (colons - 1)
        fault = f"{title} is {cells[odd].iloc[0]!r}, among times. Write them all as {form}."
        raise sheet.error(int(odd.argmax()), fault)
    unit = "seconds" if colons > 1 else "minutes, or seconds if that is what they end in"
    note(f"{sheet.source.name}: the times of {title} count in {unit}.")
    parts = (reversed(cell.split(":")) for cell in cells)
    return [Decimal(sum(int(n) * 60**place for place, n in enumerate(each))) for each in parts]
