"""Rush Hour boards of an exact length.

One set of vehicles gives a cluster of boards, whose whole graph shows the length of each. Vehicles
are added and taken away until the cluster has a board as hard as is wanted.

A *cluster* is all the boards that slides can reach from one. A board is a string of 36 characters,
row by row: "." is empty, "A" is the car that must leave, and each other letter is a vehicle.
"""

import random
from collections import Counter
from functools import partial
from math import exp, inf
from string import ascii_uppercase

import numpy as np

from toolkit.analysis.counting import count_paths
from toolkit.batch.workers import Workers
from toolkit.errors import InputError, TooLargeError
from toolkit.generate.levels import Level, UnmetOrderError, spread_over
from toolkit.model import Array, ProblemGraph
from toolkit.reading.loading import load
from toolkit.reading.source import Source

SIDE, EXIT_ROW = 6, 2
HARDEST = 51  # moves, of all boards without walls, by Michael Fogleman's complete search
MOST_STATES = 4000  # larger clusters are slow to rank, and loose, so seldom hard
PATIENCE = 150  # changes with no gain, after which a climb ends
CLIMBS_AT_ONCE = 4
# The sets of vehicles to try for one board. Long boards are seldom found, so they get fewer.
TRIES, TRIES_IF_LONG, LONG = 8000, 600, 30
TEMPERATURE = 1  # a change that costs this many moves is still kept one time in three


