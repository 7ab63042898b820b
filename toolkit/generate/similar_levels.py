"""Levels like a given one: the same outer wall, and the same characters rearranged within it.

Each is found by hill climbing. Two inner cells are swapped and the level is solved, and the swap
is kept unless it leaves the level further from what was ordered.
"""

import random
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from math import inf, log2
from pathlib import PurePath
from time import monotonic
from typing import Any, NamedTuple

from toolkit.analysis.edit_outcomes import WorkLimit, quietly
from toolkit.analysis.paths import shortest_paths
from toolkit.analysis.required_mechanics import shortest_path_without
from toolkit.batch.workers import Workers
from toolkit.errors import InputError, TooLargeError, suggest
from toolkit.generate.levels import Level, UnmetOrderError, distinct, spread_over
from toolkit.model import Cost, Problem
from toolkit.model.level_text import LevelText, RowColumn
from toolkit.model.spending import mechanics_if_unused
from toolkit.questions.arguments import problem_of
from toolkit.reading.legends import legend_entries
from toolkit.reading.option_types import OptionValues
from toolkit.reading.options import VIA_AND_AVOID, Options
from toolkit.reading.source import Source
from toolkit.wording import counted

SWAPS, CLIMBS = 400, 12  # in one climb, and for one level
SHUFFLES = 6  # swaps that are kept before a level counts as new
TYPICAL_SWAPS = 200  # for one level, by which the time is estimated
FEWEST_STATES_ALLOWED, GROWTH_ALLOWED = 50_000, 20  # over the given level's, for one trial
SHUFFLING_SCORE = 1e9  # a score that any solvable level beats, and one with no solution does not
SKIP_PENALTY = 4  # as bad as a length that is off by this many moves


class Requirements(NamedTuple):
    """What is asked of the new levels. Each aims at a length of its own, but any from `shortest` to
    `longest` will do."""

    level: LevelText
    shortest: int
    longest: int
    unique: bool
    needs: Sequence[str]
    max_states: int


def generate_like(
    level: object,
    *,
    length: str | int | None = None,
    unique: bool = False,
    needs: str | Sequence[str] = (),
    count: int | None = None,
    seed: int = 0,
    jobs: int | Workers = 1,
    **options: Any,
) -> list[Level]:
    """Make levels with the same outer wall and the same characters as a given one, rearranged.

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
    problem = problem_of(level, Options.of(options))
    needs = [needs] if isinstance(needs, str) else [*needs]
    text = _text_to_rearrange(problem, needs)
    workers = Workers.of(jobs).for_options(text.options)
    began = monotonic()
    paths = shortest_paths(problem)
    seconds_to_solve = monotonic() - began
    if length is None and paths.length is None:
        raise InputError(
            f"{problem.name}: it has no solution to take the length of. Give `length=`."
        )
    length_range = round(paths.length or 0) if length is None else length
    lengths = spread_over(length_range, count, "length")
    shortest, longest = spread_over(length_range, 2, "length")
    seconds = seconds_to_solve * TYPICAL_SWAPS * len(lengths) / workers.jobs
    if seconds > WorkLimit(problem).most_seconds:
        raise TooLargeError(
            f"{problem.name}: {counted(len(lengths), 'level')} like it would take about "
            f"{seconds / 60:,.0f} minutes. Lower `count=`, give more `jobs=`, or raise "
            "`max_states=`."
        )
    trial_limit = min(
        problem.max_states, max(FEWEST_STATES_ALLOWED, GROWTH_ALLOWED * paths.graph.size)
    )
    requirements = Requirements(text, shortest, longest, unique, needs, trial_limit)
    levels = sorted(distinct(partial(_make_level, requirements), lengths, seed, workers))
    suffix = PurePath(text.name.removesuffix(".gz")).suffix or ".txt"
    expected = {"needs": ";".join(needs)} if needs else {}
    return [
        Level("level", suffix, new, _manifest_options(text), expected={**expected})
        for _, new in levels
    ]


def _text_to_rearrange(problem: Problem, needs: list[str]) -> LevelText:
    """Return the text of the problem's level. Raise `InputError` if it cannot be rearranged, or
    if one of `needs` looks like a misspelt mechanic."""
    text = problem.origin.level_text
    if text is None:
        raise InputError(
            f"{problem.name}: only a flat maze in text, a Sokoban level or a level for `rules=` "
            "can be rearranged. Give one."
        )
    if detours := text.options.keys() & VIA_AND_AVOID:
        raise InputError(f"`{min(detours)}=` names places that would be rearranged. Leave it out.")
    if len(text.movable_cells) == len(text.cells):  # no outer wall: is its mark unknown?
        text.require_known_marks()
    if len({text.cells[cell] for cell in text.movable_cells}) < 2:
        raise InputError(
            f"{problem.name}: the squares within its outer wall are all alike, so there is nothing "
            "to rearrange. Put a wall or a piece among them."
        )
    for need in needs:
        if hint := suggest(need, mechanics_if_unused(problem, need) or ()):
            raise InputError(f"{problem.name}: `needs={need!r}`: no move uses that.{hint}")
    return text


def _manifest_options(level: LevelText) -> OptionValues:
    """Return the options that load a level, in the form that a manifest's row can hold."""
    options = {name: value for name, value in level.options.items() if value is not None}
    options.pop("max_states")
    match options.pop("goals", None):
        case [goal]:
            options["goal"] = goal
        case [*_]:
            raise InputError(
                "a manifest holds one goal for each level. Mark the goals in the text."
            )
    if "legend" in options:
        entries = legend_entries(Source(level.name, b""), options["legend"])
        options["legend"] = ",".join(f"{marks}={meaning}" for marks, meaning in entries.items())
    return options


