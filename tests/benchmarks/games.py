"""Game levels: Sokoban, keys and doors, grids of costs, and Rush Hour to order."""

import csv
import random
from collections import Counter
from functools import partial as call
from heapq import heappop, heappush
from math import inf
from pathlib import Path

import toolkit
from tests import samples
from tests.benchmarks import ours
from tests.benchmarks.measure import measure
from tests.benchmarks.report import needs, race, row, verdict, within
from toolkit.reading.source import Source

FOLDER = samples.DATA / "sokoban"
MICROBAN, BOXOBAN = FOLDER / "microban.xsb", FOLDER / "boxoban-hard.txt"
# The levels that take the plain search longest, among those that it finishes in a minute.
LARGEST = (
    98,
    99,
    105,
    108,
    109,
    111,
    112,
    113,
    114,
    115,
    117,
    122,
    123,
    126,
    133,
    134,
    138,
    140,
    143,
    150,
)


def solve_levels(file, numbers, metric="move"):
    """None for a level that is refused."""
    source, answers = Source.read(file), []
    for level in numbers:
        try:
            answers.append(ours.solve(source, level=level, metric=metric))
        except toolkit.TooLargeError:
            answers.append(None)
    return answers


def plain_levels(file, numbers):
    blocks = [
        [line for line in block.split("\n") if line.lstrip().startswith("#")]
        for block in Path(file).read_text().split(";")
    ]
    levels = [rows for rows in blocks if rows]
    return [plain_sokoban(levels[number - 1]) for number in numbers]


def plain_sokoban(rows):
    """Breadth first with counts. A state is one integer, and no crate goes to a dead square."""
    marks = {y * 64 + x: mark for y, line in enumerate(rows) for x, mark in enumerate(line)}
    steps, floor = (1, -1, 64, -64), [at for at in marks if marks[at] in "@+"]
    live = [at for at in marks if marks[at] in ".*+"]
    for at in floor:
        floor += [at + s for s in steps if marks[at + s] != "#" and at + s not in floor]
    for at in live:
        live += [at + s for s in steps if {at + s, at + 2 * s} <= {*floor} and at + s not in live]
    bit = {at: 1 << number + 10 for number, at in enumerate(floor)}
    ways = [
        [
            (floor.index(at + s), bit[at + s], bit[at + 2 * s] if at + 2 * s in live else 0)
            for s in steps
            if at + s in bit
        ]
        for at in floor
    ]
    crates, goal = (sum(bit[at] for at in floor if marks[at] in each) for each in ("$*", ".*+"))
    layer, length, seen = {crates: 1}, 0, {crates}
    while not (total := sum(count for state, count in layer.items() if state & ~1023 == goal)):
        before, layer, length = layer, {}, length + 1
        for state, count in before.items():
            crates = state & ~1023
            for player, there, beyond in ways[state & 1023]:
                after = crates | player
                if crates & there:
                    if not beyond or crates & beyond:
                        continue
                    after ^= there | beyond
                if after not in seen:
                    layer[after] = layer.get(after, 0) + count
        seen.update(layer)
    return length, total


def sokoban(bench):
    if not needs(FOLDER / "answers.csv"):
        return
    known = list(csv.DictReader((FOLDER / "answers.csv").read_text().splitlines()))
    for metric, column in (("move", "moves"), ("push", "pushes")):
        runs = []
        for each in (each for each in known if each["file"] == MICROBAN.name):
            runs.append(measure(call(solve_levels, MICROBAN, [int(each["level"])], metric), 200, 1))
            if each[column]:
                assert runs[-1].answer == [(int(each[column]), int(each[f"{metric}_paths"]))]
        refusals = [run.seconds for run in runs if run.answer == [None]]
        solved, megabytes = len(runs) - len(refusals), max(run.megabytes for run in runs)
        goals = [verdict("150", solved >= 150)] if metric == "move" else []
        goals += verdict("4 GB", megabytes < 4000), verdict("60 s", max(refusals, default=0) < 60)
        row(
            f"Microban by {column}",
            f"{sum(run.seconds for run in runs):.0f} s in all, {megabytes:,.0f} MB",
            "",
            f"{solved} of {len(runs)} counted; refusals within {max(refusals, default=0):.0f} s",
            "",
            "; ".join(goals),
        )
    for work, target, *levels in (
        ("Microban's 20 largest that the peer finishes", 10, MICROBAN, LARGEST),
        ("100 Boxoban levels", None, BOXOBAN, range(1, 101)),
    ):
        rival = "plain Python with dead squares", call(plain_levels, *levels), target
        race(work, call(solve_levels, *levels), rival, cap=900)


KEYS = "abcdefghij"
KEY_LEGEND = "@=start,a-z=key,A-Z=door"


