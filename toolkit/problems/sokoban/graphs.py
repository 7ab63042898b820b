"""Sokoban's graphs, from sweeps: the whole, or what lies between the start and the goal."""

from collections.abc import Callable
from typing import Any

import numpy as np

from toolkit.errors import too_many_states
from toolkit.model import Array, ProblemGraph
from toolkit.problems.sokoban.search import UNSEEN, WALL, BreadthFirstSearch, States
from toolkit.problems.sokoban.warehouse import STEPS, Warehouse

LAYOUTS_AT_ONCE = 1 << 14

MakeState = Callable[[int, int], Any]


def whole(house: Warehouse, by_pushes: bool, limit: int, make: MakeState) -> ProblemGraph:
    sweep = BreadthFirstSearch(house, house.wall, by_pushes, pulling=False)
    sweep.begin(sweep.key_of(house.crates)[None], np.array([house.player]))
    while len(sweep.frontier.players):
        if (sweep.layouts.size if by_pushes else sweep.size) > limit:
            raise too_many_states(limit)
        sweep.advance()
    return _graph(house, sweep, limit, make)


def within(
    house: Warehouse, by_pushes: bool, limit: int, make: MakeState, slack: int
) -> ProblemGraph | None:
    """Push from the start and pull from the goal until the two meet, and then `slack` further.
    Every path that is short enough crosses a state that both have reached."""
    if (house.crates | house.goals) >> house.live:
        return None
    forward = BreadthFirstSearch(house, house.live, by_pushes, False)
    backward = BreadthFirstSearch(house, house.live, by_pushes, True)
    kept = BreadthFirstSearch(house, house.live, by_pushes, False)
    forward.begin(forward.key_of(house.crates)[None], np.array([house.player]))
    free = np.array([cell for cell in range(house.wall) if not house.goals >> cell & 1])
    backward.begin(np.tile(backward.key_of(house.goals), (len(free), 1)), free)
    meetings = _Meetings(forward, backward)
    meetings.look_from(forward)
    while not meetings.found or slack > 0:
        if meetings.found:
            slack -= 1
        open_sweeps = [each for each in (forward, backward) if len(each.frontier.players)]
        if len(open_sweeps) < 2 and not meetings.found:
            return None
        if len(open_sweeps) < 2:  # one has seen all that there is, so its depth is free
            (backward if open_sweeps == [forward] else forward).depth += slack + 1
            break
        sweep = min(open_sweeps, key=lambda each: len(each.frontier.players))
        sweep.advance(meetings.other[sweep])
        meetings.look_from(sweep)
    keys, players = map(np.concatenate, zip(*meetings.found, strict=True))
    for sweep in (forward, backward):
        _trace(house, sweep, keys, players, kept, limit)
    return _graph(house, kept, limit, make)


class _Meetings:
    """The states that both sweeps have reached. Each layout is looked up in the other just once."""

    def __init__(self, forward: BreadthFirstSearch, backward: BreadthFirstSearch) -> None:
        self.other = {forward: backward, backward: forward}
        self.twins = {sweep: np.empty(0, np.int32) for sweep in self.other}
        self.found: list[tuple[Array, Array]] = []
        self._pair_up(backward)

    def look_from(self, sweep: BreadthFirstSearch) -> None:
        self._pair_up(sweep)
        states = sweep.frontier.only(np.flatnonzero(self.twins[sweep][sweep.frontier.layouts] >= 0))
        depths = self.other[sweep].depths(self.twins[sweep][states.layouts], states.players)
        if len((met := states.only(depths >= 0)).players):
            self.found.append((sweep.layouts.keys[met.layouts], met.players))

    def _pair_up(self, sweep: BreadthFirstSearch) -> None:
        other, known = self.other[sweep], len(self.twins[sweep])
        twins = other.layouts.find(sweep.layouts.keys[known:]).astype(np.int32)
        self.twins[sweep] = np.append(self.twins[sweep], twins)
        shared = np.flatnonzero((twins >= 0) & (twins < len(self.twins[other])))
        self.twins[other][twins[shared]] = known + shared


