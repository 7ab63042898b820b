"""Puzzles of the user's own: from both ends, in arrays, as permutations, and their growth."""

import sys
import tomllib
from functools import partial as call
from importlib.util import find_spec
from operator import itemgetter

from tests.benchmarks.measure import measure
from tests.benchmarks.report import figures, race, ratio, row, verdict
from tests.samples import CASES, ROOT

SCRIPT = "plain Python, from both ends"
HERE = "tests.benchmarks.spaces"


# Permutation puzzles, each as its start, its goal, and its moves as lists.


def from_cycles(size, text):
    sources = [*range(size)]
    for cycle in text.strip("()").split(")("):
        places = [int(place) - 1 for place in cycle.split()]
        for place, following in zip(places, places[1:] + places[:1], strict=True):
            sources[following] = place
    return sources


def from_file(path):
    spec = tomllib.loads(path.read_text())
    start = spec["start"].split() if " " in spec["start"] else [*spec["start"]]
    moves = {name: from_cycles(len(start), text) for name, text in spec["moves"].items()}
    for name, move in [*moves.items()]:
        if (back := sorted(range(len(move)), key=move.__getitem__)) != move:
            moves[f"{name}'"] = back
    goal = spec.get("goal") or sorted(start, key=lambda piece: piece.zfill(3))
    return tuple(start), tuple(goal), moves


def cube(half_turns=True):
    start, goal, moves = from_file(CASES / "spaces" / "pocket-cube.toml")
    return start, goal, {name: moves[name] for name in moves if half_turns or "2" not in name}


def pancakes(*start):
    size = len(start)
    flips = {str(n): [*reversed(range(n)), *range(n, size)] for n in range(2, size + 1)}
    return start, tuple(sorted(start)), flips


def rings():
    """Two rings of twelve beads that cross twice. Its 22 beads all differ, which takes 110 bits."""
    left, right = [*range(1, 13)], [1, *range(13, 16), 5, *range(16, 23)]
    moves = {
        name: from_cycles(22, " ".join(map(str, places)))
        for name, places in (("l", left), ("l'", left[::-1]), ("r", right), ("r'", right[::-1]))
    }
    start = goal = tuple(range(22))
    scramble = "l l r' l r r l' r l r' r' l l l r l' r' l r r"
    for name in scramble.split():
        start = itemgetter(*moves[name])(start)
    return start, goal, moves


def plain_rules(puzzle):
    start, goal, lists = puzzle()
    getters = [(name, itemgetter(*sources)) for name, sources in lists.items()]

    def moves(state):
        for name, moved in getters:
            yield name, moved(state)

    return start, goal, moves


def hanoi(discs):
    def moves(pegs):
        for source in "ABCD":
            if (disc := pegs.find(source)) >= 0:
                smaller, larger = pegs[:disc], pegs[disc + 1 :]
                for target in "ABCD":
                    if target != source and target not in smaller:
                        yield source + target, smaller + target + larger

    return "A" * discs, "D" * discs, moves


# Rules that take an integer as well as they take an array.


def lights_out():
    cross = (0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)
    cells = [(y, x) for y in range(5) for x in range(5)]
    presses = {
        f"{y}{x}": sum(1 << 5 * (y + a) + x + b for a, b in cross if (y + a, x + b) in cells)
        for y, x in cells
    }

    def moves(boards):
        for label, lights in presses.items():
            yield label, boards ^ lights

    return 2**25 - 1, 0, moves


def coins():
    """A ring of 30 coins. Turn it, turn the first coin over, or swap the first two."""
    size, everything = 30, 2**30 - 1

    def moves(ring):
        yield "left", (ring << 1 | ring >> size - 1) & everything
        yield "right", ring >> 1 | (ring & 1) << size - 1
        yield "over", ring ^ 1
        yield "swap", ring ^ ((ring ^ ring >> 1) & 1) * 3

    return 0b1011011101101011101101110111, 0, moves


# The sides.


def script(make):
    """A search from both ends that counts the paths as it goes."""
    start, goal, moves = make()
    frontiers, before, length = [{start: 1}, {goal: 1}], [{}, {}], 0
    while not (met := frontiers[0].keys() & frontiers[1].keys()):
        side = len(frontiers[1]) < len(frontiers[0])
        last, earlier, following = frontiers[side], before[side], {}
        for state, count in last.items():
            for _, after in moves(state):
                if after not in earlier and after not in last:
                    following[after] = following.get(after, 0) + count
        before[side], frontiers[side], length = last, following, length + 1
    return length, sum(frontiers[0][state] * frontiers[1][state] for state in met)


def solved(problem):
    import toolkit

    paths = toolkit.shortest_paths(problem)
    return paths.length, paths.count


def explored(make, vectorized=False):
    import toolkit

    start, goal, moves = make()
    return solved(toolkit.explore(start, moves, goal=goal, reversible=True, vectorized=vectorized))


