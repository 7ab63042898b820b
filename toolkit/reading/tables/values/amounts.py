"""A column of amounts to add up, such as money as people write it: `$1,200.50` or `1.200,50 €`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import MAX_PREC, Context, Decimal

import numpy as np
import pandas as pd

from toolkit.reading.tables.sheet import NO_VALUE, Sheet
from toolkit.reading.tables.values.currencies import CURRENCY, MONEY, currency_of
from toolkit.reading.tables.values.numbers import (
    EITHER_MARK,
    NO_BREAK,
    ONE_GROUP,
    is_number,
    read_fixed_point,
    read_numbers,
    with_decimal_mark,
)
from toolkit.search.arrays import Array

NOTHING = rf"(?i:null|nan|none|<na>|\\N|n/d)|(?:{CURRENCY})? ?[-–—]* ?(?:{CURRENCY})?"
UNIT = re.compile(rf"\s*({CURRENCY}|%)\s*")
# As accountants write a negative, and as some write a whole amount: (12), 12- and 12.-
NEGATIVE, WHOLE = re.compile(r"\((.*)\)|(.*[0-9])[-−]"), re.compile(r"[.,][-–—]+$")
AMBIGUOUS_AMOUNT = f"[^0-9]*{ONE_GROUP}[^0-9]*"  # perhaps with a currency
SHORTENED = re.compile(r"(?i)(?<=kr|rs|fr)\.")
# Such as 5, $1.50, 2 km, 10 Gbit/s, 12.-, 0:50, 1h 5m, PT50M or 0 days 00:50:00.
DIGITS, SHORT_UNIT = "[0-9][0-9.,:'’ ]*", "(?:e[-+]|E[-+]?|[a-zHMS%€]{1,7} ?)"
QUANTITY = (
    f"(?:PT?|[-+−]?[$€£]?[ {NO_BREAK}]*[.,]?){DIGITS}(?:{SHORT_UNIT}{DIGITS})*{SHORT_UNIT}?"
    "|[0-9][0-9.,]*(?: [A-Za-z/]+|[A-Za-z/]{3,}|[KMGT]B?|[.,][-–—]+)|(?i:inf|infinity)|∞"
)
UNKNOWN = (*NO_VALUE, "-", "–", "?", "n/a", "N/A", "NA", "N/D")
MOST_IN_64_BITS = 2**62
DIGITS_SHOWN = 13  # of a sum of computed amounts
ANY_DIGITS = Context(MAX_PREC)


@dataclass(frozen=True, eq=False)
class Amounts:
    """A column of exact amounts in fixed point: 12.50 is 1250 `units` with 2 decimal `places`. A
    blank one is 0."""

    units: Array
    places: int
    is_blank: Array
    currency: str | None
    are_computed: bool = False  # so that their last digits mean nothing

    def exactly(self, units: Array) -> Array:
        """Turn fixed-point units, such as sums of this column's, back into numbers. With 2
        places 1250 becomes `Decimal("12.50")`, and with none the integers stay as they are."""
        return self._decimals(units, lambda number: number)

    def as_shown(self, units: Array) -> Array:
        """Turn fixed-point units into numbers to show. Amounts that a program computed as floats
        are rounded to `DIGITS_SHOWN` digits, so that 0.30000000000000004 shows as 0.3."""
        if not self.are_computed:
            return self.exactly(units)
        # The power of ten of the largest amount's first digit: 2 for 345.6.
        largest = Decimal(int(np.abs(self.units).max())).adjusted() - self.places

        def rounded(number: Decimal) -> Decimal:
            # The power of ten of the last digit to keep. Two decimals are always kept.
            last_place = min(-2, max(largest, number.adjusted()) + 1 - DIGITS_SHOWN)
            short = ANY_DIGITS.normalize(ANY_DIGITS.quantize(number, Decimal(1).scaleb(last_place)))
            return Decimal(f"{short:f}" if short else 0)

        return self._decimals(units, rounded)

    def _decimals(self, units: Array, finish: Callable[[Decimal], Decimal]) -> Array:
        """Turn fixed-point units into `Decimal`s, and pass each through `finish`, which may
        round it. Each distinct value is converted once. With no decimal places, return the units
        as they are."""
        if not self.places:
            return units
        codes, distinct = pd.factorize(units)
        # With many places, a zero would print as 0E-12.
        places = (self.places if value or self.places <= 6 else 0 for value in distinct)
        decimals = (
            Decimal(f"{value}e-{digits}") for value, digits in zip(distinct, places, strict=True)
        )
        return np.array([*map(finish, decimals)], object).take(codes)


def read_amounts(sheet: Sheet, column: int) -> Amounts:
    """Read a column exactly, in fixed point: `$1.50` and `$2` give the units 150 and 200, with 2
    places. All must be in one currency. Percentages become fractions, so `5%` is 0.05."""
    cells = sheet.checked_cells(column)
    is_blank = cells.str.fullmatch(NOTHING).to_numpy()
    filled = sheet.single_column(column).only(~is_blank)
    currency = _common_currency(filled, sheet.currency_formats(column))
    places = 0
    are_computed = False
    filled = _with_mark_of_money(with_decimal_mark(filled, [0]), currency)
    if plain := read_fixed_point(filled, 0):
        filled_units, places = plain
    else:
        # Parse each distinct cell once. Filled row i has the number `numbers[codes[i]]`.
        codes, distinct = filled.distinct()
        numbers = read_numbers(_without_currencies(distinct), 0, sheet.title(column))
        places = max(0, *(-int(number.as_tuple().exponent) for number in numbers))
        are_exact = distinct.values is not None and Decimal in map(type, distinct.values[0])
        are_computed = not are_exact and places > 4 and any(map(_is_full_precision_float, numbers))
        ratios = map(Decimal.as_integer_ratio, numbers)
        filled_units = np.array(
            [numerator * 10**places // denominator for numerator, denominator in ratios], object
        )[codes]
    sum_fits_64_bits = (
        int(np.abs(filled_units).max(initial=0)) * len(filled_units) < MOST_IN_64_BITS
    )
    units = np.zeros(len(cells), np.int64 if sum_fits_64_bits else object)
    units[~is_blank] = filled_units
    if currency == "%":
        return Amounts(units, places + 2, is_blank, None, are_computed)
    return Amounts(units, places, is_blank, currency, are_computed)


def _is_full_precision_float(number: Decimal) -> bool:
    """Return whether a number has as many digits as a double that was printed in full."""
    _, digits, exponent = ANY_DIGITS.normalize(number).as_tuple()
    return 15 <= len(digits) <= 19 and int(exponent) < -4


def _with_mark_of_money(sheet: Sheet, currency: str | None) -> Sheet:
    """Settle the decimal mark where no cell shows it. Money seldom has three decimals, so
    `45.000 €` is thousands, and a salary of `45.000` is asked about."""
    is_money = currency != "%" and (currency or MONEY.search(sheet.title(0).lower()))
    if sheet.marks or not is_money:
        return sheet
    cells = sheet.texts(0)
    grouped = cells[cells.str.fullmatch(AMBIGUOUS_AMOUNT)]
    if grouped.empty:
        return sheet
    other_mark = "." if re.search(",[0-9]", grouped.iloc[0]) else ","
    return replace(sheet, marks=other_mark if currency else EITHER_MARK)


def _common_currency(sheet: Sheet, formats: "pd.Series[str]") -> str | None:
    """Return the one currency of a sheet of one column, or `%`, or None if no cell has either.
    Raise an error if it has two. `formats` has, by line, the currency in which a workbook shows
    a bare number."""
    cells, title = sheet.cells[0], sheet.title(0)
    # What is left of each cell without its number, such as `$`.
    symbols = cells.str.replace(f"[-−–—+()0-9.,'’ {NO_BREAK}]+", "", regex=True)
    symbols = symbols.mask(symbols == "", formats.reindex(cells.index, fill_value=""))
    spellings = symbols.reset_index(drop=True).drop_duplicates()
    # Reversed, so that each unit keeps the first row that has it.
    units = {
        currency_of(text): (row, text)
        for row, text in spellings[::-1].items()
        if UNIT.fullmatch(text)
    }
    if "%" in units and (spellings == "").any():
        units["plain numbers"] = (int(spellings.index[spellings == ""][0]), "a plain number")
    if len(units) > 1:
        (_, first), (row, second), *_ = sorted(units.values())
        raise sheet.error(
            int(row),  # type: ignore[call-overload]
            f"{title} has {second} here and {first} above, and two currencies or units cannot be "
            "added. Convert them to one.",
        )
    return next((text for _, text in units.values()), None)


def is_amount(text: str) -> bool:
    return is_number(_strip_currency(text))


def holds_amounts(sheet: Sheet, column: int, least_share: float = 0.5) -> bool:
    """Return whether more than `least_share` of a column's first values are numbers, with or
    without a unit."""
    cells = sheet.cells[column]
    sample = cells.iloc[np.flatnonzero(~cells.isin(UNKNOWN))[:200]]
    amounts = int(sample.str.fullmatch(QUANTITY).sum())
    return column in sheet.faults or amounts > least_share * len(sample)


def _without_currencies(sheet: Sheet) -> Sheet:
    texts = pd.array([*map(_strip_currency, sheet.cells[0].tolist())], dtype="str")
    return replace(sheet, cells=pd.DataFrame({0: texts}, sheet.cells.index))


def _strip_currency(text: str) -> str:
    """Return an amount without its currency. Text that is no amount stays as it is, for the
    message."""
    number = WHOLE.sub("", UNIT.sub("", SHORTENED.sub("", text), count=1))
    if negative := NEGATIVE.fullmatch(number):
        number = "-" + (negative[1] or negative[2] or "")
    return number if re.fullmatch(r"[^A-Za-z]+([eE][-+]?[0-9]+)?", number) else text
