"""MovingAI grid benchmarks: `.map` files, and the `.scen` files that ask questions of them."""

import re
from decimal import Decimal
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np

from toolkit.model.looks import Cell, Terrain
from toolkit.problems.maze.grid import Grid
from toolkit.reading.source import Source

# G is ground and S is swamp; @ and O are out of bounds, and T is trees.
LETTERS = (
    dict.fromkeys(".GS", Terrain.FLOOR) | dict.fromkeys("@OT", Terrain.WALL) | {"W": Terrain.WATER}
)
HEADER = re.compile(r"^[ \t]*type[ \t]+octile\b", re.MULTILINE | re.IGNORECASE)
SCENARIO = re.compile(r"\S+\s+(\S.*?)" + r"\s+([0-9]{1,9})" * 6 + r"\s+([0-9]+(?:[.,][0-9]*)?)")
FIELDS = "the bucket, map, width, height, start x, start y, goal x, goal y and length"


class Scenario(NamedTuple):
    map: str
    size: tuple[int, int]  # rows, columns
    start: Cell
    goal: Cell
    published: Decimal


def recognises(source: Source) -> bool:
    return bool(HEADER.search(source.text[:1024]))


def read_grid(source: Source) -> Grid:
    """Read a `.map` file: a header with `height N` and `width N`, the line `map`, and then a
    letter for each cell. These benchmarks allow diagonal moves."""
    lines = [(line, text.strip().upper()) for line, text in enumerate(source.text.split("\n"), 1)]
    lines = [(line, text) for line, text in lines if text]
    words = [text for _, text in lines[:12]]
    sides = dict(re.findall(r"^(HEIGHT|WIDTH)\s+([1-9][0-9]{0,8})$", "\n".join(words), re.M))
    if len(sides) < 2 or "MAP" not in words:
        raise source.error("the header is incomplete. It needs `height N`, `width N` and `map`.")
    height, width = int(sides["HEIGHT"]), int(sides["WIDTH"])
    rows = lines[words.index("MAP") + 1 :]
    for line, text in rows:
        if unknown := set(text) - LETTERS.keys():
            raise source.error(f"unknown terrain {min(unknown)!r}. Use {' '.join(LETTERS)}", line)
        if len(text) != width:
            raise source.error(f"this row has {len(text)} cells. The header asks {width}.", line)
    if len(rows) != height:
        raise source.error(f"the map has {len(rows)} rows. The header asks {height}.")
    codes = "".join(text for _, text in rows).translate(str.maketrans(LETTERS)).encode()
    return Grid(np.frombuffer(codes, np.uint8).reshape(1, height, width), diagonal=True)


def read_scenarios(source: Source) -> dict[int, Scenario | None]:
    """Return the scenarios of a `.scen` file by line number. A malformed line gets None, so that
    it can be reported while the others are still solved."""
    scenarios: dict[int, Scenario | None] = {}
    for line, text in enumerate(source.text.split("\n"), 1):
        if not text.strip() or text.lower().split()[0] == "version":
            continue
        scenarios[line] = None
        if found := SCENARIO.fullmatch(" ".join(text[:1000].split())):
            width, height, x, y, goal_x, goal_y = map(int, found.groups()[1:7])
            ends, length = ((0, y, x), (0, goal_y, goal_x)), Decimal(found[8].replace(",", "."))
            scenarios[line] = Scenario(found[1], (height, width), *ends, length)
    if not any(scenarios.values()):
        raise source.error(f"the file holds no scenario. On each line, give {FIELDS}.")
    return scenarios


def find_map(scenarios: Source, name: str) -> Source:
    """Return the map by the path that a scenario gives, or by its bare name beside the
    scenarios."""
    bare = PurePosixPath(name.replace("\\", "/")).name
    for candidate in (name, bare, f"{bare}.gz"):
        if (Path(scenarios.name).parent / candidate).is_file():
            return scenarios.beside(candidate)
    raise scenarios.error(f"the map {bare} was not found. Put it in the same folder.")
