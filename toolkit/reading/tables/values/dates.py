"""A column of dates, in the forms that exports store them in."""

from __future__ import annotations

from typing import Any

import pandas as pd

DAY = r"[0-9A-Za-z]{1,9}[-/.,\s]+[0-9A-Za-z]{1,9}[-/.,\s]+[0-9]{1,4}"
TIME = r"[ T]([0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?: ?[AaPp][Mm])?)(?:Z|\+00:?00)?"
YEAR_FIRST = ("%Y-%m-%d", "%Y-%b-%d")
NAMED_MONTH = ("%d-%b-%Y", "%d-%B-%Y", "%d-%b-%y", "%b-%d-%Y", "%B-%d-%Y")
ORDERS = {"day first": ("%d-%m-%Y", "%d-%m-%y"), "month first": ("%m-%d-%Y", "%m-%d-%y")}
# Dates as numbers: Excel's count of days, 20240131, and the milliseconds of pandas' JSON.
SERIAL, COMPACT, MILLISECONDS = r"[0-9]{4,5}(\.[0-9]+)?", "(19|20)[0-9]{6}", "-?[0-9]{8,10}000"


def ways_to_read_dates(texts: pd.Series[str]) -> dict[str, pd.Series[Any]]:
    """Return the cells as dates, for each order of day and month that reads the most of them.
    A cell that is no date is NaT. Where none is a date, return nothing."""
    is_dated = texts.str.fullmatch(f"{DAY}({TIME})?|{SERIAL}|{COMPACT}|{MILLISECONDS}")
    if not is_dated.any():
        return {}
    numbers, distinct = texts.where(is_dated, "").factorize()
    cells = pd.Series(distinct)
    parts = cells.str.extract(f"^({DAY})(?:{TIME})?$").fillna("")
    days = parts[0].str.replace(r"[-/.,\s]+", "-", regex=True)
    clock = pd.to_datetime(parts[1], format="mixed", errors="coerce")
    time = (clock - clock.dt.normalize()).fillna(pd.Timedelta(0))
    certain = _first_fit(days, (*YEAR_FIRST, *NAMED_MONTH)).combine_first(_from_numbers(cells))
    ways = {
        order: (certain.combine_first(_first_fit(days, formats)) + time).dt.round("s")
        for order, formats in ORDERS.items()
    }
    most = max(dates.count() for dates in ways.values())
    return {
        order: dates.take(numbers).set_axis(texts.index)
        for order, dates in ways.items()
        if dates.count() == most
    }


def _first_fit(days: pd.Series[str], formats: tuple[str, ...]) -> pd.Series[Any]:
    first, *others = (pd.to_datetime(days, format=each, errors="coerce") for each in formats)
    for dates in others:
        first = first.combine_first(dates)
    return first


def _from_numbers(cells: pd.Series[str]) -> pd.Series[Any]:
    def of_form(pattern: str) -> pd.Series[str]:
        return cells.where(cells.str.fullmatch(pattern))

    days = pd.to_datetime(of_form(SERIAL).astype(float), unit="D", origin="1899-12-30")
    compact = pd.to_datetime(of_form(COMPACT), format="%Y%m%d", errors="coerce")
    stamps = pd.to_datetime(of_form(MILLISECONDS).astype(float), unit="ms", errors="coerce")
    return days.combine_first(compact).combine_first(stamps)
