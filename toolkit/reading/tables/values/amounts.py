"""A column of amounts to add up, such as money as people write it: `$1,200.50` or `1.200,50 €`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import MAX_PREC, Context, Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from toolkit.reading.tables.sheet import NO_VALUE, Sheet
from toolkit.reading.tables.values.currencies import CURRENCY, MONEY, currency_of
from toolkit.reading.tables.values.numbers import (
    EITHER_MARK,
    NO_BREAK,
    ONE_GROUP,
    is_number,
    plain_integers,
    read_numbers,
    with_decimal_mark,
)

Array = NDArray[Any]

NOTHING = rf"(?i:null|nan|none|<na>|\\N|n/d)|(?:{CURRENCY})? ?[-–—]* ?(?:{CURRENCY})?"
UNIT = re.compile(rf"\s*({CURRENCY}|%)\s*")
# As accountants write a negative, and as some write a whole amount: (12), 12- and 12.-
NEGATIVE, WHOLE = re.compile(r"\((.*)\)|(.*[0-9])[-−]"), re.compile(r"[.,][-–—]+$")
DOUBTFUL = f"[^0-9]*{ONE_GROUP}[^0-9]*"  # perhaps with a currency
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
    """Each row's amount is its `units` over ten to the power of `places`. A blank one is 0."""

    units: Array
    places: int
    is_blank: Array
    currency: str | None
    are_computed: bool = False  # so that their last digits mean nothing

    def exactly(self, units: Array) -> Array:
        """Return integers or `Decimal`s, for some units or their sums."""
        return self._decimals(units, lambda number: number)

    def as_shown(self, units: Array) -> Array:
        """Do what `exactly` does, but round away the last digits of computed amounts."""
        if not self.are_computed:
            return self.exactly(units)
        largest = Decimal(int(np.abs(self.units).max())).adjusted() - self.places

        def rounded(number: Decimal) -> Decimal:
            last = min(-2, max(largest, number.adjusted()) + 1 - DIGITS_SHOWN)
            short = ANY_DIGITS.normalize(ANY_DIGITS.quantize(number, Decimal(1).scaleb(last)))
            return Decimal(f"{short:f}" if short else 0)

        return self._decimals(units, rounded)

    def _decimals(self, units: Array, finish: Callable[[Decimal], Decimal]) -> Array:
        if not self.places:
            return units
        numbers, distinct = pd.factorize(units)
        # With many places, a zero would print as 0E-12.
        places = (self.places if each or self.places <= 6 else 0 for each in distinct)
        decimals = (Decimal(f"{each}e-{at}") for each, at in zip(distinct, places, strict=True))
        return np.array([*map(finish, decimals)], object).take(numbers)


def read_amounts(sheet: Sheet, column: int) -> Amounts:
    cells = sheet.needed(column)
    is_blank = cells.str.fullmatch(NOTHING).to_numpy()
    filled = sheet.column_alone(column).only(~is_blank)
    currency = _one_unit(filled, sheet.formats_of(column))
    places = 0
    are_computed = False
    filled = _with_mark_of_money(with_decimal_mark(filled, [0]), currency)
    if plain := plain_integers(filled, 0):
        found, places = plain
    elif len(filled.cells):
        which, distinct = filled.distinct()
        numbers = read_numbers(_bare(distinct), 0, sheet.title(column))
        places = max(0, *(-int(number.as_tuple().exponent) for number in numbers))
        are_exact = distinct.values is not None and Decimal in map(type, distinct.values[0])
        are_computed = not are_exact and places > 4 and any(map(_has_noise, numbers))
        ratios = map(Decimal.as_integer_ratio, numbers)
        found = np.array([above * 10**places // below for above, below in ratios], object)[which]
    else:
        found = np.empty(0, np.int64)
    is_small = int(np.abs(found).max(initial=0)) * len(found) < MOST_IN_64_BITS
    units = np.zeros(len(cells), np.int64 if is_small else object)
    units[~is_blank] = found
    if currency == "%":
        return Amounts(units, places + 2, is_blank, None, are_computed)
    return Amounts(units, places, is_blank, currency, are_computed)


def _has_noise(number: Decimal) -> bool:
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
    grouped = cells[cells.str.fullmatch(DOUBTFUL)]
    if grouped.empty:
        return sheet
    other_mark = "." if re.search(",[0-9]", grouped.iloc[0]) else ","
    return replace(sheet, marks=other_mark if currency else EITHER_MARK)


def _one_unit(sheet: Sheet, formats: "pd.Series[str]") -> str | None:
    """Return the column's currency, or `%`. Amounts that have none are taken to be in it."""
    cells, title = sheet.cells[0], sheet.title(0)
    written = cells.str.replace(f"[-−–—+()0-9.,'’ {NO_BREAK}]+", "", regex=True)
    written = written.mask(written == "", formats.reindex(cells.index, fill_value=""))
    firsts = written.reset_index(drop=True).drop_duplicates()
    units = {
        currency_of(text): (row, text) for row, text in firsts[::-1].items() if UNIT.fullmatch(text)
    }
    if "%" in units and (firsts == "").any():
        units["plain numbers"] = (int(firsts.index[firsts == ""][0]), "a plain number")
    if len(units) > 1:
        (_, first), (row, second), *_ = sorted(units.values())
        raise sheet.error(
            int(row),  # type: ignore[call-overload]
            f"{title} has {second} here and {first} above, and two currencies or units cannot be "
            "added. Convert them to one.",
        )
    return next((text for _, text in units.values()), None)


def is_amount(text: str) -> bool:
    return is_number(_bare_number(text))


def holds_amounts(sheet: Sheet, column: int, least_share: float = 0.5) -> bool:
    """Return whether over a share of a column's values are amounts, if perhaps with a unit."""
    cells = sheet.cells[column]
    sample = cells.iloc[np.flatnonzero(~cells.isin(UNKNOWN))[:200]]
    amounts = int(sample.str.fullmatch(QUANTITY).sum())
    return column in sheet.faults or amounts > least_share * len(sample)


def _bare(sheet: Sheet) -> Sheet:
    texts = pd.array([*map(_bare_number, sheet.cells[0].tolist())], dtype="str")
    return replace(sheet, cells=pd.DataFrame({0: texts}, sheet.cells.index))


def _bare_number(text: str) -> str:
    """Return an amount without its currency. Text that is no amount stays as it is, for the
    message."""
    number = WHOLE.sub("", UNIT.sub("", SHORTENED.sub("", text), count=1))
    if negative := NEGATIVE.fullmatch(number):
        number = "-" + (negative[1] or negative[2] or "")
    return number if re.fullmatch(r"[^A-Za-z]+([eE][-+]?[0-9]+)?", number) else text
