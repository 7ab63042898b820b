"""Costs, and when two sums of them tie.

A graph holds its costs as integers, which its unit scales, so 0.1 + 0.2 ties with 0.3 exactly.
But a float such as 0.3333333333333333 was *computed*, and stands for a number that it only comes
near. If any cost is such, two sums tie where rounding can explain their difference.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, inf, lcm, nextafter
from numbers import Rational, Real
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from toolkit.errors import InputError
from toolkit.search.rounding import EPSILON, FEWEST_DIGITS, is_computed, rounded_up, rounding_errors

Cost = int | Decimal | Fraction | float
Exact = int | Fraction
Length = TypeVar("Length", bound=Cost)
Sum = TypeVar("Sum", float, NDArray[Any])  # of costs, in a graph's unit

MAX_DIGITS = 300  # on either side of the decimal mark
FLOAT_TOLERANCE = 0.001
EXACT_SUM = 2**52  # below it, igraph's doubles add without error
WIDEST_TOLERANCE = 1e-10  # of a computed length, for all its additions
WIDEST_RANGE = 1e6  # of the costs that are added as floats, from the small ones to the largest
ROOM_FOR_A_CYCLE = 100


@dataclass(frozen=True)
class Unit:
    """The scale of a graph's integer costs: a cost of `denominator` is a length of 1."""

    denominator: int = 1
    is_computed: ClassVar[bool] = False  # True if costs were rounded, so that unequal sums may tie
    holds_floats: ClassVar[bool] = False

    def tie(self, cost: Sum) -> Sum:
        """Return the highest sum that ties with this one. All comparisons of sums go through it."""
        return cost

    def held(self, cost: float) -> float:
        """Return a sum from igraph or numpy as a number to which costs add without more error."""
        return int(cost)

    def length(self, cost: float) -> Cost:
        """Return the length that a cost stands for: an integer, a decimal or else a fraction."""
        cost = int(cost)
        if self.denominator == 1:
            return cost
        length = Fraction(cost, self.denominator)
        if length.denominator == 1:
            return length.numerator
        for places in range(1, length.denominator.bit_length() + 1):
            if 10**places % length.denominator == 0:
                return Decimal(f"{length * 10**places}e-{places}")
        return length

    def lengths(self, costs: NDArray[Any]) -> NDArray[Any] | None:
        """Return the lengths of an array of floats as integers or floats, with NaN for `inf`.
        Return None if that could lose digits."""
        is_finite = np.isfinite(costs)
        if self.denominator == 1:
            return costs.astype(np.int64) if is_finite.all() else np.where(is_finite, costs, np.nan)
        largest = costs.max(initial=0, where=is_finite)
        places = next((at for at in range(16) if not 10**at % self.denominator), None)
        if places is None or largest / self.denominator * 10**places >= 1e15:
            return None
        lengths = np.where(is_finite, costs / self.denominator, np.nan)
        return lengths if (lengths % 1).any() else lengths.astype(np.int64)

    def exactly(self, cost: float) -> Fraction:
        """Return the length that a cost stands for, as a fraction."""
        return Fraction(self.held(cost)) / self.denominator

    def cost(self, length: Exact) -> float:
        """Return the highest cost that does not pass a length."""
        return floor(length * self.denominator)

    def facts(self) -> dict[str, str]:
        """Return what a result says of how its lengths were compared."""
        return {}

    def are_tied(self, length: Cost | None, other: Cost | None) -> bool:
        """Compare two lengths, of which one may be a float and one a Decimal."""
        return exact(length) == exact(other)


class FloatUnit(Unit):
    """The scale of costs that were given as floats. Sums are exact, and only then rounded."""

    def length(self, cost: float) -> Cost:
        return int(cost) / self.denominator

    def lengths(self, costs: NDArray[Any]) -> NDArray[Any] | None:
        is_exact = (
            float(self.denominator) == self.denominator if self.denominator < 1e300 else False
        )
        return np.where(costs == inf, np.nan, costs / self.denominator) if is_exact else None


