"""Exact costs. A graph holds them as integers, so that ties are exact, and its unit scales them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import floor, inf, lcm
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
    """The scale of a graph's integer costs: a cost of `denominator` is a length of 1."""

    denominator: int = 1

    def length(self, cost: int) -> Cost:
        """Return the length that a cost stands for: an integer, a decimal or else a fraction."""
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
        """Return the highest cost that does not pass a length."""
        return floor(length * self.denominator)


class FloatUnit(Unit):
    """The scale of costs that were given as floats. Sums are exact, and only then rounded."""

    def length(self, cost: int) -> Cost:
        return cost / self.denominator


class Irrational(float):
    """A length with √2 in it, which no decimal gives exactly."""


WHOLE = Unit()


@lru_cache(maxsize=4096, typed=True)
def exact(number: object) -> Exact | None:
    """Return a number of 0 or more exactly, and None for anything else.

    A float counts as the decimal that it prints as.
    """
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
    """Do what `exact` does for anything that a user gives, text included."""
    with suppress(ArithmeticError, TypeError):
        return exact(Decimal(given) if isinstance(given, str) else given)
    return None


def amount(given: object, option: str) -> Exact:
    """Return an option's value exactly, or refuse it if it is not a number of 0 or more."""
    if (value := exact_amount(given)) is None:
        raise InputError(f"`{option}=` is {given}. Give a number, 0 or more, such as 4 or 2.5.")
    return value


def as_length(amount: Exact) -> Cost:
    """Return a number as users read it: as a decimal, where it has one."""
    return Unit(amount.denominator).length(amount.numerator)


def as_integers(costs: Sequence[Exact | Decimal]) -> tuple[NDArray[Any], Unit]:
    """Return costs as whole numbers of the largest unit that holds them all, and that unit."""
    denominator = 1
    whole: Sequence[Any] = costs
    if set(map(type, costs)) - {int}:
        ratios = [cost.as_integer_ratio() for cost in costs]
        denominator = lcm(*{below for _, below in ratios})
        whole = [above * (denominator // below) for above, below in ratios]
    return np.array(whole, np.int64 if sum(whole) < EXACT_SUM else object), Unit(denominator)


def as_python_integers(distances: NDArray[Any]) -> list[Any]:
    """Return distances to which anything can be added without rounding. `inf` stays as it is."""
    return [each if each == inf else int(each) for each in distances.tolist()]


def is_same_length(found: Cost | None, expected: Decimal) -> bool:
    """Compare exactly, except a length with √2 in it."""
    if isinstance(found, Irrational):
        return abs(found - float(expected)) <= FLOAT_TOLERANCE
    return found == (float(expected) if isinstance(found, float) else expected)
