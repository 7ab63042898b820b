"""Distinct solutions, beside plain `solve`."""

from functools import partial as call

import toolkit
from tests.benchmarks.measure import measure
from tests.benchmarks.report import scaling, within
from tests.samples import CASES, ROOT

EXAMPLES = ROOT / "examples"
PROBLEMS = {
    "an open room": (CASES / "mazes" / "room-35.txt", {}),
    "the courtyards, K = 2": (EXAMPLES / "courtyards.txt", {"budget": 2}),
    "a 25³ maze, K = 3": (CASES / "mazes" / "cube-25.txt", {"budget": 3}),
    "Rush Hour": ("rush-hour", {}),
    "Klotski": ("klotski", {}),
    "the 8-puzzle": ("8-puzzle", {}),
    "a lava level": (EXAMPLES / "lava/levels/3.txt", {"rules": EXAMPLES / "lava/game.py"}),
    "the castle": (CASES / "levels" / "castle.toml", {}),
    "Lights Out": (None, {"rules": CASES / "spaces" / "lights_out.py"}),
}


def solve(given, options, distinct=True):
    paths = toolkit.shortest_paths(given, **options)
    return paths.distinct_count if distinct else paths.count


def hall(side, pillars):
    rows = [["."] * side for _ in range(side)]
    rows[0][0], rows[-1][-1] = "S", "G"
    for row, column in pillars:
        rows[row][column] = "#"
    return [*map("".join, rows)]


def two_pillars(side):
    return hall(side, [(side // 3, side // 3), (2 * side // 3, 2 * side // 3)])


def refused(maze):
    try:
        return solve(maze, {})
    except toolkit.TooLargeError:
        return "refused"


def distinct(bench):
    for name, problem in PROBLEMS.items():
        mine, plain = (measure(call(solve, *problem, each)) for each in (True, False))
        within(f"Distinct solutions of {name}", mine, "`solve`", plain, 3)
    small, large = (call(solve, two_pillars(side), {}) for side in (316, 1000))
    scaling("The same of a hall of 1,000,000 cells", small, large, answers=(4, 4))
    forest = hall(301, [(y, x) for y in range(2, 301, 3) for x in range(2, 301, 3)])
    refusal = measure(call(refused, forest))
    assert refusal.answer == "refused"
    within("Too many, among 10,000 pillars", refusal, bench.YARDSTICK, bench.yardstick, 3)
