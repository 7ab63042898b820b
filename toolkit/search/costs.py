"""Costs, and when two sums of them tie.

A graph holds its costs as integers, which its unit scales, so 0.1 + 0.2 ties with 0.3 exactly.
But a float such as 0.3333333333333333 is *computed*: it carries a rounding error. If any cost is
computed, two sums tie where rounding can explain their difference.

A *cost* is a number in the graph's unit, and a *length* is that number as the user reads it.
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
from toolkit.search.arrays import Array
from toolkit.search.rounding import EPSILON, FEWEST_DIGITS, is_computed, rounded_up, rounding_errors
from toolkit.type_names import Distance

Cost = int | Decimal | Fraction | float
Exact = int | Fraction
Length = TypeVar("Length", bound=Cost)
Sum = TypeVar("Sum", float, Array)  # of costs, in a graph's unit

MAX_DIGITS = 300  # on either side of the decimal mark
IRRATIONAL_TOLERANCE = 0.001
EXACT_SUM = 2**52  # below it, igraph's doubles add without error
WIDEST_TOLERANCE = 1e-10  # of a computed length, for all its additions
WIDEST_RANGE = 1e6  # of the costs that are added as floats, from the small ones to the largest
CYCLE_TOLERANCES = 100  # how many edges' tolerances may add up around a cycle


@dataclass(frozen=True)
class Unit:
    """The scale of a graph's integer costs: a cost of `denominator` is a length of 1."""

    denominator: int = 1
    is_computed: ClassVar[bool] = False  # True if costs were rounded, so that unequal sums may tie
    holds_floats: ClassVar[bool] = False

    def highest_tie(self, cost: Sum) -> Sum:
        """Return the highest sum of costs that counts as equal to this one: for exact costs,
        itself. Sums are always compared as `a <= highest_tie(b)`."""
        return cost

    def as_addable(self, cost: float) -> float:
        """Convert a sum from igraph or numpy to the Python type in which costs add exactly."""
        return int(cost)

    def length(self, cost: float) -> Cost:
        """Return the length that a cost stands for: an integer, a decimal or else a fraction."""
        cost = int(cost)
        if self.denominator == 1:
            return cost
        length = Fraction(cost, self.denominator)
        if length.denominator == 1:
            return length.numerator
        # A fraction has a finite decimal if its denominator divides some power of ten.
        for places in range(1, length.denominator.bit_length() + 1):
            if 10**places % length.denominator == 0:
                return Decimal(f"{length * 10**places}e-{places}")
        return length

    def lengths(self, costs: Array) -> Array | None:
        """Do what `length` does for a whole array of costs, giving integers or floats, and NaN
        for `inf`. Return None if a float could not hold every digit of some length."""
        is_finite = np.isfinite(costs)
        if self.denominator == 1:
            return costs.astype(np.int64) if is_finite.all() else np.where(is_finite, costs, np.nan)
        largest = costs.max(initial=0, where=is_finite)
        # The decimal places that this unit needs. A float keeps 15 digits in all.
        places = next((count for count in range(16) if 10**count % self.denominator == 0), None)
        if places is None or largest / self.denominator * 10**places >= 1e15:
            return None
        lengths = np.where(is_finite, costs / self.denominator, np.nan)
        return lengths if (lengths % 1).any() else lengths.astype(np.int64)

    def exact_length(self, cost: float) -> Fraction:
        """Return the length that a cost stands for, as a fraction."""
        return Fraction(self.as_addable(cost)) / self.denominator

    def cost(self, length: Exact) -> float:
        """Convert a length to this unit, rounding down: in tenths, 2.57 is a cost of 25."""
        return floor(length * self.denominator)

    def facts(self) -> dict[str, str]:
        """Return what a result says of how its lengths were compared."""
        return {}

    def are_tied(self, length: Cost | None, other: Cost | None) -> bool:
        """Return whether two lengths count as equal, as the float 0.1 and Decimal("0.1") do."""
        return exact(length) == exact(other)


class FloatUnit(Unit):
    """The scale of costs that were given as floats. Sums are exact, and only then rounded."""

    def length(self, cost: float) -> Cost:
        return int(cost) / self.denominator

    def lengths(self, costs: Array) -> Array | None:
        is_exact = self.denominator < 1e300 and float(self.denominator) == self.denominator
        return np.where(costs == inf, np.nan, costs / self.denominator) if is_exact else None


class ComputedUnit(Unit):
    """A unit of costs that were rounded. Their lengths are floats."""

    is_computed = True

    def facts(self) -> dict[str, str]:
        return {"ties": "within rounding"}

    def are_tied(self, length: Cost | None, other: Cost | None) -> bool:
        """Return whether two lengths differ by no more than rounding. None ties only with None."""
        if length is None or other is None:
            return length is other
        shorter, longer = sorted([float(length), float(other)])
        longest_tie = float(self.length(self.highest_tie(self.cost(Fraction(shorter)))))
        return longer <= nextafter(longest_tie, inf)  # one float more, for the conversions


