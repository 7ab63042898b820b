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
    WHOLE,
    ComputedIntegers,
    Cost,
    Exact,
    Unit,
    as_integers,
    as_length,
    exact,
    of_each_edge,
)
from toolkit.search.rounding import RoundedDown, is_computed

Uses = str | Iterable[str] | Mapping[str, Cost] | None


class Amount(NamedTuple):
    """How much of one thing each edge of a graph uses, as whole numbers of a unit."""

    values: Array
    unit: Unit = WHOLE


@dataclass(frozen=True)
class SpentUnit(ComputedIntegers):
    """The unit of computed amounts. Each is held as the least that it may stand for, so that three
    thirds fit a budget of 1, and a total ties with any other that it may stand for."""

    def length(self, cost: float) -> Cost:
        """Return the decimal with the fewest digits that a total may stand for."""
        least, most = self.exactly(cost), self.exactly(self.tie(cost))
        scale = 1
        while (rounded := Fraction(ceil(least * scale), scale)) > most and least < most:
            scale *= 10
        return as_length(min(rounded, most))


def least_amount(number: object) -> Exact | None:
    """Return what a move spends exactly, and None for anything but a number of 0 or more."""
    if not isinstance(number, Hashable) or (value := exact(number)) is None:
        return None
    return RoundedDown.of(number) if isinstance(number, float) and is_computed(number) else value


def unit_of_totals(unit: Unit, amounts: Iterable[Exact], most_moves: int) -> Unit:
    """Return a unit in which the totals of some amounts tie, if any of them was computed."""
    if not (rounded := [each for each in amounts if isinstance(each, RoundedDown)]):
        return unit
    parts = floor(min(each / each.error for each in rounded))
    widest_margin = ceil(most_moves * max(each.error for each in rounded) * unit.denominator)
    return SpentUnit(unit.denominator, parts, widest_margin)


def total_of(amounts: Sequence[Exact]) -> Cost:
    """Return the sum of what some moves spend, as users read it."""
    held, unit = as_integers(amounts)
    return unit_of_totals(unit, amounts, len(amounts)).length(held.sum())


def amounts_used(uses: Uses) -> dict[str, Exact]:
    """Return what a move uses, by name. A bare name uses 1 each time that it is given.

    >>> amounts_used("push"), amounts_used(["push", "fill"]), amounts_used({"fuel": 2})
    ({'push': 1}, {'push': 1, 'fill': 1}, {'fuel': 2})
    """
    given: Mapping[object, object]
    if isinstance(uses, Mapping):
        given = dict(uses.items())
    else:
        names: list[object] = [] if uses is None else [*uses] if _is_several(uses) else [uses]
        given = {name if isinstance(name, str) else None: names.count(name) for name in names}
    amounts = {}
    for name, amount in given.items():
        value = least_amount(amount)
        if not (isinstance(name, str) and name) or value is None:
            raise InputError(
                f"a move uses {uses!r}. Give a name, a list of names, or a dict of amounts by "
                "name, each 0 or more."
            )
        amounts[name] = value
    return amounts


def _is_several(uses: object) -> bool:
    return isinstance(uses, Iterable) and not isinstance(uses, str)


def by_name(uses: Sequence[dict[str, Exact]], sorts: Array) -> dict[str, Amount]:
    """Return an array over the edges for each name. Edge `e` uses `uses[sorts[e]]`."""
    amounts = {}
    for name in dict.fromkeys(name for each in uses for name in each):
        own = [each.get(name, 0) for each in uses]
        used, unit = as_integers(own)
        values = used.astype(np.int8)[sorts] if used.max() <= 1 else of_each_edge(used, sorts)
        amounts[name] = Amount(values, unit_of_totals(unit, own, len(sorts)))
    return amounts
