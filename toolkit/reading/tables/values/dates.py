"""A column of dates, in the forms that exports store them in."""

from __future__ import annotations

from functools import reduce

import pandas as pd

DAY = r"[0-9A-Za-z]{1,9}[-/.,\s]+[0-9A-Za-z]{1,9}[-/.,\s]+[0-9]{1,4}"
TIME = r"[ T]([0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?: ?[AaPp][Mm])?)(?:Z|\+00:?00)?"
YEAR_FIRST = ("%Y-%m-%d", "%Y-%b-%d")
NAMED_MONTH = ("%d-%b-%Y", "%d-%B-%Y", "%d-%b-%y", "%b-%d-%Y", "%B-%d-%Y")
ORDERS = {"day first": ("%d-%m-%Y", "%d-%m-%y"), "month first": ("%m-%d-%Y", "%m-%d-%y")}
# Dates as numbers: Excel's count of days, 20240131, and the milliseconds of pandas' JSON.
SERIAL, COMPACT, MILLISECONDS = r"[0-9]{4,5}(\.[0-9]+)?", "(19|20)[0-9]{6}", "-?[0-9]{8,10}000"


def date_readings(texts: pd.Series[str]) -> dict[str, pd.Series[pd.Timestamp]]:
    """Parse dates both "day first" and "month first", and return the reading that parses more
    cells, or both if they tie. A cell that is no date is NaT. With no dates, return no reading."""
    is_dated = texts.str.fullmatch(f"{DAY}({TIME})?|{SERIAL}|{COMPACT}|{MILLISECONDS}")
    if not is_dated.any():
        return {}
    # Parse each distinct cell once, as a day and a time. Row i has the cell `distinct[codes[i]]`.
    codes, distinct = texts.where(is_dated, "").factorize()
    cells = pd.Series(distinct)
    parts = cells.str.extract(f"^({DAY})(?:{TIME})?$").fillna("")
    days = parts[0].str.replace(r"[-/.,\s]+", "-", regex=True)
    clock = pd.to_datetime(parts[1], format="mixed", errors="coerce")
    time = (clock - clock.dt.normalize()).fillna(pd.Timedelta(0))
    unambiguous = _parse_with_first_fitting_format(days, (*YEAR_FIRST, *NAMED_MONTH)).combine_first(
        _parse_numeric_dates(cells)
    )
    readings = {
        order: (
            unambiguous.combine_first(_parse_with_first_fitting_format(days, formats)) + time
        ).dt.round("s")
        for order, formats in ORDERS.items()
    }
    most = max(dates.count() for dates in readings.values())
    return {
        order: dates.take(codes).set_axis(texts.index)
        for order, dates in readings.items()
        if dates.count() == most
    }


def _parse_with_first_fitting_format(
    days: pd.Series[str], formats: tuple[str, ...]
) -> pd.Series[pd.Timestamp]:
    """Parse each cell with the first of the formats that fits it, or as NaT if none does."""
    attempts = (pd.to_datetime(days, format=form, errors="coerce") for form in formats)
    return reduce(pd.Series.combine_first, attempts)


def _parse_numeric_dates(cells: pd.Series[str]) -> pd.Series[pd.Timestamp]:
    """Parse dates that are stored as numbers: Excel's count of days (45322), the digits of a
    date (20240131), or milliseconds since 1970. Any other cell gives NaT."""

    def matching(pattern: str) -> pd.Series[str]:
        return cells.where(cells.str.fullmatch(pattern))

    days = pd.to_datetime(matching(SERIAL).astype(float), unit="D", origin="1899-12-30")
    compact = pd.to_datetime(matching(COMPACT), format="%Y%m%d", errors="coerce")
    stamps = pd.to_datetime(matching(MILLISECONDS).astype(float), unit="ms", errors="coerce")
    return days.combine_first(compact).combine_first(stamps)
