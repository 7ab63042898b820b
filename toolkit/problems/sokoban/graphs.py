"""Builds Sokoban's graphs: the whole, or the part between the start and the goal."""

import numpy as np

from toolkit.errors import too_many_states
from toolkit.model import Array, ProblemGraph
from toolkit.problems.sokoban.search import UNSEEN, WALL, BreadthFirstSearch, States
from toolkit.problems.sokoban.warehouse import STEPS, SokobanState, Warehouse

LAYOUTS_AT_ONCE = 1 << 14


def whole_graph(warehouse: Warehouse, by_pushes: bool, limit: int) -> ProblemGraph:
    search = BreadthFirstSearch(warehouse, warehouse.wall, by_pushes, pulling=False)
    search.begin(search.pack_crates(warehouse.crates)[None], np.array([warehouse.player]))
    while len(search.frontier.players):
        if (search.layouts.size if by_pushes else search.size) > limit:
            raise too_many_states(limit)
        search.advance()
    return _build_graph(warehouse, search, limit)


def corridor(warehouse: Warehouse, by_pushes: bool, limit: int, slack: int) -> ProblemGraph | None:
    """Return a graph that holds the paths within a slack, or None if the level has no solution.

    It pushes from the start and pulls from the goal until the two searches meet, and then goes
    `slack` further. Every path that is short enough crosses a state that both have reached.
    """
    if (warehouse.crates | warehouse.goals) >> warehouse.live_count:  # one is on a dead cell
        return None
    forward = BreadthFirstSearch(warehouse, warehouse.live_count, by_pushes, pulling=False)
    backward = BreadthFirstSearch(warehouse, warehouse.live_count, by_pushes, pulling=True)
    # This one never advances. Its table only collects the states of the corridor.
    kept = BreadthFirstSearch(warehouse, warehouse.live_count, by_pushes, pulling=False)
    forward.begin(forward.pack_crates(warehouse.crates)[None], np.array([warehouse.player]))
    ends = np.array([cell for cell in range(warehouse.wall) if not warehouse.goals >> cell & 1])
    backward.begin(np.tile(backward.pack_crates(warehouse.goals), (len(ends), 1)), ends)
    meetings = _Meetings(forward, backward)
    meetings.record_meetings(forward)
    while not meetings.found or slack > 0:
        if meetings.found:
            slack -= 1
        unfinished = [side for side in (forward, backward) if len(side.frontier.players)]
        if len(unfinished) < 2 and not meetings.found:
            return None
        if len(unfinished) < 2:  # one has seen all that there is, so its depth is free
            (backward if unfinished == [forward] else forward).depth += slack + 1
            break
        search = min(unfinished, key=lambda side: len(side.frontier.players))
        search.advance(meetings.other[search])
        meetings.record_meetings(search)
    keys, players = map(np.concatenate, zip(*meetings.found, strict=True))
    for search in (forward, backward):
        _trace_back(warehouse, search, keys, players, kept, limit)
    return _build_graph(warehouse, kept, limit)


class _Meetings:
    """The states that both searches have reached. A layout is looked up in the other only once."""

    def __init__(self, forward: BreadthFirstSearch, backward: BreadthFirstSearch) -> None:
        self.other = {forward: backward, backward: forward}
        self.counterparts = {search: np.empty(0, np.int32) for search in self.other}
        self.found: list[tuple[Array, Array]] = []
        self._match_layouts(backward)

    def record_meetings(self, search: BreadthFirstSearch) -> None:
        self._match_layouts(search)
        states = search.frontier.only(
            np.flatnonzero(self.counterparts[search][search.frontier.layouts] >= 0)
        )
        depths = self.other[search].depths(
            self.counterparts[search][states.layouts], states.players
        )
        if len((met := states.only(depths >= 0)).players):
            self.found.append((search.layouts.keys[met.layouts], met.players))

    def _match_layouts(self, search: BreadthFirstSearch) -> None:
        other, known = self.other[search], len(self.counterparts[search])
        matches = other.layouts.find(search.layouts.keys[known:]).astype(np.int32)
        self.counterparts[search] = np.append(self.counterparts[search], matches)
        shared = np.flatnonzero((matches >= 0) & (matches < len(self.counterparts[other])))
        self.counterparts[other][matches[shared]] = known + shared


