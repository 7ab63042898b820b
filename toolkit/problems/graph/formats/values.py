"""Costs that come as values, and not as text."""

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any

import numpy as np

from toolkit.model import Array, Cost
from toolkit.search.costs import MAX_DIGITS, Unit, as_costs, exact, floats_as_costs


def costs_of_values(values: Sequence[object]) -> tuple[Array, Unit] | None:
    """Return some values as costs. Return None unless all are numbers or times, and 0 or more."""
    types = set(map(type, values))
    if types and types <= {float, np.float64}:
        floats = np.array(values, float)
        are_sound = (floats == 0) | ((floats > 10.0**-MAX_DIGITS) & (floats < 10.0**MAX_DIGITS))
        return floats_as_costs(floats) if are_sound.all() else None
    numbers: list[Any] = [*values] if types <= {int} else [*map(_as_number, values)]
    if None in numbers or min(numbers, default=0) < 0 or max(numbers, default=0) >= 10**MAX_DIGITS:
        return None
    return as_costs(numbers)


def _as_number(value: object) -> Cost | None:
    """Return a value as one of Python's own numbers. A time counts in seconds."""
    match value:
        case bool():
            return None
        case np.timedelta64():
            return _as_number(float(value / np.timedelta64(1, "s")))
        case timedelta():
            microseconds = Fraction(value // timedelta(microseconds=1), 10**6)
            return int(microseconds) if microseconds.denominator == 1 else float(microseconds)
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
