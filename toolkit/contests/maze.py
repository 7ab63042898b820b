"""The Imagine Cup's maze, by the signature that the contest asks for."""

from toolkit.analysis.paths import shortest_paths
from toolkit.files.source import FileName
from toolkit.problems.loading import load


def solve_maze(file: FileName, permeability: int = 0) -> str | None:
    """The first shortest path through a maze file, such as "DD", or None if there is none."""
    paths = shortest_paths(load(file, kind="maze", permeability=permeability))
    return str(paths[0]) if paths else None