def _trace_back(
    warehouse: Warehouse,
    search: BreadthFirstSearch,
    keys: Array,
    players: Array,
    kept: BreadthFirstSearch,
    limit: int,
) -> None:
    """Go from the meetings back to where a search began, and add to `kept` the states that it
    reached soon enough to lie on a path."""
    back = BreadthFirstSearch(warehouse, warehouse.live_count, search.by_pushes, not search.pulling)
    back.begin(keys, players)
    while len(back.frontier.players):
        keys, players = back.layouts.keys[back.frontier.layouts], back.frontier.players
        depths = search.depths(search.layouts.find(keys), players)
        in_time = (depths >= 0) & (depths <= search.depth - back.depth)
        kept.size += len(kept.enter(keys[in_time], players[in_time]).players)
        if (kept.layouts.size if search.by_pushes else kept.size) > limit:
            raise too_many_states(limit, "the corridor of shortest paths")
        back.frontier = back.frontier.only(in_time)
        back.advance()


def _build_graph(warehouse: Warehouse, search: BreadthFirstSearch, limit: int) -> ProblemGraph:
    """Return the states in a search's table, and every move between two of them."""
    table, keys = search.table[: search.layouts.size], search.layouts.keys
    reached = (table != UNSEEN) & (table < WALL)
    lowest = _lowest_cells(warehouse, reached) if search.by_pushes else None
    is_vertex = reached if lowest is None else reached & (lowest == np.arange(search.width))
    places = np.flatnonzero(is_vertex)
    if len(places) > limit:
        raise too_many_states(limit)

    def vertices(layouts: Array, players: Array) -> Array:
        cells = players if lowest is None else lowest[layouts, players]
        return np.searchsorted(places, np.int64(search.width) * layouts + cells)

    edges = []
    for first in range(0, len(table), LAYOUTS_AT_ONCE):
        layouts, players = np.nonzero(reached[first : first + LAYOUTS_AT_ONCE])
        states = States(layouts + first, players)
        tails, pushes = vertices(*states), search.pushes(states)
        after = States(search.layouts.find(pushes.keys), pushes.players)
        legal = np.flatnonzero(search.depths(*after) >= 0)
        # The number of a push in `labels`: after the four walks, or else among its cell's four.
        moves = pushes.directions[legal] + 4 * (after.players[legal] if search.by_pushes else 1)
        edges.append((tails[pushes.sources[legal]], vertices(*after.only(legal)), moves))
        for direction, neighbours in enumerate([] if search.by_pushes else search.neighbours):
            legal = np.flatnonzero(reached[states.layouts, neighbours[players]])
            heads = vertices(states.layouts[legal], neighbours[players[legal]])
            edges.append((tails[legal], heads, np.full(len(legal), direction)))

    def state(vertex: int) -> SokobanState:
        layout, player = divmod(int(places[vertex]), search.width)
        return SokobanState(int.from_bytes(keys[layout].tobytes(), "little"), player)

    start, goal = search.layouts.find(
        np.stack([*map(search.pack_crates, (warehouse.crates, warehouse.goals))])
    )
    tails, heads, moves = map(np.concatenate, zip(*edges, strict=True))
    return ProblemGraph(
        size=len(places),
        tails=tails,
        heads=heads,
        moves=moves.astype(np.int32),
        labels=_push_names(warehouse) if search.by_pushes else [*STEPS, *map(str.upper, STEPS)],
        state=state,
        start=int(vertices(start, np.array(warehouse.player))),
        goals=np.flatnonzero(places // search.width == goal),
    )


def _lowest_cells(warehouse: Warehouse, reached: Array) -> Array:
    """Return, for each layout and cell, the lowest cell that the player can walk to from there."""
    wall, is_open = warehouse.wall, np.ascontiguousarray(reached.T)
    lowest = np.where(is_open, np.arange(wall + 1, dtype=np.uint16)[:, None], np.uint16(wall))
    order = sorted(range(wall), key=warehouse.squares.__getitem__)
    is_settled = False
    while not is_settled:
        before = lowest.sum(dtype=np.int64)
        for cell in (*order, *reversed(order)):
            around = lowest[[cell, *(step[cell] for step in warehouse.neighbours)]].min(axis=0)
            np.copyto(lowest[cell], around, where=is_open[cell])
        is_settled = lowest.sum(dtype=np.int64) == before
    return lowest.T


def _push_names(warehouse: Warehouse) -> list[str]:
    names = [*warehouse.names, ""]
    return [
        f"{names[c]}-{names[neighbours[c]]}"
        for c in range(warehouse.wall)
        for neighbours in warehouse.neighbours
    ]