class ComputedUnit(Unit):
    """A unit of costs that were rounded. Their lengths are floats."""

    is_computed = True

    def facts(self) -> dict[str, str]:
        return {"ties": "within rounding"}

    def are_tied(self, length: Cost | None, other: Cost | None) -> bool:
        if length is None or other is None:
            return length is other
        shorter, longer = sorted([float(length), float(other)])
        return longer <= nextafter(float(self.length(self.tie(self.cost(Fraction(shorter))))), inf)


@dataclass(frozen=True)
class ComputedFloats(ComputedUnit):
    """Computed costs that are held as floats. Two sums may differ by a share of their size for the
    additions, and by another for the costs themselves, but never more than `widest_margin`."""

    of_adding: float = 0
    of_costs: float = 0
    widest_margin: float = 0
    holds_floats = True

    def tie(self, cost: Sum) -> Sum:
        lesser: Any = np.minimum if isinstance(cost, np.ndarray) else min
        highest: Sum = cost * (1 + self.of_adding) + lesser(
            cost * self.of_costs, self.widest_margin
        )
        return highest

    def held(self, cost: float) -> float:
        return float(cost)

    def length(self, cost: float) -> Cost:
        return float(cost)

    def lengths(self, costs: NDArray[Any]) -> NDArray[Any] | None:
        return np.where(costs == inf, np.nan, costs)

    def cost(self, length: Exact) -> float:
        return float(length)


