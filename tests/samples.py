"""Seeded inputs that the tests and the benchmarks share."""

import os
import random
import shutil
from pathlib import Path

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
FAULTS = CASES / "faults"
SILENT = CASES / "silent"
DATA = Path(os.environ.get("TOOLKIT_TEST_DATA", ROOT.parent / "shared" / "data"))
WORDS = Path("/usr/share/dict/american-english")

CROSSWORD_BLOCKS = [
    "....#.....#....",
    "....#.....#....",
    "....#.....#....",
    "...............",
    "###...#....####",
    ".....#....#....",
    "....#....#.....",
    "...#.......#...",
    ".....#....#....",
    "....#....#.....",
    "####....#...###",
    "...............",
    "....#.....#....",
    "....#.....#....",
    "....#.....#....",
]


def cube(side, walls, permeable, seed=1):
    """A cube with no outer wall, from one corner to the opposite one."""
    weights = [walls, permeable, 1 - walls - permeable]
    cells = random.Random(seed).choices("0P-", weights, k=side**3)
    cells[0], cells[-1] = "S", "G"
    rows = ["".join(cells[at : at + side]) + "\n" for at in range(0, side**3, side)]
    return "\n".join("".join(rows[at : at + side]) for at in range(0, side**2, side))


def snake(lanes, width, floor="-"):
    """One corridor that winds to and fro, of lanes × (width + 1) − 1 cells."""
    rows = []
    for lane in range(lanes):
        turn = floor + "0" * (width - 1)
        rows += [floor * width, turn if lane % 2 else turn[::-1]]
    rows.pop()
    rows[0] = "S" + rows[0][1:]
    rows[-1] = rows[-1][:-1] + "G" if lanes % 2 else "G" + rows[-1][1:]
    return "\n".join(rows) + "\n"


def crossword(seed=1):
    """A 15×15 grid of letters drawn with English frequencies: its file, and its own words."""
    draw = random.Random(seed)
    letters = "eeeeeettttaaaaooooiiinnnssshhrrrddllcumwfgypbvk"
    rows = ["".join(c if c == "#" else draw.choice(letters) for c in r) for r in CROSSWORD_BLOCKS]
    lines = [*rows, *map("".join, zip(*rows, strict=True))]
    words = [word for line in lines for word in line.split("#") if len(word) > 1]
    if len(set(words)) < len(words):
        return crossword(seed + 1)
    draw.shuffle(words)
    return f'kind = "crossword"\ngrid = "{"/".join(CROSSWORD_BLOCKS)}"\nwords = {words}\n', rows


def tour(folder, places, stations, *, hours=72, tank=50, half=500, seed=1):
    """Write a tour with uniformly random places, by default on the contest's figures."""
    draw = random.Random(seed)
    rows = (
        f"{draw.uniform(-half, half):.3f},{draw.uniform(-half, half):.3f},{int(at < stations)}\n"
        for at in range(places)
    )
    name = f"tour-{places}-{stations}-{hours}"
    (folder / f"{name}.csv").write_text("x,y,fuel\n" + "".join(rows))
    (folder / f"{name}.toml").write_text(
        f'kind = "tour"\nplaces = "{name}.csv"\nstart = [0, 0]\nspeed = 1000\n'
        f"hours = {hours}\ntank = {tank}\ndistance_per_litre = 20\n"
    )
    return folder / f"{name}.toml"


def chromium():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)
