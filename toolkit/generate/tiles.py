"""Tile boards at an exact depth from a goal."""

import json
import random
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from toolkit.analysis.counting import counts_from_start
from toolkit.analysis.paths import shortest_paths
from toolkit.batch.workers import Workers
from toolkit.errors import InputError, TooLargeError
from toolkit.generate.levels import Level, UnmetOrderError, distinct, parse_size, spread_over
from toolkit.problems.tiles.packing import BLANK, Cells
from toolkit.problems.tiles.rules import Tiles
from toolkit.reading.boards import parse_board
from toolkit.reading.tiles import with_one_blank
from toolkit.search.packed.frontiers import reachable_states
from toolkit.search.packed.graphs import graph_between
from toolkit.search.packed.rules import in_words

PATIENCE = 45  # seconds of search for one board of a puzzle that is too large to build
# The hardest boards with the blank's home in a corner, from OEIS A151944.
DEEPEST = {(2, 6): 80, (2, 7): 108, (2, 8): 140, (3, 4): 53, (3, 5): 84, (4, 4): 80}
DEEPEST_WITHOUT_TABLES = 60


def generate_tiles(
    size: str | int | None = None,
    *,
    goal: str | None = None,
    depth: str | int | None = None,
    hardest: bool = False,
    unique: bool = False,
    count: int | None = None,
    seed: int = 0,
    jobs: int | Workers = 1,
) -> list[Level]:
    """Make different boards of sliding tiles that need an exact number of moves.

    Parameters
    ----------
    size : int or str, optional
        3 for 3 by 3, which is the default, or "2x4" for rows and columns.
    goal : str, optional
        A board to reach, other than the tiles in order.
    depth : int or str, optional
        The number of moves, or a range such as "10..20".
    hardest : bool
        Make the hardest boards that there are.
    unique, count, seed, jobs
        As for `generate_mazes`.

    Returns
    -------
    list of Level

    Examples
    --------
    >>> toolkit.shortest_paths(toolkit.loads(toolkit.generate_tiles(depth=12)[0].text)).length
    12
    """
    depths = spread_over(1 if depth is None else depth, count, "depth")
    if hardest == (depth is not None) or depths[0] < 1:
        raise InputError("give either `depth=`, of 1 or more, or `hardest=True`.")
    home = _solved(size, goal)
    if hardest or home.space_size <= home.max_states:
        wanted = {None: len(depths)} if hardest else Counter(depths)
        boards = _chosen(home, wanted, unique, random.Random(seed))
    else:
        _require_reachable(home, depths[-1])
        boards = distinct(partial(_climb, home, unique), depths, seed, Workers.of(jobs))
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
    home: Tiles, wanted: Mapping[Any, int], unique: bool, draw: random.Random
) -> list[Cells]:
    """Choose boards from the whole graph, which shows every board's depth and number of solutions.
    `wanted` has how many boards at each depth, where None stands for the hardest."""
    try:
        home.require_small_space()
    except TooLargeError:
        raise TooLargeError("this puzzle is too large to rank its boards. Give `depth=`.") from None
    # With the boards in the order of their numbers, a seed's choice rests on no search's order.
    rules = in_words(home.packed_rules)
    graph = graph_between(rules, reachable_states(rules))
    fit = np.arange(graph.size)
    if unique:
        fit = fit[np.array(counts_from_start(graph), object) == 1]
    depths = graph.distances[fit]
    chosen = []
    for depth, count in wanted.items():
        found = fit[depths > 0 if depth is None else depths == depth].tolist()
        if len(found) < count:
            raise UnmetOrderError(
                f"only {len(found):,} boards fit this order; the deepest"
                f"{' with one solution' * unique} needs {int(depths.max())} moves. "
                "Change the depth, or lower `count=`."
            )
        if depth is None:
            ranked = sorted(draw.sample(range(len(fit)), len(fit)), key=lambda at: -depths[at])
            chosen += fit[ranked[:count]].tolist()
        else:
            chosen += draw.sample(found, count)
    return [*map(graph.state, chosen)]


def _require_reachable(home: Tiles, depth: int) -> None:
    sides = min(home.height, home.width), max(home.height, home.width)
    if sides in DEEPEST:
        deepest = DEEPEST[sides] + (0 if home.goal[-1] == BLANK else sum(sides))
        if depth > deepest:
            raise UnmetOrderError(
                f"no board of this size needs over {deepest} moves. Lower `depth=`."
            )
    elif home.distinct and depth > DEEPEST_WITHOUT_TABLES:
        raise UnmetOrderError(
            f"a board of this size cannot be solved beyond {DEEPEST_WITHOUT_TABLES} moves. Lower "
            "`depth=`."
        )


def _climb(home: Tiles, unique: bool, depth: int, seed: str) -> Cells:
    """Walk at random, solve, and walk on by what is missing. A move changes the depth by one,
    so the walk never passes the depth wanted."""
    draw, deadline = random.Random(seed), perf_counter() + PATIENCE
    board = home.goal
    reached = 0
    closest = 0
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
                board, reached = paths[0].replayed()[depth // 2 + 1], depth - depth // 2 - 1
    closest_had = "several solutions" if closest == depth else f"a depth of {closest}"
    raise UnmetOrderError(
        f"no such board was found; the closest had {closest_had}. Lower `depth=`."
    )


def _text(home: Tiles, board: Cells) -> str:
    start, goal = (
        json.dumps(home.state_name(each), ensure_ascii=False) for each in (board, home.goal)
    )
    return f'kind = "tiles"\nstart = {start}\ngoal = {goal}\n'