@dataclass(frozen=True)
class ComputedIntegers(ComputedUnit):
    """Computed costs that are held as integers, since floats would lose the small ones beside the
    largest. Sums tie within one part in `parts`, and never by more than `widest_margin`."""

    parts: int = 1
    widest_margin: int = 0

    def tie(self, cost: Sum) -> Sum:
        tied: Any = np.frompyfunc(self._tie, 1, 1) if isinstance(cost, np.ndarray) else self._tie
        highest: Sum = tied(cost)
        return highest

    def _tie(self, cost: float) -> float:
        if cost == inf:
            return cost
        return int(cost) + min(-(-int(cost) // self.parts), self.widest_margin)

    def length(self, cost: float) -> Cost:
        return int(cost) / self.denominator

    def lengths(self, costs: NDArray[Any]) -> NDArray[Any] | None:
        return None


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


def as_integers(costs: Sequence[Cost]) -> tuple[NDArray[Any], Unit]:
    """Return costs as whole numbers of the largest unit that holds them all, and that unit."""
    denominator = 1
    whole: Sequence[Any] = costs
    if set(map(type, costs)) - {int}:
        ratios = [cost.as_integer_ratio() for cost in costs]
        denominator = lcm(*{below for _, below in ratios})
        whole = [above * (denominator // below) for above, below in ratios]
    return np.array(whole, np.int64 if sum(whole) < EXACT_SUM else object), Unit(denominator)


def of_each_edge(costs: NDArray[Any], sorts: NDArray[Any]) -> NDArray[Any]:
    """Return `costs[sorts]`, as Python integers if doubles could not add them all exactly."""
    spread: NDArray[Any] = costs[sorts]
    is_too_large = (
        np.issubdtype(spread.dtype, np.signedinteger) and spread.sum(dtype=float) >= EXACT_SUM
    )
    return spread.astype(object) if is_too_large else spread


def as_costs(
    numbers: Sequence[Cost], are_written: bool = False, most_moves: int | None = None
) -> tuple[NDArray[Any], Unit]:
    """Return numbers of 0 or more as a graph holds them, with their unit.

    A `Decimal` is exact, unless the numbers `are_written` in a file and so have no types. Give the
    `most_moves` of a path, if it may have one of the costs several times.
    """
    types = set(map(type, numbers))
    doubtful = {float, Decimal} if are_written else {float}
    if types & doubtful:
        candidates: Iterator[Any] = (number for number in numbers if type(number) in doubtful)
        if any(map(is_computed, candidates)):
            return computed_costs(numbers, most_moves)
    if float not in types:
        return as_integers(numbers)
    costs, unit = as_integers([exact(number) or 0 for number in numbers])
    return costs, FloatUnit(unit.denominator) if types <= {int, float} else unit


def computed_costs(
    numbers: Sequence[Cost] | NDArray[np.float64], most_moves: int | None = None
) -> tuple[NDArray[Any], Unit]:
    """Return costs, of which some were computed, with a unit that ties what rounding explains.

    Two sums may each be off by the rounding of their costs and, in floats, of each addition.
    """
    floats = np.asarray(numbers, float)
    if not len(positive := floats[floats > 0]):
        return floats, ComputedFloats(of_costs=EPSILON)
    errors = rounding_errors(positive)
    share = 2 * max(float((errors / positive).max()), EPSILON)
    in_all = 2 * float(errors.sum() if most_moves is None else errors.max() * most_moves)
    outliers = len(positive) // 10_000
    if positive.max() <= WIDEST_RANGE * np.partition(positive, outliers)[outliers]:
        of_adding = min((most_moves or len(floats)) * EPSILON, WIDEST_TOLERANCE)
        return floats, ComputedFloats(of_adding=of_adding, of_costs=share, widest_margin=in_all)
    given = numbers.tolist() if isinstance(numbers, np.ndarray) else numbers
    costs, unit = as_integers([exact(number) or 0 for number in given])
    widest_margin = ceil(Fraction(in_all) * unit.denominator)
    return costs.astype(object), ComputedIntegers(unit.denominator, int(1 / share), widest_margin)


def floats_as_costs(floats: NDArray[np.float64]) -> tuple[NDArray[Any], Unit]:
    """Do what `as_costs` does for an array, and usually with no step for each number."""
    if any(map(is_computed, floats[:: 1 + len(floats) // 100].tolist())):
        return computed_costs(floats)
    for places in range(FEWEST_DIGITS):
        scaled = (floats * 10**places).round()
        if scaled.max(initial=0) >= 10 ** (FEWEST_DIGITS - 1) or scaled.sum() >= EXACT_SUM:
            break
        if (scaled / 10**places == floats).all():
            return scaled.astype(np.int64), FloatUnit(10**places)
    return as_costs(floats.tolist())


def budget_of(given: object, option: str = "budget") -> Exact:
    """Return a budget as the user gives it, or refuse it. A computed one is rounded up."""
    most = amount(given, option)
    if isinstance(given, float | str) and is_computed(written := Decimal(str(given))):
        return amount(rounded_up(written), option)
    return most


def as_python_numbers(distances: NDArray[Any], unit: Unit = WHOLE) -> list[Any]:
    """Return distances to which costs can be added without rounding. `inf` stays as it is."""
    return [each if each == inf else unit.held(each) for each in distances.tolist()]


def is_free(unit: Unit, costs: NDArray[Any], distances: NDArray[Any] | float) -> NDArray[np.bool_]:
    """Return which costs could lie on a cycle of tight edges, at these distances from the start.

    Such a cycle costs no more than its edges' tolerances together, hence the room.
    """
    reached: Any = distances
    highest = ROOM_FOR_A_CYCLE * (unit.tie(reached) - reached) if unit.is_computed else 0
    return np.asarray(costs <= highest, bool)


def is_same_length(found: Cost | None, expected: Decimal, unit: Unit = WHOLE) -> bool:
    """Compare as the unit does, except a length with √2 in it. An expected length with many digits
    may have been rounded itself."""
    if isinstance(found, Irrational):
        return abs(found - float(expected)) <= FLOAT_TOLERANCE
    if unit.is_computed and found is not None and expected > 0:
        (error,) = rounding_errors(np.array([expected], float))
        if abs(float(found) - float(expected)) <= error:
            return True
    return unit.are_tied(found, float(expected) if isinstance(found, float) else expected)


def least_of_ties(
    values: Iterable[Length], are_tied: Callable[[Length, Length], bool]
) -> dict[Length, Length]:
    """Group the values that tie, and return for each the least of its group.

    `are_tied` is asked of a group's least value and a greater one, so that no group can drift.
    """
    least_by_value: dict[Length, Length] = {}
    least = None
    for value in sorted(set(values)):
        if least is None or not are_tied(least, value):
            least = value
        least_by_value[value] = least
    return least_by_value
