"""What a move uses besides its cost: a toll, a permeable wall, or a mechanic of a game."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from toolkit.errors import InputError
from toolkit.search.arrays import Array
from toolkit.search.costs import (
    INTEGER_UNIT,
    ComputedIntegers,
    Cost,
    Exact,
    Unit,
    as_integers,
    as_length,
    exact,
    expand_to_edges,
)
from toolkit.search.rounding import RoundedDown, is_computed

Uses = str | Iterable[str] | Mapping[str, Cost] | None


class Amount(NamedTuple):
    """How much of one thing each edge of a graph uses, as whole numbers of a unit."""

    values: Array
    unit: Unit = INTEGER_UNIT


@dataclass(frozen=True)
class SpentUnit(ComputedIntegers):
    """The unit of amounts that carry rounding errors, such as 0.3333333333333333.

    Each amount is rounded down, so that three thirds fit a budget of 1. Two totals tie if
    rounding can explain their difference.
    """

    def length(self, cost: float) -> Cost:
        """Return the decimal with the fewest digits between a total and the highest that ties
        with it. So three thirds, whose rounded sum is 0.99999999999996, read as 1."""
        least, most = self.exact_length(cost), self.exact_length(self.highest_tie(cost))
        scale = 1
        while (rounded := Fraction(ceil(least * scale), scale)) > most and least < most:
            scale *= 10
        return as_length(min(rounded, most))


def amount_rounded_down(number: object) -> Exact | None:
    """Return an amount as an int or a Fraction, or None if it is not a number of 0 or more.

    A short float is taken as written: 0.1 gives 1/10. One with a rounding error is lowered in
    its 14th digit, to be surely below its true value: 0.3333333333333333 gives 0.33333333333332.
    Amounts that truly fit a budget then never pass it by rounding.
    """
    if not isinstance(number, Hashable) or (value := exact(number)) is None:
        return None
    return RoundedDown.of(number) if isinstance(number, float) and is_computed(number) else value


def unit_of_totals(unit: Unit, amounts: Iterable[Exact], most_moves: int) -> Unit:
    """Return the unit in which to compare sums of up to `most_moves` of these amounts.

    That is `unit` itself if all are exact. If any was rounded down, it has the same scale, and
    lets two sums tie that differ by no more than the rounding can explain.
    """
    if not (rounded := [amount for amount in amounts if isinstance(amount, RoundedDown)]):
        return unit
    # No amount is off by more than one part in `parts`, and no sum by more than `widest_margin`.
    parts = floor(min(amount / amount.error for amount in rounded))
    widest_margin = ceil(most_moves * max(amount.error for amount in rounded) * unit.denominator)
    return SpentUnit(unit.denominator, parts, widest_margin)


def total_amount(amounts: Sequence[Exact]) -> Cost:
    """Return the sum of what some moves spend, as users read it."""
    integers, unit = as_integers(amounts)
    return unit_of_totals(unit, amounts, len(amounts)).length(integers.sum())


def amounts_used(uses: Uses) -> dict[str, Exact]:
    """Return what a move uses, by name. A bare name uses 1 each time that it is given.

    >>> amounts_used("push"), amounts_used(["push", "fill"]), amounts_used({"fuel": 2})
    ({'push': 1}, {'push': 1, 'fill': 1}, {'fuel': 2})
    """
    pairs: Iterable[tuple[object, object]]
    if isinstance(uses, Mapping):
        pairs = uses.items()
    elif isinstance(uses, str) or not isinstance(uses, Iterable):
        pairs = [] if uses is None else [(uses, 1)]
    else:
        names = [*uses]
        pairs = [(name, names.count(name)) for name in names]
    amounts = {}
    for name, amount in pairs:
        value = amount_rounded_down(amount)
        if not (isinstance(name, str) and name) or value is None:
            raise InputError(
                f"a move uses {uses!r}. Give a name, a list of names, or a dict of amounts by "
                "name, each 0 or more."
            )
        amounts[name] = value
    return amounts


def edge_amounts(uses: Sequence[dict[str, Exact]], edge_types: Array) -> dict[str, Amount]:
    """Return, for each name such as "fuel", how much of it each edge uses.

    Edge `e` is of the type `edge_types[e]`, and `uses[t]` has the amounts of type `t` by name.
    """
    amounts = {}
    for name in dict.fromkeys(name for used_by_type in uses for name in used_by_type):
        per_type = [used_by_type.get(name, 0) for used_by_type in uses]
        used, unit = as_integers(per_type)
        values = (
            used.astype(np.int8)[edge_types]
            if used.max() <= 1
            else expand_to_edges(used, edge_types)
        )
        amounts[name] = Amount(values, unit_of_totals(unit, per_type, len(edge_types)))
    return amounts
