"""Costs that come as values, and not as text."""

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any

import numpy as np

from toolkit.model import Array, Cost
from toolkit.search.costs import MAX_DIGITS, Unit, as_costs, as_length, exact, floats_as_costs
from toolkit.search.rounding import is_computed

SECONDS = {  # in each of numpy's units of time that has a fixed length
    **{unit: Fraction(n) for unit, n in {"W": 604_800, "D": 86_400, "h": 3600, "m": 60}.items()},
    **{unit: Fraction(1, 1000**n) for n, unit in enumerate(["s", "ms", "us", "ns", "ps", "fs"])},
}


def costs_of_values(values: Sequence[object]) -> tuple[Array, Unit] | None:
    """Return some values as costs. Return None unless all are numbers or times, and 0 or more."""
    types = set(map(type, values))
    if types and types <= {float, np.float64}:
        floats = np.array(values, float)
        are_in_range = (floats == 0) | ((floats > 10.0**-MAX_DIGITS) & (floats < 10.0**MAX_DIGITS))
        return floats_as_costs(floats) if are_in_range.all() else None
    numbers: list[Any] = [*values] if types <= {int} else [*map(_as_number, values)]
    if None in numbers or min(numbers, default=0) < 0 or max(numbers, default=0) >= 10**MAX_DIGITS:
        return None
    return as_costs(numbers)


def _as_number(value: object) -> Cost | None:
    """Return a value as one of Python's own numbers, or None if it is no finite number or time.
    A time counts in seconds."""
    match value:
        case bool():
            return None
        case np.timedelta64():
            unit, count = np.datetime_data(value.dtype)
            if np.isnat(value) or unit not in SECONDS:
                return None
            return _seconds(int(value.astype(np.int64)) * count * SECONDS[unit])
        case timedelta():
            whole = (value.days * 86_400 + value.seconds) * 10**6 + value.microseconds
            nanoseconds = whole * 1000 + getattr(value, "nanoseconds", 0)  # which pandas adds
            return _seconds(nanoseconds * SECONDS["ns"])
        case Integral():
            return int(value)
        case Rational():
            return Fraction(value)
        case float() | np.floating():
            # As a double, a 32-bit float would gain digits that it never had.
            return None if exact(value) is None else float(str(value))
        case Decimal():
            return None if exact(value) is None else value
    return None


def _seconds(seconds: Fraction) -> Cost:
    """Return a number of seconds as an int if it is whole, as a float if that is short and
    exact, as 1.5 is, and else with all its digits."""
    if seconds.denominator == 1:
        return seconds.numerator
    is_short = exact(float(seconds)) == seconds and not is_computed(float(seconds))
    return float(seconds) if is_short else as_length(seconds)
