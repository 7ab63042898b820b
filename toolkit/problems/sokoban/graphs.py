"""Builds Sokoban's graphs: the whole, or the part between the start and the goal.

A state is a *layout*, which says where the crates are, and the player's cell. A layout's *key* is
its crates packed as bits. Each search numbers the layouts that it meets, and its
`table[layout, cell]` says how soon the player stood there. With `by_pushes`, walking is free and
only pushes count as moves.
"""

import numpy as np

from toolkit.errors import too_many_states
from toolkit.model import Array, ProblemGraph
from toolkit.problems.sokoban.search import UNSEEN, WALL, BreadthFirstSearch, States
from toolkit.problems.sokoban.warehouse import STEPS, SokobanState, Warehouse

LAYOUTS_AT_ONCE = 1 << 14


def whole_graph(warehouse: Warehouse, by_pushes: bool, limit: int) -> ProblemGraph:
    """Return every state that the start reaches, even those with a crate stuck for good. Raise
    `TooLargeError` if they are more than `limit`."""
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
    if (warehouse.crates | warehouse.goals) >> warehouse.live_count:  # a useless crate or goal
        return None
    forward = BreadthFirstSearch(warehouse, warehouse.live_count, by_pushes, pulling=False)
    backward = BreadthFirstSearch(warehouse, warehouse.live_count, by_pushes, pulling=True)
    # This one never advances. Its table only collects the states of the corridor.
    kept = BreadthFirstSearch(warehouse, warehouse.live_count, by_pushes, pulling=False)
    forward.begin(forward.pack_crates(warehouse.crates)[None], np.array([warehouse.player]))
    # The player may finish on any cell that is not a goal.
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
    """The states that both searches have reached.

    The two number their layouts differently. `counterparts[search][layout]` is that layout's
    number in the other search, or -1. `found` has the keys and the players' cells of the
    meetings.
    """

    def __init__(self, forward: BreadthFirstSearch, backward: BreadthFirstSearch) -> None:
        self.other = {forward: backward, backward: forward}
        self.counterparts = {search: np.empty(0, np.int32) for search in self.other}
        self.found: list[tuple[Array, Array]] = []
        self._match_layouts(backward)

    def record_meetings(self, search: BreadthFirstSearch) -> None:
        """Add to `found` the states of a search's frontier that the other search has reached."""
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
        """Look up a search's new layouts in the other search, and record each match in the
        `counterparts` of both."""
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
    reached soon enough to lie on a path. Meeting i has the crates `keys[i]`, and the player on
    `players[i]`."""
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
    """Return the graph of the states in a search's table, with every move between two of them.

    By moves, each (layout, cell) that was reached is a vertex. By pushes, the cells of a layout
    that the player can walk between are one vertex, for which the lowest of them stands.
    """
    table, keys = search.table[: search.layouts.size], search.layouts.keys
    # reached[layout, cell] is True where the player stood. Crates and walls are WALL or above.
    reached = (table != UNSEEN) & (table < WALL)
    lowest = _lowest_cells(warehouse, reached) if search.by_pushes else None
    is_vertex = reached if lowest is None else reached & (lowest == np.arange(search.width))
    # Vertex v is the entry table_indexes[v] of the flattened table: layout * width + cell.
    table_indexes = np.flatnonzero(is_vertex)
    if len(table_indexes) > limit:
        raise too_many_states(limit)

    def vertices(layouts: Array, players: Array) -> Array:
        """Return, for each i, the vertex with the layout `layouts[i]` and the cell `players[i]`."""
        cells = players if lowest is None else lowest[layouts, players]
        return np.searchsorted(table_indexes, np.int64(search.width) * layouts + cells)

    # Collect the edges as arrays of (tails, heads, moves), a batch of layouts at a time.
    edges = []
    for first in range(0, len(table), LAYOUTS_AT_ONCE):
        layouts, players = np.nonzero(reached[first : first + LAYOUTS_AT_ONCE])
        states = States(layouts + first, players)
        # A push is an edge if the state after it is in the table too.
        tails, pushes = vertices(*states), search.pushes(states)
        after = States(search.layouts.find(pushes.keys), pushes.players)
        legal = np.flatnonzero(search.depths(*after) >= 0)
        # A move is an index into `labels`. By moves, those are l u r d L U R D. By pushes, there
        # are four for each cell that a crate can leave, which is where the player ends up.
        moves = pushes.directions[legal] + 4 * (after.players[legal] if search.by_pushes else 1)
        edges.append((tails[pushes.sources[legal]], vertices(*after.only(legal)), moves))
        # By moves, each step onto another reached cell of the same layout is an edge too.
        for direction, neighbours in enumerate([] if search.by_pushes else search.neighbours):
            legal = np.flatnonzero(reached[states.layouts, neighbours[players]])
            heads = vertices(states.layouts[legal], neighbours[players[legal]])
            edges.append((tails[legal], heads, np.full(len(legal), direction)))

    def state(vertex: int) -> SokobanState:
        layout, player = divmod(int(table_indexes[vertex]), search.width)
        return SokobanState(int.from_bytes(keys[layout].tobytes(), "little"), player)

    start_layout, goal_layout = search.layouts.find(
        np.stack([*map(search.pack_crates, (warehouse.crates, warehouse.goals))])
    )
    tails, heads, moves = map(np.concatenate, zip(*edges, strict=True))
    return ProblemGraph(
        size=len(table_indexes),
        tails=tails,
        heads=heads,
        moves=moves.astype(np.int32),
        labels=_push_names(warehouse) if search.by_pushes else [*STEPS, *map(str.upper, STEPS)],
        state=state,
        start=int(vertices(start_layout, np.array(warehouse.player))),
        goals=np.flatnonzero(table_indexes // search.width == goal_layout),
    )


def _lowest_cells(warehouse: Warehouse, reached: Array) -> Array:
    """Return, for each layout and cell, the lowest cell that the player can walk to from there."""
    wall, is_open = warehouse.wall, np.ascontiguousarray(reached.T)
    lowest = np.where(is_open, np.arange(wall + 1, dtype=np.uint16)[:, None], np.uint16(wall))
    # Sweep the cells in reading order and back, for all layouts at once. Each takes the lowest
    # number among its neighbours, until the sum shows that nothing changed.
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
    """Return a label such as "r2c3-r2c4" for each push of a crate, at `4 * cell + direction`."""
    names = [*warehouse.names, ""]
    return [
        f"{names[c]}-{names[neighbours[c]]}"
        for c in range(warehouse.wall)
        for neighbours in warehouse.neighbours
    ]