def _make_level(requirements: Requirements, length: int, seed: str) -> tuple[Cost, str]:
    """Return the length and the text of a level that is as near to `length` as was found."""
    for climb in range(CLIMBS):
        if fitting := _hill_climb(requirements, length, random.Random(f"{seed}/{climb}")):
            return min(fitting.items(), key=lambda item: abs(float(item[0]) - length))
    lengths = f"{requirements.shortest}" + (
        f" to {requirements.longest}" if requirements.longest > requirements.shortest else ""
    )
    conditions = ["has one solution"] if requirements.unique else []
    conditions += [f"needs {name}" for name in requirements.needs]
    raise UnmetOrderError(
        f"no level of length {lengths} was found{' that ' if conditions else ''}"
        f"{' and '.join(conditions)}. "
        "Widen `length=`, ask for less, or try another `seed=`."
    )


def _hill_climb(requirements: Requirements, length: int, rng: random.Random) -> dict[Cost, str]:
    """Swap random pairs of cells, aiming at `length`. Return the texts of the levels met on the
    way that fit the requirements, by their length.

    A level's score is its distance from `length` plus its penalty, and lower is better.
    """
    level = requirements.level
    inner = level.movable_cells
    fitting: dict[Cost, str] = {}
    cells = {cell: level.cells[cell] for cell in inner}
    score = inf
    swaps_kept = 0
    original = level.text_with({})
    for _ in range(SWAPS):
        one = rng.choice(inner)
        other = rng.choice([cell for cell in inner if cells[cell] != cells[one]])
        swapped = cells | {one: cells[other], other: cells[one]}
        new_length, length_error, penalty = _evaluate(requirements, swapped, length, score)
        if length_error + penalty > score:
            continue
        cells, swaps_kept = swapped, swaps_kept + 1
        # The first swaps need only leave a solution, so that the levels differ from each other.
        score = (
            length_error + penalty
            if swaps_kept >= SHUFFLES or new_length is None
            else SHUFFLING_SCORE
        )
        is_new = swaps_kept >= SHUFFLES and level.text_with(cells) != original
        if (
            is_new
            and new_length is not None
            and not penalty
            and requirements.shortest <= new_length <= requirements.longest
        ):
            fitting[new_length] = level.text_with(cells)
            if length_error < 1:
                break
    return fitting


def _evaluate(
    requirements: Requirements, cells: dict[RowColumn, str], length: int, to_beat: float
) -> tuple[Cost | None, float, float]:
    """Return a level's length, how far that is from `length`, and a penalty for extra solutions
    and skipped mechanics. The search for those stops once the sum of the last two is above
    `to_beat`. A level that is invalid, too large or unsolvable gives None, inf and inf."""
    with suppress(TooLargeError, InputError), quietly():
        problem = requirements.level.problem_with(cells).limited_to(requirements.max_states)
        if (paths := shortest_paths(problem)).length is not None:
            length_error, penalty = (
                abs(float(paths.length) - length),
                log2(paths.count) if requirements.unique else 0.0,
            )
            for mechanic in requirements.needs:
                if length_error + penalty <= to_beat and shortest_path_without(problem, mechanic):
                    penalty += SKIP_PENALTY
            return paths.length, length_error, penalty
    return None, inf, inf