@dataclass(frozen=True)
class ComputedFloats(ComputedUnit):
    """The unit of computed costs that are stored as floats.

    Two sums tie within two relative errors: `addition_error` from adding floats, and `cost_error`
    from the costs themselves. The second allows no more than `widest_margin` in all.
    """

    addition_error: float = 0
    cost_error: float = 0
    widest_margin: float = 0
    holds_floats = True

    def highest_tie(self, cost: Sum) -> Sum:
        minimum: Callable[..., Sum] = np.minimum if isinstance(cost, np.ndarray) else min
        return cost * (1 + self.addition_error) + minimum(
            cost * self.cost_error, self.widest_margin
        )

    def as_addable(self, cost: float) -> float:
        return float(cost)

    def length(self, cost: float) -> Cost:
        return float(cost)

    def lengths(self, costs: Array) -> Array | None:
        return np.where(costs == inf, np.nan, costs)

    def cost(self, length: Exact) -> float:
        return float(length)


@dataclass(frozen=True)
class ComputedIntegers(ComputedUnit):
    """The unit of computed costs that are stored as integers, since adding them as floats would
    lose the small ones. Sums tie within one part in `parts`, and at most `widest_margin`."""

    parts: int = 1
    widest_margin: int = 0

    def highest_tie(self, cost: Sum) -> Sum:
        """Add the rounding margin to a sum, or to each sum in an array."""
        add_margin: Any = (
            np.frompyfunc(self._tie, nin=1, nout=1) if isinstance(cost, np.ndarray) else self._tie
        )
        highest: Sum = add_margin(cost)
        return highest

    def _tie(self, cost: float) -> float:
        """Return a sum plus its margin: one part in `parts`, but at most `widest_margin`."""
        if cost == inf:
            return cost
        # -(-a // b) is a / b rounded up, with no float on the way.
        return int(cost) + min(-(-int(cost) // self.parts), self.widest_margin)

    def length(self, cost: float) -> Cost:
        return int(cost) / self.denominator

    def lengths(self, costs: Array) -> Array | None:
        return None


class Irrational(float):
    """A length with √2 in it, which no decimal gives exactly."""


INTEGER_UNIT = Unit()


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
    if value < 0:
        return None
    return value.numerator if value.denominator == 1 else value


def try_parse_amount(given: object) -> Exact | None:
    """Return a number of 0 or more, or its text, as an exact number. Return None for all else."""
    with suppress(ArithmeticError, TypeError):
        return exact(Decimal(given) if isinstance(given, str) else given)
    return None


def parse_amount(given: object, option: str) -> Exact:
    """Return an option's value exactly, or refuse it if it is not a number of 0 or more."""
    if (value := try_parse_amount(given)) is None:
        raise InputError(f"`{option}=` is {given}. Give a number, 0 or more, such as 4 or 2.5.")
    return value


def as_length(amount: Exact) -> Cost:
    """Return an exact number as users read it: 5/2 as Decimal("2.5"), but 1/3 as it is."""
    return Unit(amount.denominator).length(amount.numerator)


def as_integers(costs: Sequence[Cost]) -> tuple[Array, Unit]:
    """Return costs as integers over their least common denominator, and the unit for that.

    For example, 1/2 and 1/3 give [3, 2] and `Unit(6)`.
    """
    denominator = 1
    integers = costs
    if set(map(type, costs)) - {int}:
        ratios = [cost.as_integer_ratio() for cost in costs]
        denominator = lcm(*{divisor for _, divisor in ratios})
        integers = [numerator * (denominator // divisor) for numerator, divisor in ratios]
    return np.array(integers, np.int64 if sum(integers) < EXACT_SUM else object), Unit(denominator)


def expand_to_edges(costs: Array, edge_types: Array) -> Array:
    """Return `costs[edge_types]`, as Python integers if doubles could not add them all exactly."""
    per_edge: Array = costs[edge_types]
    is_too_large = (
        np.issubdtype(per_edge.dtype, np.signedinteger) and per_edge.sum(dtype=float) >= EXACT_SUM
    )
    return per_edge.astype(object) if is_too_large else per_edge


def as_costs(
    numbers: Sequence[Cost], are_written: bool = False, most_moves: int | None = None
) -> tuple[Array, Unit]:
    """Return numbers of 0 or more as a graph holds them, with their unit.

    A float may be computed. So may a `Decimal`, but only if the numbers `are_written` in a file.
    `most_moves` bounds the moves of a path, and is needed if a path can pay one cost many times.
    """
    types = set(map(type, numbers))
    inexact_types = {float, Decimal} if are_written else {float}
    candidates: Iterator[Any] = (number for number in numbers if type(number) in inexact_types)
    if types & inexact_types and any(map(is_computed, candidates)):
        return computed_costs(numbers, most_moves)
    if float not in types:
        return as_integers(numbers)
    costs, unit = as_integers([exact(number) or 0 for number in numbers])
    return costs, FloatUnit(unit.denominator) if types <= {int, float} else unit


def computed_costs(
    numbers: Sequence[Cost] | NDArray[np.float64], most_moves: int | None = None
) -> tuple[Array, Unit]:
    """Return costs of which some carry rounding errors, and a unit that lets their sums tie.

    Two sums may each be off by the rounding of their costs and, in floats, of each addition. The
    costs stay floats, unless they differ so much in size that adding would lose the small ones:
    then they become Python integers. `most_moves` is as in `as_costs`.
    """
    floats = np.asarray(numbers, float)
    if not len(positive := floats[floats > 0]):
        return floats, ComputedFloats(cost_error=EPSILON)
    errors = rounding_errors(positive)
    relative_error = 2 * max(float((errors / positive).max()), EPSILON)
    total_error = 2 * float(errors.sum() if most_moves is None else errors.max() * most_moves)
    # Floats serve unless the largest cost dwarfs the smallest, not counting a few tiny outliers.
    outliers = len(positive) // 10_000
    if positive.max() <= WIDEST_RANGE * np.partition(positive, outliers)[outliers]:
        addition_error = min((most_moves or len(floats)) * EPSILON, WIDEST_TOLERANCE)
        return floats, ComputedFloats(
            addition_error=addition_error, cost_error=relative_error, widest_margin=total_error
        )
    originals = numbers.tolist() if isinstance(numbers, np.ndarray) else numbers
    costs, unit = as_integers([exact(number) or 0 for number in originals])
    widest_margin = ceil(Fraction(total_error) * unit.denominator)
    return costs.astype(object), ComputedIntegers(
        unit.denominator, int(1 / relative_error), widest_margin
    )


def floats_as_costs(floats: NDArray[np.float64]) -> tuple[Array, Unit]:
    """Do what `as_costs` does for an array of floats, usually without a Python loop.

    It looks for the least power of ten that makes them all whole: 0.5 and 1.25 become 50 and 125
    hundredths.
    """
    # A sample of about 100 usually shows whether the costs are computed.
    if any(map(is_computed, floats[:: 1 + len(floats) // 100].tolist())):
        return computed_costs(floats)
    for places in range(FEWEST_DIGITS):
        scaled = (floats * 10**places).round()
        if scaled.max(initial=0) >= 10 ** (FEWEST_DIGITS - 1) or scaled.sum() >= EXACT_SUM:
            break
        if (scaled / 10**places == floats).all():
            return scaled.astype(np.int64), FloatUnit(10**places)
    return as_costs(floats.tolist())


def parse_budget(given: object, option: str = "budget") -> Exact:
    """Return the user's budget as an exact number, or refuse it if it is not one of 0 or more.

    One with a rounding error is raised a little, so that what truly fits it still does:
    0.3333333333333333 gives 0.33333333333335.
    """
    most = parse_amount(given, option)
    if isinstance(given, float | str) and is_computed(written := Decimal(str(given))):
        return parse_amount(rounded_up(written), option)
    return most


def as_python_numbers(distances: Array, unit: Unit = INTEGER_UNIT) -> list[Distance]:
    """Return distances to which costs can be added without rounding. `inf` stays as it is."""
    return [
        distance if distance == inf else unit.as_addable(distance)
        for distance in distances.tolist()
    ]


def is_negligible_cost(unit: Unit, costs: Array, distances: Distance) -> NDArray[np.bool_]:
    """Return which costs are 0, or so small that they vanish in rounding at these distances.

    Only such edges can form a cycle on shortest paths.
    """
    highest = (
        CYCLE_TOLERANCES * (unit.highest_tie(distances) - distances) if unit.is_computed else 0
    )
    return np.asarray(costs <= highest, bool)


def is_same_length(length: Cost | None, expected: Decimal, unit: Unit = INTEGER_UNIT) -> bool:
    """Return whether a length matches the expected one, which may itself have been rounded."""
    if isinstance(length, Irrational):
        return abs(length - float(expected)) <= IRRATIONAL_TOLERANCE
    if unit.is_computed and length is not None and expected > 0:
        (error,) = rounding_errors(np.array([expected], float))
        if abs(float(length) - float(expected)) <= error:
            return True
    return unit.are_tied(length, float(expected) if isinstance(length, float) else expected)


def least_of_ties(
    values: Iterable[Length], are_tied: Callable[[Length, Length], bool]
) -> dict[Length, Length]:
    """Map each value to the least of the values that it ties with.

    Each value is compared with its group's least, so a chain of near ties does not form one group.
    """
    least_by_value: dict[Length, Length] = {}
    least = None
    for value in sorted(set(values)):
        if least is None or not are_tied(least, value):
            least = value
        least_by_value[value] = least
    return least_by_value
