"""Problems that are made to order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from toolkit.api.loading import problem_of
from toolkit.batch.workers import Workers
from toolkit.files.source import FileName
from toolkit.generate import alike, levels, mazes, org, rush_hour, tiles
from toolkit.generate.levels import Level

if TYPE_CHECKING:
    import pandas as pd


def generate_mazes(
    size: str | int = 9,
    *,
    permeability: int = 0,
    length: str | int | None = None,
    unique: bool = False,
    count: int | None = None,
    seed: int = 0,
    jobs: int = 1,
) -> list[Level]:
    """Make different mazes that have an exact shortest length.

    Parameters
    ----------
    size : int or str
        9 for 9 by 9, "5x7" for rows and columns, or "3x5x7" with slices.
    permeability : int
        The budget at which that is the length. With a smaller one, the way is longer.
    length : int or str, optional
        The length, or a range such as "10..48" to rise through.
    unique : bool
        Give each just one shortest path.
    count : int, optional
        How many to make. By default it is one, or one for each length of a range.
    seed : int
        The same seed gives the same levels.
    jobs : int
        How many processes to use.

    Returns
    -------
    list of Level

    Examples
    --------
    >>> (level,) = toolkit.generate_mazes(7, length=16, unique=True)
    >>> toolkit.shortest_paths(toolkit.loads(level.text))
    ShortestPaths(length=16, count=1)
    """
    return mazes.generate_mazes(
        size,
        permeability=permeability,
        length=length,
        unique=unique,
        count=count,
        seed=seed,
        workers=Workers(jobs),
    )


def generate_tiles(
    size: str | int | None = None,
    *,
    goal: str | None = None,
    depth: str | int | None = None,
    hardest: bool = False,
    unique: bool = False,
    count: int | None = None,
    seed: int = 0,
    jobs: int = 1,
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
    return tiles.generate_tiles(
        size,
        goal=goal,
        depth=depth,
        hardest=hardest,
        unique=unique,
        count=count,
        seed=seed,
        workers=Workers(jobs),
    )


def generate_rush_hour(
    length: str | int = 15,
    *,
    unique: bool = False,
    tries: int | None = None,
    count: int | None = None,
    seed: int = 0,
    jobs: int = 1,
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
    return rush_hour.generate_rush_hour(
        length, unique=unique, tries=tries, count=count, seed=seed, workers=Workers(jobs)
    )


def generate_orgs(
    employees: int = 30_000, *, count: int | None = None, seed: int = 0, jobs: int = 1
) -> list[Level]:
    """Make companies, each with its lists of questions and removals.

    Parameters
    ----------
    employees : int
        The headcount.
    count, seed, jobs
        As for `generate_mazes`.

    Returns
    -------
    list of Level

    Examples
    --------
    >>> len(toolkit.generate_orgs(50)[0].text.splitlines())
    50
    """
    return org.generate_orgs(employees, count=count, seed=seed, workers=Workers(jobs))


def generate_like(
    level: object,
    *,
    length: str | int | None = None,
    unique: bool = False,
    needs: str | Sequence[str] = (),
    count: int | None = None,
    seed: int = 0,
    jobs: int = 1,
    **options: Any,
) -> list[Level]:
    """Make levels with the same outer ring and the same characters as a given one, rearranged.

    Parameters
    ----------
    level, **options
        As for `shortest_paths`: a flat maze in text, a Sokoban level, or a level with `rules=`.
    length : int or str, optional
        The length, or a range such as "12..30". By default it is the level's own.
    needs : str or list, optional
        The mechanics that no solution may skip.
    unique, count, seed, jobs
        As for `generate_mazes`.

    Returns
    -------
    list of Level
        In order of length.

    Examples
    --------
    >>> level = toolkit.load("examples/lava/levels/2.txt", rules="examples/lava/game.py")
    >>> (new,) = toolkit.generate_like(level, length=12, needs="fill")
    >>> toolkit.shortest_paths(toolkit.loads(new.text, **new.options)).length
    12
    """
    problem = problem_of(level, options.pop("start", None), options.pop("goal", None), options)
    needs = [needs] if isinstance(needs, str) else needs
    return alike.generate_like(
        problem,
        length=length,
        unique=unique,
        needs=needs,
        count=count,
        seed=seed,
        workers=Workers(jobs),
    )


def write_levels(made: Sequence[Level], folder: FileName) -> pd.DataFrame:
    """Write levels into a folder, with a manifest of their answers.

    Parameters
    ----------
    made : list of Level
    folder : str or path

    Returns
    -------
    DataFrame
        The manifest, which is also in the folder as `answers.csv`.

    Raises
    ------
    InputError
        If one of the files is already there.

    Examples
    --------
    >>> toolkit.write_levels(toolkit.generate_mazes(length="20..21"), "pack")["length"].tolist()
    [20, 21]
    """
    return levels.write_levels(made, folder).frame()
