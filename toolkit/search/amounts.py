"""What a move uses besides its cost: a toll, a permeable wall, or a mechanic of a game."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from toolkit.errors import InputError
from toolkit.search.arrays import Array
from toolkit.search.costs import (
    WHOLE,
    Cost,
    Exact,
    Unit,
    as_integers,
    exact,
    of_each_edge,
    spent_exactly,
)

Uses = str | Iterable[str] | Mapping[str, Cost] | None


class Amount(NamedTuple):
    """How much of one thing each edge of a graph uses, as whole numbers of a unit."""

    values: Array
    unit: Unit = WHOLE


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
        number = spent_exactly(amount) if isinstance(amount, float) else amount
        value = exact(number) if isinstance(number, Hashable) else None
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
        used, unit = as_integers([each.get(name, 0) for each in uses])
        values = used.astype(np.int8)[sorts] if used.max() <= 1 else of_each_edge(used, sorts)
        amounts[name] = Amount(values, unit)
    return amounts
