"""What if people were removed or moved?"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.model.forests import cycles, forest
from toolkit.org.chart import VACANT, Chart, nearest_remaining
from toolkit.org.ids import TOP_MARKERS, Ids, as_text
from toolkit.org.roster import Roster
from toolkit.wording import listed


class Change(NamedTuple):
    """A removal or, with a manager, a move. A blank manager makes the person a top."""

    person: str | int
    manager: str | int | None = None
    place: str = ""  # where the change was written
    leaves: str = ""  # for a removal: the manager that its row names


@dataclass(frozen=True, eq=False)
class Outcome:
    """`kept` gives the post before for each post after; a removed top is among them, vacant."""

    roster: Roster
    before: Chart
    after: Chart
    kept: Array
    removed: Array  # for each post before


def apply_changes(roster: Roster, changes: Iterable[Change]) -> Outcome:
    """Apply the changes in order. Only the result must be free of cycles, so that two people
    can swap places. A team moves with its manager."""
    before = Chart.of(roster)
    parents, removed = before.parents.copy(), before.vacant.copy()
    for change in changes:
        try:
            _apply(before, parents, removed, change)
        except InputError as error:
            raise InputError(f"{change.place}: {error}" if change.place else str(error)) from None
    _require_acyclic(before, parents)
    closed = removed & (parents >= 0)
    kept = np.flatnonzero(~closed)
    renumbered = np.append((np.cumsum(~closed) - 1)[nearest_remaining(parents, closed)], -1)
    names, emptied = before.ids.names, removed & ~before.vacant
    ids = Ids([VACANT * bool(emptied[post]) + names[post] for post in kept.tolist()])
    rows = int((~removed[roster.posts[roster.posts >= 0]]).sum() + removed[kept].sum())
    after = replace(before, ids=ids, parents=renumbered[parents[kept]], rows=rows)
    return Outcome(roster, before, after, kept, removed)


def _apply(chart: Chart, parents: Array, removed: Array, change: Change) -> None:
    post = chart.find(change.person)
    if change.manager is None:
        named = chart.ids.find(as_text([change.leaves]))[0] if change.leaves else -1
        if named >= 0 and named not in (parents[post], chart.parents[post]):
            raise InputError("a removal takes no new manager. Move the reports first.")
        removed[post] = True
        return
    name = str(change.manager)
    to_top = name.lower() in TOP_MARKERS and name not in chart.ids.numbers
    manager = -1 if to_top else chart.find(name)
    vacant_top = manager >= 0 and parents[manager] < 0
    for who in (post,) if to_top or vacant_top else (post, manager):
        if removed[who]:
            raise InputError(
                f"{chart.ids.names[who]!r} was removed before this move. Put the move first."
            )
    parents[post] = manager


def _require_acyclic(chart: Chart, parents: Array) -> None:
    for members in cycles(forest(parents)) or _own_managers(parents):
        raise InputError(
            f"{chart.name}: the changes make a cycle of "
            f"{listed([chart.ids.names[post] for post in members])}. A team moves with its "
            "manager, so also move the new manager out of that team."
        )


def _own_managers(parents: Array) -> list[list[int]]:
    return [[post] for post in np.flatnonzero(parents == np.arange(len(parents))).tolist()]
