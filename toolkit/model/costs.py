"""Costs are integers in a graph, so that ties are exact. A unit says what they mean."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import floor, lcm
from numbers import Rational, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from toolkit.errors import InputError

Cost = int | Decimal | Fraction | float
Exact = int | Fraction

MAX_DIGITS = 300  # on either side of the decimal mark
FLOAT_TOLERANCE = 0.001
EXACT_SUM = 2**52  # below it, igraph's doubles add without error


@dataclass(frozen=True)
class Unit:
    """An integer cost of `denominator` is a length of 1."""

    denominator: int = 1

    def length(self, cost: int) -> Cost:
        """A whole number, or else a decimal, or else a fraction."""
        if self.denominator == 1:
            return cost
        length = Fraction(cost, self.denominator)
        if length.denominator == 1:
            return length.numerator
        for places in range(1, length.denominator.bit_length() + 1):
            if 10**places % length.denominator == 0:
                return Decimal(f"{length * 10**places}e-{places}")
        return length

    def cost(self, length: Exact) -> int:
        """The most that can be spent within a length."""
        return floor(length * self.denominator)


WHOLE = Unit()


@lru_cache(maxsize=4096, typed=True)
def exact(number: object) -> Exact | None:
    """A number of 0 or more, and None for anything else. A float is the decimal that it prints."""
    if isinstance(number, bool) or not isinstance(number, Real | Decimal):
        return None
    if isinstance(number, Rational):
        value = Fraction(int(number.numerator), int(number.denominator))
    elif (written := Decimal(str(number))).is_finite() and abs(written.adjusted()) <= MAX_DIGITS:
        value = Fraction(written)
    else:
        return None
    return None if value < 0 else value.numerator if value.denominator == 1 else value


def exact_amount(given: object) -> Exact | None:
    """As `exact`, for anything that a user gives, text included."""
    with suppress(ArithmeticError, TypeError):
        return exact(Decimal(given) if isinstance(given, str) else given)
    return None


def amount(given: object, option: str) -> Exact:
    if (value := exact_amount(given)) is None:
        raise InputError(f"`{option}=` is {given}. Give a number, 0 or more, such as 4 or 2.5.")
    return value


def as_length(amount: Exact) -> Cost:
    return Unit(amount.denominator).length(amount.numerator)


def as_integers(costs: list[Exact]) -> tuple[NDArray[Any], Unit]:
    """In the coarsest unit that holds them all."""
    denominator = 1
    if set(map(type, costs)) - {int}:
        ratios = [(cost.numerator, cost.denominator) for cost in costs]
        denominator = lcm(*{below for _, below in ratios})
        costs = [above * (denominator // below) for above, below in ratios]
    return np.array(costs, np.int64 if sum(costs) < EXACT_SUM else object), Unit(denominator)


def is_same_length(found: Cost | None, expected: Decimal) -> bool:
    """A length with √2 in it is a float, which no decimal can give exactly."""
    if isinstance(found, float):
        return abs(found - float(expected)) <= FLOAT_TOLERANCE
    return found == expected
