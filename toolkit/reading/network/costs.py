"""Which column is the cost, and its values."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction

import numpy as np

from toolkit.model import Array, Unit
from toolkit.notes import note
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.network.titles import (
    COST_KEY,
    COST_OR_UNIT,
    UNIT,
    is_direction_column,
)
from toolkit.reading.network.typed_costs import costs_of_values
from toolkit.reading.tables.layout.squares import INFINITE
from toolkit.reading.tables.schema import Column, Measure
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.amounts import holds_amounts, read_amounts
from toolkit.reading.tables.values.currencies import CURRENCY
from toolkit.reading.tables.values.numbers import read_fixed_point, read_floats, read_numbers
from toolkit.search.costs import EXACT_SUM, as_costs, as_integers, computed_costs
from toolkit.search.rounding import is_computed

COST = Column("cost", COST_KEY)
CAPACITY = Column("capacity", "cap|capacity([kmgt]?bps|[kmgt]bits?|vph|vehh(our)?)?")
SOUNDS_LIKE_A_COST = (
    "weight|cost|len|dist|time(?!stamp)|metric|duration|latency|delay|fare|price|toll|km|mile|min"
)
PRINTED_FLOAT = r"[0-9]{1,30}(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?"
FRACTION = r"[0-9]{1,300}(/[1-9][0-9]{0,299}|\.[0-9]{1,300})?"
CLOCK = "[0-9]{1,9}(:[0-5][0-9]){1,2}"
UNIT_ALONE = re.compile(UNIT)
NO_NEGATIVES = "Make it 0 or more, or give `weight='none'`."


def cost_column(edges: EdgeTable, name: str | None, candidates: Iterable[int]) -> int | None:
    """Return the column that the user names as the cost, or else the candidate titled as one."""
    titles = filter(None, (edges.dialect.cost, COST_OR_UNIT))
    cost = Measure(Column("cost", *titles), "weight", "count moves", 0.5, SOUNDS_LIKE_A_COST)
    return cost.find(
        edges.sheet, name, (column for column in candidates if _may_be_cost(edges, column))
    )


def _may_be_cost(edges: EdgeTable, column: int) -> bool:
    """Return whether a column could be the cost. It cannot if its title gives it another role,
    such as capacity or direction, or if the title is a bare unit and no cell is a number."""
    sheet, dialect = edges.sheet, edges.dialect
    key = sheet.keys[column]
    if UNIT_ALONE.fullmatch(key):  # `days` may hold those of the week
        return holds_amounts(sheet, column, least_share=0)
    has_other_role = CAPACITY.matches(key) or is_direction_column(key)
    return not has_other_role and key not in (dialect.lanes, *dialect.ignored_columns)


def infinite_costs(costs: Sheet) -> Array:
    """Return a mask of the infinite costs in a sheet of one column, and note that those arcs are
    closed."""
    is_infinite: Array = costs.cells[0].str.fullmatch(f"(?i){INFINITE}").to_numpy()
    if count := int(is_infinite.sum()):
        others = f" So {'is' if count == 2 else 'are'} {count - 1:,} more." if count > 1 else ""
        closed = f"{costs.title(0)} is infinite, so this way is closed.{others}"
        note(str(costs.error(int(is_infinite.argmax()), closed)))
    return is_infinite


def read_costs(sheet: Sheet, remedy: str = NO_NEGATIVES) -> tuple[Array, Unit]:
    """Read a sheet of one column: numbers, money in one currency, or times such as `1:05`."""
    cells = sheet.checked_cells(0)
    if sheet.values is not None and (typed := costs_of_values(sheet.values[0].tolist())):
        return typed
    if plain := read_fixed_point(sheet, 0):
        units, places = plain
        # Numbers with this many digits may have been computed, and are then not taken as exact.
        longest = Decimal("9" * len(str(units.max(initial=0)))).scaleb(-places)
        if units.sum(dtype=float) < EXACT_SUM and not is_computed(longest):
            return units, Unit(10**places)
    if (floats := _read_computed_floats(sheet)) is not None:
        return computed_costs(floats)
    if cells.str.fullmatch(CLOCK).any():
        numbers = _read_clock_times(sheet)
    elif cells.str.fullmatch(
        f"[-(]?(?:{CURRENCY}) ?[-0-9].*|.*[0-9](?: ?(?:{CURRENCY})|[.,][-–—]+)"
    ).any():
        numbers = _read_money(sheet)
    else:
        numbers = read_numbers(sheet, 0, f"the cost in {sheet.title(0)}")
    if min(numbers, default=0) < 0:
        row = next(row for row, number in enumerate(numbers) if number < 0)
        raise sheet.error(row, f"the cost {numbers[row]} is negative. {remedy}")
    return as_costs(numbers, are_written=True)


def read_fractions(costs: Sheet) -> tuple[Array, Unit] | None:
    """Read a sheet of one column exactly, if it has such costs as `1/3` among plain numbers."""
    cells = costs.cells[0]
    if not (cells.str.contains("/").any() and cells.str.fullmatch(FRACTION).all()):
        return None
    return as_integers([*map(Fraction, cells.tolist())])


def _read_computed_floats(sheet: Sheet) -> Array | None:
    """Read in one step a column of floats that a program printed. Return None for any other."""
    cells = sheet.cells[0]
    if sheet.decimal == "," or not cells.str.fullmatch(PRINTED_FLOAT).all():
        return None
    sample = cells.iloc[:: 1 + len(cells) // 100]
    if not any(is_computed(Decimal(cell)) for cell in sample):
        return None
    return cells.astype("float64[pyarrow]").to_numpy(float)


def _read_money(sheet: Sheet) -> list[Decimal]:
    amounts = read_amounts(sheet, 0)
    fault = f"the cost in {sheet.title(0)} is empty. Write an amount, or 0."
    sheet.refuse_rows(amounts.is_blank, fault)
    # `exactly` turns fixed-point units back into numbers: 1250 into 12.50.
    return [Decimal(amount) for amount in amounts.exactly(amounts.units).tolist()]


def _read_clock_times(sheet: Sheet) -> list[Decimal]:
    """Read times in the smallest unit that they show: `1:05` is 65, and `1:00:05` is 3,605."""
    cells, title = sheet.cells[0], sheet.title(0)
    colons = cells[cells.str.fullmatch(CLOCK)].iloc[0].count(":")
    if (is_misfit := ~cells.str.fullmatch(CLOCK) | (cells.str.count(":") != colons)).any():
        form = "h:mm" + ":ss" * (colons - 1)
        fault = f"{title} is {cells[is_misfit].iloc[0]!r}, among times. Write them all as {form}."
        raise sheet.error(int(is_misfit.argmax()), fault)
    unit = "seconds" if colons > 1 else "minutes, or seconds if that is what they end in"
    note(f"{sheet.source.name}: the times of {title} count in {unit}.")
    parts = (reversed(cell.split(":")) for cell in cells)
    return [
        Decimal(sum(int(field) * 60**place for place, field in enumerate(fields)))
        for fields in parts
    ]


def read_capacities(
    sheet: Sheet, column_of: Callable[[int], Sheet], lanes: str | None = None
) -> Array | None:
    """Return each link's capacity, which is NaN where it is blank, or None if none has one.

    `column_of` gives one of the sheet's columns, with a row for each link. In a dialect whose
    capacities are per lane, `lanes` is the key of the column that multiplies them.
    """
    if (column := CAPACITY.find(sheet)) is None:
        return None
    capacities = read_floats(column_of(column), 0, "the capacity", blank=np.nan)
    if lanes in sheet.keys:
        counts = read_floats(column_of(sheet.keys.index(lanes)), 0, "lanes", blank=1)
        capacities *= np.where(counts == 0, 1, counts)
    return None if np.isnan(capacities).all() else capacities
