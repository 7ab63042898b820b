"""Tile boards at an exact depth from a goal.

A board's *depth* is the number of moves in its shortest solution.
"""

import json
import random
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from time import perf_counter

import numpy as np

from toolkit.analysis.counting import counts_from_start
from toolkit.analysis.paths import shortest_paths
from toolkit.batch.workers import Workers
from toolkit.errors import InputError, TooLargeError
from toolkit.generate.levels import Level, UnmetOrderError, distinct, parse_size, spread_over
from toolkit.problems.tiles.packing import BLANK, Cells
from toolkit.problems.tiles.rules import Tiles
from toolkit.reading.boards import parse_board
from toolkit.reading.tiles import normalise_tiles
from toolkit.search.packed.frontiers import reachable_states
from toolkit.search.packed.graphs import graph_between
from toolkit.search.packed.rules import in_words

SEARCH_SECONDS = 45  # seconds of search for one board of a puzzle that is too large to build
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
    puzzle = _solved_puzzle(size, goal)
    if hardest or puzzle.space_size <= puzzle.max_states:
        count_by_depth: Mapping[int | None, int] = (
            {None: len(depths)} if hardest else Counter(depths)
        )
        boards = _choose_from_whole_graph(puzzle, count_by_depth, unique, random.Random(seed))
    else:
        _require_reachable(puzzle, depths[-1])
        boards = distinct(
            partial(_random_walk_to_depth, puzzle, unique), depths, seed, Workers.of(jobs)
        )
    return [Level("tiles", ".toml", _toml_text(puzzle, board)) for board in boards]


def _solved_puzzle(size: str | int | None, goal: str | None) -> Tiles:
    """Return a puzzle that starts at its goal: the given board, or else the tiles of this size
    in order, with the blank last."""
    if goal is None:
        rows, columns = parse_size(size or 3, 2)
        if not 2 <= rows * columns <= 100:
            raise InputError(f"`size={size!r}` is out of range. Ask for 2 to 100 cells.")
        cells = (*map(str, range(1, rows * columns)), BLANK)
        return Tiles(cells, [cells], columns)
    if size is not None:
        raise InputError("the board of `goal=` has its own size. Leave out `size=`.")
    board = normalise_tiles(parse_board(goal, "`goal=`"))
    return Tiles(board.cells, [board.cells], board.columns)


def _choose_from_whole_graph(
    puzzle: Tiles, count_by_depth: Mapping[int | None, int], unique: bool, rng: random.Random
) -> list[Cells]:
    """Choose boards from the whole graph, which shows every board's depth and number of solutions.
    `count_by_depth` says how many to choose, where None stands for the hardest."""
    try:
        puzzle.require_small_space()
    except TooLargeError:
        raise TooLargeError("this puzzle is too large to rank its boards. Give `depth=`.") from None
    # With the boards in the order of their numbers, a seed's choice rests on no search's order.
    rules = in_words(puzzle.packed_rules)
    graph = graph_between(rules, reachable_states(rules))
    eligible = np.arange(graph.size)
    if unique:
        eligible = eligible[np.array(counts_from_start(graph), object) == 1]
    depths = graph.distances[eligible]
    chosen = []
    for depth, count in count_by_depth.items():
        matching = eligible[depths > 0 if depth is None else depths == depth].tolist()
        if len(matching) < count:
            raise UnmetOrderError(
                f"only {len(matching):,} boards fit this order; the deepest"
                f"{' with one solution' if unique else ''} needs {int(depths.max())} moves. "
                "Change the depth, or lower `count=`."
            )
        if depth is None:
            # The deepest come first, and ties are in random order.
            ranked = sorted(
                rng.sample(range(len(eligible)), len(eligible)), key=lambda index: -depths[index]
            )
            chosen += eligible[ranked[:count]].tolist()
        else:
            chosen += rng.sample(matching, count)
    return [*map(graph.state, chosen)]


def _require_reachable(puzzle: Tiles, depth: int) -> None:
    """Raise if no board of this size is known to be so deep, or if one would be too hard to
    solve."""
    sides = min(puzzle.height, puzzle.width), max(puzzle.height, puzzle.width)
    if sides in DEEPEST:
        # The records are for a blank that ends in the last corner. Allow for moving it elsewhere.
        deepest = DEEPEST[sides] + (0 if puzzle.goal[-1] == BLANK else sum(sides))
        if depth > deepest:
            raise UnmetOrderError(
                f"no board of this size needs over {deepest} moves. Lower `depth=`."
            )
    elif puzzle.distinct and depth > DEEPEST_WITHOUT_TABLES:
        raise UnmetOrderError(
            f"a board of this size cannot be solved beyond {DEEPEST_WITHOUT_TABLES} moves. Lower "
            "`depth=`."
        )


def _random_walk_to_depth(puzzle: Tiles, unique: bool, depth: int, seed: str) -> Cells:
    """Return a board at this depth. Walk at random, solve, and walk on by the moves still missing.
    A move changes the depth by one, so the walk never overshoots."""
    rng, deadline = random.Random(seed), perf_counter() + SEARCH_SECONDS
    board = puzzle.goal
    reached = closest = 0  # the depth of this board, and the greatest so far
    with suppress(TooLargeError):
        while perf_counter() < deadline:
            previous = board
            for _ in range(min(depth - reached, 8)):
                onward = [after for _, after in puzzle.moves(board) if after != previous]
                previous, board = board, rng.choice(onward or [previous])
            paths = shortest_paths(Tiles(board, puzzle.goals, puzzle.width))
            reached = len(paths[0].moves)
            closest = max(closest, reached)
            if reached == depth and (paths.count == 1 or not unique):
                return board
            if reached == depth:  # with several solutions, so go back halfway and try again
                board, reached = paths[0].replayed_states()[depth // 2 + 1], depth - depth // 2 - 1
    closest_had = "several solutions" if closest == depth else f"a depth of {closest}"
    raise UnmetOrderError(
        f"no such board was found; the closest had {closest_had}. Lower `depth=`."
    )


def _toml_text(puzzle: Tiles, board: Cells) -> str:
    start, goal = (
        json.dumps(puzzle.state_name(each), ensure_ascii=False) for each in (board, puzzle.goal)
    )
    return f'kind = "tiles"\nstart = {start}\ngoal = {goal}\n'