def permuted(puzzle):
    import toolkit

    start, goal, moves = puzzle()
    return solved(toolkit.permutation_puzzle(start, moves, goal))


def grown(puzzle):
    import toolkit

    _, goal, moves = puzzle()
    return toolkit.growth(toolkit.permutation_puzzle(goal, moves))["states"].tolist()


def grown_tiles():
    import toolkit

    board = toolkit.loads('kind = "tiles"\nstart = "1 2 3 4/5 6 7 8/9 10 11 ."')
    counts = toolkit.growth(board)["states"]
    return int(counts.sum()), int(counts.max()), int(counts.idxmax()), int(counts[53])


def grown_by_cayleypy(puzzle):
    from cayleypy import CayleyGraph, CayleyGraphDef

    _, goal, moves = puzzle()
    pieces = [sorted(set(goal)).index(piece) for piece in goal]
    group = CayleyGraphDef.create([*moves.values()], central_state=pieces)
    return CayleyGraph(group, device="cpu").bfs().layer_sizes


def as_process(side):
    """Run a call of this module in a new Python."""
    from tests.benchmarks.ours import process

    process(sys.executable, "-c", f"from {HERE} import *\n{side}")


def command(*arguments):
    from tests.benchmarks.ours import TOOLKIT, process

    process(TOOLKIT, *arguments)


POSITIONS = {
    "A Pocket Cube": cube,
    "The same by quarter turns": call(cube, half_turns=False),
    "Ten pancakes": call(pancakes, 1, 3, 5, 7, 9, 2, 10, 4, 8, 6),
    "Eleven pancakes": call(pancakes, 2, 4, 6, 8, 10, 1, 11, 3, 9, 5, 7),
    "Top Spin of twelve": call(from_file, ROOT / "examples" / "top-spin.toml"),
    "Two rings of 22 beads": rings,
}


def both_ends(bench):
    plain = {name: call(plain_rules, puzzle) for name, puzzle in POSITIONS.items()}
    for name, rules in (plain | {"Hanoi, four pegs and nine discs": call(hanoi, 9)}).items():
        race(f"{name}, in plain rules", call(explored, rules), (SCRIPT, call(script, rules), 0.67))
    for name, puzzle in POSITIONS.items():
        race(
            f"{name}, as permutations",
            call(permuted, puzzle),
            (SCRIPT, call(script, plain[name]), 2),
        )
    for name, rules in {"Lights Out": lights_out, "A ring of 30 coins": coins}.items():
        race(f"{name}, in arrays", call(explored, rules, True), (SCRIPT, call(script, rules), 5))
    race(
        "Lights Out, as a whole command",
        call(command, "solve", "--rules", str(CASES / "spaces" / "lights_out.py")),
        ("the same script", call(as_process, "script(lights_out)"), None),
    )
    race(
        "A Pocket Cube, as a whole command",
        call(command, "solve", "pocket-cube"),
        ("the same script", call(as_process, "script(call(plain_rules, cube))"), None),
    )


def growth(bench):
    puzzles = {
        "the Pocket Cube": cube,
        "10 pancakes": call(pancakes, *range(10)),
        "11 pancakes": call(pancakes, *range(11)),
        "Top Spin of eleven": top_spin_of_eleven,
    }
    sides = {
        name: (call(grown, puzzle), call(grown_by_cayleypy, puzzle))
        for name, puzzle in puzzles.items()
    }
    sides["the Pocket Cube, as a whole command"] = (
        call(command, "growth", "pocket-cube"),
        call(as_process, "grown_by_cayleypy(cube)"),
    )
    for name, (ours, peer) in sides.items():
        mine = measure(ours, seconds=300, runs=2)
        if not find_spec("cayleypy"):
            row(f"`growth` of {name}", figures(mine), "Skipped: cayleypy is absent", "", "", "")
            continue
        theirs = measure(peer, seconds=300, runs=2)
        assert mine.answer == theirs.answer, name
        times = theirs.seconds / mine.seconds
        goals = verdict("2×", times >= 2), verdict("half", 2 * mine.megabytes <= theirs.megabytes)
        cells = figures(mine), "cayleypy", figures(theirs), ratio(times), "; ".join(goals)
        row(f"`growth` of {name}", *cells)
    tiles = measure(grown_tiles, seconds=600, runs=1)
    assert tiles.answer == (239_500_800, 21_841_159, 36, 18)
    row(
        "`growth` of 3×4 tiles", figures(tiles), "", "", "", verdict("4 GB", tiles.megabytes < 4000)
    )


def top_spin_of_eleven():
    size = 11
    turns = {"on": [*range(1, size), 0], "back": [size - 1, *range(size - 1)]}
    return (), tuple(range(size)), turns | {"flip": [3, 2, 1, 0, *range(4, size)]}
