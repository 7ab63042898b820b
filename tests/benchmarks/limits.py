"""Large mazes' trade-offs and counts, large boxes, and how soon a refusal comes."""

import random
import subprocess
from functools import partial as call
from itertools import combinations
from string import ascii_uppercase

import openpyxl

import toolkit
from tests import samples
from tests.benchmarks import ours
from tests.benchmarks.measure import measure
from tests.benchmarks.report import figures, row, scaling, verdict, within


def last_row(file, **options):
    table = toolkit.tradeoff(toolkit.load(file, **options))
    return len(table) - 1, (table["length"].iloc[-1], table["path_count"].iloc[-1])


def tradeoffs(bench):
    for side, limit in ((100, 5_000_000), (300, 20_000_000)):
        cells = ["S", *random.Random(1).choices("P-", [3, 7], k=side**2 - 2), "G"]
        rows = ("".join(cells[at : at + side]) for at in range(0, side**2, side))
        file = bench.write("flat.txt", "\n".join(rows))
        whole = measure(call(last_row, file, max_states=limit))
        budget, last = whole.answer
        one = measure(call(ours.solve, file, permeability=budget, max_states=limit))
        assert one.answer == last
        within(f"`tradeoff`, {side}×{side}", whole, f"one solve at K = {budget}", one, 3)


def long_maze(bench):
    def solve(columns):
        side, middle = "---0" * (columns // 4), "-0--" * (columns // 4)
        file = bench.write(f"long-{columns}.txt", f"{side}\nS{middle[1:-1]}G\n{side}\n")
        return call(ours.process, ours.TOOLKIT, "solve", file, "--json")

    work = "3 rows by 200,000, with a count of 15,000 digits"
    within(work, measure(solve(200_000)), bench.YARDSTICK, bench.yardstick, 4)
    scaling("The same", solve(20_000), solve(200_000), megabytes=500)


def box(bench, side, pieces, metric="step"):
    """Squares and dominoes, of which the first must cross the box."""
    cells, dice = [["."] * side for _ in range(side)], random.Random(1)
    spots = [
        (0, 0),
        *dice.sample([(y, x) for y in range(side) for x in range(2, side - 1, 2)], pieces - 1),
    ]
    for at, (y, x) in enumerate(spots):
        cells[y][x : x + 1 + at % 2] = ascii_uppercase[at] * (1 + at % 2)
    start, goal = "/".join(map("".join, cells)), "/".join(["." * side] * side)[:-1] + "A"
    text = f'kind = "blocks"\nmetric = "{metric}"\nstart = "{start}"\ngoal = "{goal}"'
    return bench.write(f"box-{side}-{pieces}.toml", text)


def states_of(file):
    return toolkit.load(file).whole_graph().size


def boxes(bench):
    def per_million(side):
        run = measure(call(states_of, box(bench, side, 3)))
        return run._replace(seconds=run.seconds / run.answer * 1e6)

    within("A million states of a 10×10 box", per_million(10), "of an 8×8 box", per_million(8), 3)


def stray_cell(bench):
    def read(is_stray):
        book = openpyxl.Workbook()
        for cells in [("id", "manager"), *((at, at // 2 or None) for at in range(1, 2001))]:
            book.active.append(cells)
        if is_stray:
            book.active["XFD5"] = "x"
        book.save(file := bench.folder / f"{is_stray}.xlsx")
        return measure(call(ours.separation, file, 2, 2000))

    within("A workbook with a cell in column XFD", read(True), "without it", read(False), 1.3)


def refused(*arguments):
    outcome = subprocess.run([ours.TOOLKIT, *map(str, arguments)], capture_output=True, text=True)
    assert (outcome.returncode, outcome.stderr.count("\n")) == (2, 1), outcome
    assert "Please report" not in outcome.stderr


def refusals(bench):
    def tiles(side):
        order = [*range(1, side**2)]
        for _ in range(side**2):  # three at a time, which keeps the parity
            a, b, c = dice.sample(range(len(order)), 3)
            order[a], order[b], order[c] = order[b], order[c], order[a]
        cells = [*map(str, order), "."]
        board = "/".join(" ".join(cells[at : at + side]) for at in range(0, side**2, side))
        return "solve", bench.write(f"tiles-{side}.toml", f'kind = "tiles"\nstart = "{board}"')

    def clique(size):
        rows = "".join(f"{a},{b},0\n" for a, b in combinations(range(size), 2))
        return (
            "solve",
            bench.write(f"clique-{size}.csv", f"source,target,weight\n{rows}"),
            "--from",
            0,
            "--to",
            1,
        )

    def coins(side, count):
        cells = ["S", *dice.choices(".#", [9, 1], k=side**2 - 2), "G"]
        for at in dice.sample(range(1, side**2 - 1), count):
            cells[at] = "c"
        rows = ("".join(cells[at : at + side]) for at in range(0, side**2, side))
        return bench.write("coins.txt", "\n".join(rows))

    field = bench.write("field.txt", "S" + "\n".join(["." * 1000] * 1000)[1:-1] + "G")
    dice, folder = random.Random(1), ("-o", bench.folder / "made")
    room = samples.CASES / "mazes" / "room-35.txt"
    for work, arguments, most in (
        ("scrambled 5×5 tiles", tiles(5), 10),
        ("scrambled 50×50 tiles", tiles(50), 10),
        ("an 8×8 box with 12 pieces", ("solve", box(bench, 8, 12)), 10),
        ("a 9×9 box with 12 pieces", ("solve", box(bench, 9, 12)), 10),
        ("a 30×30 box with 12 pieces", ("solve", box(bench, 30, 12)), 10),
        ("a 20×20 maze with 24 coins", ("solve", coins(20, 24), "--legend", "c=coin"), 10),
        ("`--within` on a maze of a million states", ("solve", field, "--within", 6), 10),
        ("a Rush Hour board of 45 moves", ("generate", "rush-hour", "--length", 45, *folder), 10),
        ("a zero-cost clique of 25", clique(25), 10),
        ("a zero-cost clique of 200", clique(200), 10),
        ("a sample of 10¹² paths", ("paths", room, "--sample", 10**12), 2),
        ("4×4 tiles at depth 100", ("generate", "tiles", "--size", 4, "--depth", 100, *folder), 2),
        ("100,000 mazes of 3×3", ("generate", "maze", "--size", 3, "--count", 10**5, *folder), 2),
        (
            "one line of 20,000 cells",
            ("solve", bench.write("line.csv", ",".join(f"c{at}" for at in range(20_000)))),
            10,
        ),
    ):
        run = measure(call(refused, *arguments), runs=1)
        times = run and run.seconds / bench.yardstick.seconds
        goals = (
            verdict(f"at most {most}×", run and times <= most),
            verdict("1,500 MB", run and run.megabytes < 1500),
        )
        row(
            f"Refusing {work}",
            figures(run),
            bench.YARDSTICK,
            figures(bench.yardstick),
            f"takes {times:.2f}×" if run else "",
            "; ".join(goals),
        )