def generate_rush_hour(
    length: str | int = 15,
    *,
    unique: bool = False,
    tries: int | None = None,
    count: int | None = None,
    seed: int = 0,
    jobs: int | Workers = 1,
) -> list[Level]:
    """Make different Rush Hour boards that take an exact number of slides.

    Parameters
    ----------
    length, unique, count, seed, jobs
        As for `generate_mazes`.
    tries : int, optional
        How many sets of vehicles to try for each board before giving up. It is 8,000 by default,
        and 600 for a board of over 30 moves.

    Returns
    -------
    list of Level

    Examples
    --------
    >>> toolkit.shortest_paths(toolkit.loads(toolkit.generate_rush_hour(6)[0].text)).length
    6
    """
    lengths = spread_over(length, count, "length")
    if lengths[0] < 1 or lengths[-1] > HARDEST:
        raise InputError(f"a Rush Hour board takes 1 to {HARDEST} moves. Give such a `length=`.")
    if tries is not None and tries < 1:
        raise InputError(f"`tries=` is {tries}. Give a whole number, 1 or more.")
    lengths_needed = Counter(lengths)
    boards = {}
    climbs = tries_since_success = hardest_seen = 0
    while lengths_needed:
        # A climb that falls short of the hardest length still serves an easier one.
        climb = partial(_climb, unique, max(lengths_needed))
        seeds = [
            f"{seed}/{climbs + index}"
            for index in range(max(CLIMBS_AT_ONCE, lengths_needed.total() // 2))
        ]
        for by_length, tried in Workers.of(jobs).map(climb, seeds, "Making boards"):
            climbs += 1
            tries_since_success += tried
            hardest_seen = max([hardest_seen, *by_length])
            # Take from this climb its longest board that is still needed and is new.
            if usable := [
                moves
                for moves in lengths_needed
                if moves in by_length and by_length[moves] not in boards
            ]:
                boards[by_length[max(usable)]], tries_since_success = max(usable), 0
                lengths_needed -= Counter([max(usable)])
            if not lengths_needed:
                break
            if tries_since_success >= (
                tries or (TRIES_IF_LONG if min(lengths_needed) > LONG else TRIES)
            ):
                raise UnmetOrderError(
                    f"no board of {min(lengths_needed)} moves"
                    f"{' with one solution' if unique else ''} was found in "
                    f"{tries_since_success:,} tries; the hardest had {hardest_seen}. Lower "
                    f"`length=`, or search for longer with `tries={10 * tries_since_success}`."
                )
    return [
        Level("rush-hour", ".toml", _toml_text(board))
        for board in sorted(boards, key=boards.__getitem__)
    ]


def _toml_text(board: str) -> str:
    rows = "".join(board[top : top + SIDE] + "\n" for top in range(0, SIDE * SIDE, SIDE))
    return f'kind = "blocks"\nslide = "lengthwise"\nmetric = "slide"\nstart = """\n{rows}"""\n'


def _climb(unique: bool, target: int, seed: str) -> tuple[dict[int, str], int]:
    """Change the vehicles at random until the cluster has a board of `target` moves, or no new
    length has been met for a while. A change that makes the hardest board easier is kept only by
    chance (the Metropolis rule).

    Return a board for each length that was met, and how many sets of vehicles were tried.
    """
    rng = random.Random(seed)
    by_length: dict[int, str] = {}
    board = _random_solved_board(rng)
    depth = since_gain = tried = 0
    while since_gain < PATIENCE and target not in by_length:
        problem = load(Source.of("board", _toml_text(_mutated(board, rng))), max_states=MOST_STATES)
        since_gain, tried = since_gain + 1, tried + 1
        try:
            graph = problem.whole_graph()
        except TooLargeError:
            continue
        lengths = _solution_lengths(graph, unique)
        deepest = int(lengths.max())
        if deepest >= 0 and rng.random() < exp(min(0, deepest - depth) / TEMPERATURE):
            # Note a board for each new length. The deepest comes last, and the climb goes on from
            # it.
            for moves in [*range(max(by_length, default=0) + 1, deepest), deepest]:
                chosen = rng.choice(np.flatnonzero(lengths == moves).tolist())
                board = _relettered(problem.state_name(graph.state(chosen)).replace("/", ""))
                if moves not in by_length:
                    by_length[moves], since_gain = board, 0
            depth = deepest
    return by_length, tried


def _solution_lengths(graph: ProblemGraph, unique: bool) -> Array:
    """Return each board's shortest length; -1 where it has no solution or, if `unique`, several."""
    if not len(graph.goals):
        return np.full(graph.size, -1)
    lengths = graph.distances_to_goals(None)
    if unique:
        # Count solutions back from the goals, along the moves that lead one step nearer to them.
        edges = np.flatnonzero(lengths[graph.tails] == lengths[graph.heads] + 1)
        edges = edges[np.argsort(lengths[graph.heads[edges]])]
        counts, _ = count_paths(graph.size, graph.goals, graph.heads[edges], graph.tails[edges])
        lengths = np.where(np.array(counts, object) == 1, lengths, inf)
    return np.where(lengths == inf, -1, lengths).astype(int)


def _random_solved_board(rng: random.Random) -> str:
    """Return a solved board, so that its cluster has a goal."""
    board = ("." * ((EXIT_ROW + 1) * SIDE - 2) + "AA").ljust(SIDE * SIDE, ".")
    for _ in range(rng.randint(8, 11)):
        board = _with_vehicle(board, rng)
    return board


def _mutated(board: str, rng: random.Random) -> str:
    """Take away up to two vehicles other than the car, and try to add one or two, all at random."""
    others = sorted(set(board) - {".", "A"})
    for letter in rng.sample(others, min(len(others), rng.choice((0, 1, 1, 2)))):
        board = board.replace(letter, ".")
    for _ in range(rng.choice((1, 1, 2))):
        board = _with_vehicle(board, rng)
    return board


def _with_vehicle(board: str, rng: random.Random) -> str:
    """Add a vehicle at random. None lies along the exit's row, where it would block the car for
    good."""
    size = rng.choice((2, 2, 2, 3))
    horizontal = [
        range(cell, cell + size) for cell in range(SIDE * SIDE) if cell % SIDE + size <= SIDE
    ]
    vertical = [range(cell, cell + size * SIDE, SIDE) for cell in range(SIDE * (SIDE - size + 1))]
    placements = [cells for cells in horizontal if cells[0] // SIDE != EXIT_ROW] + vertical
    if not (free := [cells for cells in placements if all(board[cell] == "." for cell in cells)]):
        return board
    cells, letter = rng.choice(free), min(set(ascii_uppercase) - set(board))
    return "".join(letter if cell in cells else mark for cell, mark in enumerate(board))


def _relettered(board: str) -> str:
    """Letter the vehicles in reading order, so that equal boards are equal text."""
    others = [mark for mark in dict.fromkeys(board) if mark not in ".A"]
    return board.translate(str.maketrans(dict(zip(others, ascii_uppercase[1:], strict=False))))