def _trace(
    house: Warehouse,
    sweep: BreadthFirstSearch,
    keys: Array,
    players: Array,
    kept: BreadthFirstSearch,
    limit: int,
) -> None:
    """From the meetings back to where a sweep began, keep the states that it reached in time."""
    back = BreadthFirstSearch(house, house.live, sweep.by_pushes, not sweep.pulling)
    back.begin(keys, players)
    while len(back.frontier.players):
        keys, players = back.layouts.keys[back.frontier.layouts], back.frontier.players
        depths = sweep.depths(sweep.layouts.find(keys), players)
        in_time = (depths >= 0) & (depths <= sweep.depth - back.depth)
        kept.size += len(kept.enter(keys[in_time], players[in_time]).players)
        if (kept.layouts.size if sweep.by_pushes else kept.size) > limit:
            raise too_many_states(limit, "the corridor of shortest paths")
        back.frontier = back.frontier.only(in_time)
        back.advance()


def _graph(
    house: Warehouse, sweep: BreadthFirstSearch, limit: int, make: MakeState
) -> ProblemGraph:
    """Return the states in a sweep's table, and every move between two of them."""
    table, keys = sweep.table[: sweep.layouts.size], sweep.layouts.keys
    reached = (table != UNSEEN) & (table < WALL)
    lowest = _lowest_cells(house, reached) if sweep.by_pushes else None
    own = reached if lowest is None else reached & (lowest == np.arange(sweep.width))
    places = np.flatnonzero(own)
    if len(places) > limit:
        raise too_many_states(limit)

    def vertices(layouts: Array, players: Array) -> Array:
        cells = players if lowest is None else lowest[layouts, players]
        return np.searchsorted(places, np.int64(sweep.width) * layouts + cells)

    edges = []
    for first in range(0, len(table), LAYOUTS_AT_ONCE):
        layouts, players = np.nonzero(reached[first : first + LAYOUTS_AT_ONCE])
        states = States(layouts + first, players)
        tails, shoves = vertices(*states), sweep.pushes(states)
        after = States(sweep.layouts.find(shoves.keys), shoves.players)
        made = np.flatnonzero(sweep.depths(*after) >= 0)
        moves = shoves.ways[made] + 4 * (after.players[made] if sweep.by_pushes else 1)
        edges.append((tails[shoves.makers[made]], vertices(*after.only(made)), moves))
        for way, beside in enumerate([] if sweep.by_pushes else sweep.beside):
            made = np.flatnonzero(reached[states.layouts, beside[players]])
            heads = vertices(states.layouts[made], beside[players[made]])
            edges.append((tails[made], heads, np.full(len(made), way)))

    def state(vertex: int) -> Any:
        layout, player = divmod(int(places[vertex]), sweep.width)
        return make(int.from_bytes(keys[layout].tobytes(), "little"), player)

    start, goal = sweep.layouts.find(np.stack([*map(sweep.key_of, (house.crates, house.goals))]))
    tails, heads, moves = map(np.concatenate, zip(*edges, strict=True))
    return ProblemGraph(
        size=len(places),
        tails=tails,
        heads=heads,
        moves=moves.astype(np.int32),
        labels=_push_names(house) if sweep.by_pushes else [*STEPS, *map(str.upper, STEPS)],
        state=state,
        start=int(vertices(start, np.array(house.player))),
        goals=np.flatnonzero(places // sweep.width == goal),
    )


def _lowest_cells(house: Warehouse, reached: Array) -> Array:
    """Return, for each layout and cell, the lowest cell that the player can walk to from there."""
    wall, is_open = house.wall, np.ascontiguousarray(reached.T)
    lowest = np.where(is_open, np.arange(wall + 1, dtype=np.uint16)[:, None], np.uint16(wall))
    order = sorted(range(wall), key=house.squares.__getitem__)
    is_settled = False
    while not is_settled:
        before = lowest.sum(dtype=np.int64)
        for cell in (*order, *reversed(order)):
            around = lowest[[cell, *(beside[cell] for beside in house.beside)]].min(axis=0)
            np.copyto(lowest[cell], around, where=is_open[cell])
        is_settled = lowest.sum(dtype=np.int64) == before
    return lowest.T


def _push_names(house: Warehouse) -> list[str]:
    names = [*house.names, ""]
    return [f"{names[c]}-{names[beside[c]]}" for c in range(house.wall) for beside in house.beside]
