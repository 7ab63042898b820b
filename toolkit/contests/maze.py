"""The Imagine Cup's maze, by the signature that the contest asks for."""

from toolkit.analysis.paths import shortest_paths
from toolkit.files import FileName
from toolkit.reading.loading import load


def solve_maze(file: FileName, permeability: int = 0) -> str | None:
    """Find the first shortest path through a maze file.

    Parameters
    ----------
    file : str or path
    permeability : int
        How many permeable walls the path may enter.

    Returns
    -------
    str or None
        Its moves, or None if there is no path.

    Examples
    --------
    >>> toolkit.solve_maze("examples/maze.txt", 1)
    'DD'
    """
    paths = shortest_paths(load(file, kind="maze", permeability=permeability))
    return str(paths[0]) if paths else None