def keyed_maze(side=81, seed=1):
    """A maze with a few loops, in which all the keys can be fetched in any order."""
    draw = random.Random(seed)
    cells, trail = {(1, 1): "."}, [(1, 1)]
    while trail:
        y, x = trail[-1]
        fresh = [(y + a, x + b) for a, b in ((0, 2), (2, 0), (0, -2), (-2, 0))]
        fresh = [at for at in fresh if at not in cells and min(at) > 0 and max(at) < side - 2]
        if fresh:
            trail.append(there := draw.choice(fresh))
            cells[there] = cells[(y + there[0]) // 2, (x + there[1]) // 2] = "."
        else:
            trail.pop()
    for _ in range(2 * side):
        cells[draw.randrange(1, side - 3), draw.randrange(1, side - 3)] = "."
    rooms = sorted(at for at in cells if at[0] % 2 and at[1] % 2)
    cells |= zip(draw.sample(rooms, len(KEYS) + 1), "@" + KEYS, strict=True)
    return "".join("".join(cells.get((y, x), "#") for x in range(side)) + "\n" for y in range(side))


def plain_keys(file, start):
    """From key to key with counts, as a contestant would write it."""
    text = Path(file).read_text()
    width = text.index("\n") + 1
    stops = {mark: at for at, mark in enumerate(text) if mark.islower() or mark == start}
    bits = {key: 1 << number for number, key in enumerate(stops.keys() - {start})}

    def legs_from(stop):
        """To each key: the length, the keys that the way needs or passes, and how many such."""
        layer, seen, legs, length = {(stops[stop], 0): 1}, {stops[stop]: [0]}, [], 0
        while layer:
            before, layer, length = layer, Counter(), length + 1
            for (at, locks), count in before.items():
                locks |= bits.get(text[at].lower(), 0) if length > 1 else 0
                for to in (at + 1, at - 1, at + width, at - width):
                    if text[to] != "#" and not any(old & ~locks == 0 for old in seen.get(to, ())):
                        layer[to, locks] += count
            for (at, locks), count in layer.items():
                seen.setdefault(at, []).append(locks)
                if text[at] in bits:
                    legs.append((text[at], bits[text[at]], locks, length, count))
        return legs

    legs = {stop: legs_from(stop) for stop in stops}
    layer = {(start, 0): (0, 1)}
    for _ in bits:
        before, layer = layer, {}
        for (stop, held), (so_far, ways) in before.items():
            for key, bit, locks, length, count in legs[stop]:
                if not held & bit and not locks & ~held:
                    least, tied = layer.get((key, held | bit), (inf, 0))
                    if so_far + length <= least:
                        tied = tied if so_far + length == least else 0
                        layer[key, held | bit] = so_far + length, tied + ways * count
    least = min(length for length, _ in layer.values())
    return least, sum(ways for length, ways in layer.values() if length == least)


def plain_digits(file):
    """Dijkstra's search with counts, on a flat list of the cells with a border of zeros."""
    rows = Path(file).read_text().split()
    width = len(rows[0]) + 1
    costs = [*map(int, "0".join(rows) + "0" * (width + 1))]
    least, counts, goal = [inf] * len(costs), [0] * len(costs), len(rows) * width - 2
    least[0], counts[0], waiting = 0, 1, [(0, 0)]
    while waiting[0][1] != goal:
        so_far, at = heappop(waiting)
        for to in (at + 1, at - 1, at + width, at - width):
            total = so_far + costs[to]
            if costs[to] and total <= least[to]:
                if total < least[to]:
                    least[to] = total
                    heappush(waiting, (total, to))
                counts[to] += counts[at]
    return least[goal], counts[goal]


def game_levels(bench):
    for work, file in (
        ("An 81×81 maze with 26 keys and doors", samples.CASES / "levels" / "keys-26.txt"),
        ("An 81×81 maze with loops and 10 keys", bench.write("keys.txt", keyed_maze())),
    ):
        rival = "plain Python, from key to key", call(plain_keys, file, "@"), 1
        race(work, call(ours.solve, file, legend=KEY_LEGEND), rival)
    draw = random.Random(1)
    text = "".join("".join(draw.choices("123456789", k=1000)) + "\n" for _ in range(1000))
    file = bench.write("digits.txt", text)
    mine = call(ours.solve, file, cell_costs=True, start="1,1", goal="1000,1000")
    rival = "a counting Dijkstra with `heapq`", call(plain_digits, file), 1
    race("A 1,000×1,000 grid of digit costs", mine, rival)
    order = "generate", "rush-hour", "--length", "10..29", "-o", str(bench.folder / "boards")
    boards = measure(call(ours.process, ours.TOOLKIT, *order), seconds=300, runs=1)
    within("20 Rush Hour boards of 10 to 29 moves", boards, bench.YARDSTICK, bench.yardstick, 60)
