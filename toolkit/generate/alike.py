"""Levels like a given one: the same outer wall, and the same characters rearranged within it.

Each is found by a climb. Two inner cells are swapped and the level is solved, and the swap is kept
unless it leaves the level further from what was ordered.
"""

import random
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from math import inf, log2
from pathlib import PurePath
from time import monotonic
from typing import Any, NamedTuple

from toolkit.analysis.needs import way_without
from toolkit.analysis.paths import shortest_paths
from toolkit.analysis.solving_again import Effort, quietly
from toolkit.batch.workers import Workers
from toolkit.errors import InputError, TooLargeError, suggest
from toolkit.generate.levels import Level, UnmetOrderError, distinct, spread_over
from toolkit.model import Cost, Problem
from toolkit.model.level_text import LevelText, RowColumn
from toolkit.model.spending import mechanics_instead_of
from toolkit.questions.arguments import problem_of
from toolkit.reading.legends import legend_entries
from toolkit.reading.options import VIA_AND_AVOID, Options
from toolkit.reading.source import Source
from toolkit.wording import counted

SWAPS, CLIMBS = 400, 12  # in one climb, and for one level
SHUFFLES = 6  # swaps that are kept before a level counts as new
TYPICAL_SWAPS = 200  # for one level, by which the time is estimated
FEWEST_STATES_ALLOWED, GROWTH_ALLOWED = 50_000, 20  # over the given level's, for one trial
FAR = 1e9  # from the order, though nearer than a level with no solution
SKIPPED_MECHANIC = 4  # is as far from the order as so many moves are


class Order(NamedTuple):
    """A level should have its own length, but any from `shortest` to `longest` will do."""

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
    wanted = round(paths.length or 0) if length is None else length
    lengths = spread_over(wanted, count, "length")
    shortest, longest = spread_over(wanted, 2, "length")
    seconds = seconds_to_solve * TYPICAL_SWAPS * len(lengths) / workers.jobs
    if seconds > Effort(problem).most_seconds:
        raise TooLargeError(
            f"{problem.name}: {counted(len(lengths), 'level')} like it would take about "
            f"{seconds / 60:,.0f} minutes. Lower `count=`, give more `jobs=`, or raise "
            "`max_states=`."
        )
    most = min(problem.max_states, max(FEWEST_STATES_ALLOWED, GROWTH_ALLOWED * paths.graph.size))
    order = Order(text, shortest, longest, unique, needs, most)
    made = sorted(distinct(partial(_made, order), lengths, seed, workers))
    suffix = PurePath(text.name.removesuffix(".gz")).suffix or ".txt"
    return [
        Level("level", suffix, new, _options(text), expected=_expected(order)) for _, new in made
    ]


def _text_to_rearrange(problem: Problem, needs: list[str]) -> LevelText:
    text = problem.origin.level_text
    if text is None:
        raise InputError(
            f"{problem.name}: only a flat maze in text, a Sokoban level or a level for `rules=` "
            "can be rearranged. Give one."
        )
    if detours := text.options.keys() & VIA_AND_AVOID:
        raise InputError(f"`{min(detours)}=` names places that would be rearranged. Leave it out.")
    if len(text.movable_cells) == len(text.cells):  # which may only seem to have no outer wall
        text.require_known_marks()
    if len({text.cells[cell] for cell in text.movable_cells}) < 2:
        raise InputError(
            f"{problem.name}: the squares within its outer wall are all alike, so there is nothing "
            "to rearrange. Put a wall or a piece among them."
        )
    for need in needs:
        if hint := suggest(need, mechanics_instead_of(problem, need) or ()):
            raise InputError(f"{problem.name}: `needs={need!r}`: no move uses that.{hint}")
    return text


def _options(level: LevelText) -> dict[str, Any]:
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


def _expected(order: Order) -> dict[str, str]:
    return {"needs": ";".join(order.needs)} if order.needs else {}


def _made(order: Order, length: int, seed: str) -> tuple[Cost, str]:
    """Return the length and the text of a level that is as near to `length` as was found."""
    fitting: dict[Cost, str] = {}
    for climb in range(CLIMBS):
        fitting |= _climb(order, length, random.Random(f"{seed}/{climb}"))
        if fitting:
            return min(fitting.items(), key=lambda each: abs(float(each[0]) - length))
    lengths = f"{order.shortest}" + (
        f" to {order.longest}" if order.longest > order.shortest else ""
    )
    wishes = ["has one solution"] * order.unique + [f"needs {name}" for name in order.needs]
    raise UnmetOrderError(
        f"no level of length {lengths} was found{' that ' * bool(wishes)}{' and '.join(wishes)}. "
        "Widen `length=`, ask for less, or try another `seed=`."
    )


def _climb(order: Order, length: int, draw: random.Random) -> dict[Cost, str]:
    """Return a level for each length that meets the order, of those that one climb comes to."""
    level = order.level
    inner = order.level.movable_cells
    fitting: dict[Cost, str] = {}
    cells = {cell: level.cells[cell] for cell in inner}
    distance = inf
    kept = 0
    original = level.text_with({})
    for _ in range(SWAPS):
        one = draw.choice(inner)
        other = draw.choice([cell for cell in inner if cells[cell] != cells[one]])
        swapped = cells | {one: cells[other], other: cells[one]}
        found, off_by, faults = _judged(order, swapped, length, distance)
        if off_by + faults > distance:
            continue
        cells, kept = swapped, kept + 1
        # The first swaps need only leave a solution, so that the levels differ from each other.
        distance = off_by + faults if kept >= SHUFFLES or found is None else FAR
        is_new = kept >= SHUFFLES and level.text_with(cells) != original
        if is_new and found is not None and not faults and order.shortest <= found <= order.longest:
            fitting[found] = level.text_with(cells)
            if off_by < 1:
                break
    return fitting


def _judged(
    order: Order, cells: dict[RowColumn, str], length: int, to_beat: float
) -> tuple[Cost | None, float, float]:
    """Return a level's length, how far that is from the one wanted, and how bad its other faults
    are. The search for those stops once the level is worse than `to_beat`."""
    with suppress(TooLargeError, InputError), quietly():
        problem = order.level.problem_with(cells).limited_to(order.max_states)
        if (paths := shortest_paths(problem)).length is not None:
            off_by, faults = abs(float(paths.length) - length), log2(paths.count) * order.unique
            for mechanic in order.needs:
                if off_by + faults <= to_beat and way_without(problem, mechanic):
                    faults += SKIPPED_MECHANIC
            return paths.length, off_by, faults
    return None, inf, inf
