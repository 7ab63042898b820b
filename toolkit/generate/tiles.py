"""Tile boards at an exact depth from a goal."""

import json
import random
from contextlib import suppress
from functools import partial
from time import perf_counter

import numpy as np

from toolkit.analysis.counting import counts_from_start
from toolkit.analysis.paths import shortest_paths
from toolkit.batch.workers import Workers
from toolkit.errors import InputError, TooLargeError
from toolkit.generate.levels import Level, UnmetOrderError, distinct, parse_size, require_count
from toolkit.problems.boards import BLANK, parse_board
from toolkit.problems.tiles import with_one_blank
from toolkit.problems.tiles.packing import Cells
from toolkit.problems.tiles.rules import Tiles

PATIENCE = 45  # seconds of search for one board of a puzzle that is too large to build


def generate_tiles(
    size: str | int | None = None,
    *,
    goal: str | None = None,
    depth: int | None = None,
    hardest: bool = False,
    unique: bool = False,
    count: int = 1,
    seed: int = 0,
    workers: Workers | None = None,
) -> list[Level]:
    """Different boards that need exactly `depth` moves, or the hardest that there are."""
    require_count(count)
    if hardest == (depth is not None) or (depth is not None and depth < 1):
        raise InputError("give either `depth=`, of 1 or more, or `hardest=True`.")
    home = _solved(size, goal)
    if hardest or home.space_size <= home.max_states:
        boards = _chosen(home, depth, unique, count, random.Random(seed))
    else:
        assert depth
        boards = distinct(partial(_climb, home, depth, unique), count, seed, workers)
    return [Level("tiles", ".toml", _text(home, board)) for board in boards]


def _solved(size: str | int | None, goal: str | None) -> Tiles:
    if goal is None:
        rows, columns = parse_size(size or 3, 2)
        if not 2 <= rows * columns <= 100:
            raise InputError(f"`size={size!r}` is out of range. Ask for 2 to 100 cells.")
        cells = (*map(str, range(1, rows * columns)), BLANK)
        return Tiles(cells, [cells], columns)
    if size is not None:
        raise InputError("the board of `goal=` has its own size. Leave out `size=`.")
    board = with_one_blank(parse_board(goal, "`goal=`"))
    return Tiles(board.cells, [board.cells], board.columns)


def _chosen(
    home: Tiles, depth: int | None, unique: bool, count: int, draw: random.Random
) -> list[Cells]:
    """From the whole graph, which shows every board's depth and number of solutions."""
    try:
        graph = home.whole_graph()
    except TooLargeError:
        raise TooLargeError("this puzzle is too large to rank its boards. Give `depth=`.") from None
    fit = np.arange(graph.size)
    if unique:
        fit = fit[np.array(counts_from_start(graph), object) == 1]
    depths = graph.distances[fit]
    if depth is None and count < len(fit):
        ranked = sorted(draw.sample(range(len(fit)), len(fit)), key=lambda at: -depths[at])
        return [graph.state(vertex) for vertex in fit[ranked[:count]].tolist()]
    found = fit[depths > 0 if depth is None else depths == depth].tolist()
    if len(found) < count:
        raise UnmetOrderError(
            f"only {len(found):,} boards fit this order; the deepest"
            f"{' with one solution' * unique} needs {int(depths.max())} moves. "
            "Change the depth, or lower `count=`."
        )
    return [graph.state(vertex) for vertex in draw.sample(found, count)]


def _climb(home: Tiles, depth: int, unique: bool, seed: str) -> Cells:
    """Walk at random, solve, and walk on by what is missing. A move changes the depth by one,
    so the walk never passes the depth wanted."""
    draw, deadline = random.Random(seed), perf_counter() + PATIENCE
    board, reached, closest = home.goal, 0, 0
    with suppress(TooLargeError):
        while perf_counter() < deadline:
            previous = board
            for _ in range(min(depth - reached, 8)):
                onward = [after for _, after in home.moves(board) if after != previous]
                previous, board = board, draw.choice(onward or [previous])
            paths = shortest_paths(Tiles(board, home.goals, home.width))
            reached = len(paths[0].moves)
            closest = max(closest, reached)
            if reached == depth and (paths.count == 1 or not unique):
                return board
            if reached == depth:
                board, reached = paths[0].states[depth // 2 + 1], depth - depth // 2 - 1
    closest_had = "several solutions" if closest == depth else f"a depth of {closest}"
    raise UnmetOrderError(
        f"no such board was found; the closest had {closest_had}. Lower `depth=`."
    )


def _text(home: Tiles, board: Cells) -> str:
    start, goal = (
        json.dumps(home.state_name(each), ensure_ascii=False) for each in (board, home.goal)
    )
    return f'kind = "tiles"\nstart = {start}\ngoal = {goal}\n'
