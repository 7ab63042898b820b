"""What the generators share: a made level, and the folder that a set of them goes into."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from toolkit.analysis.paths import shortest_paths
from toolkit.batch.workers import Workers
from toolkit.errors import InputError, ToolkitError
from toolkit.files import FileName, atomic_write, make_folder, require_absent
from toolkit.reading.loading import read_problem
from toolkit.reading.option_types import OptionValues
from toolkit.reading.options import Options
from toolkit.reading.source import Source
from toolkit.results.columns import LENGTH, PATH_COUNT
from toolkit.results.table import DataFrame, Table
from toolkit.writing.tables import write_table

Made = TypeVar("Made")

REDRAWS = 200  # of problems that came out the same as an earlier one
MIN_REPEATS_TO_ESTIMATE = 5
MANIFEST = "answers.csv"
MOST_LEVELS = 100_000


class UnmetOrderError(ToolkitError):
    """No problem that fits the order was found."""


@dataclass(frozen=True)
class Level:
    """A problem that was made to order.

    Attributes
    ----------
    text : str
        What its file holds. `loads` takes it.
    options : dict
        The options that `load` needs for it.
    kind, suffix : str
        What its file's name begins and ends with.
    extras : dict
        The texts of further files, by the ends of their names.
    expected : dict
        Further columns for its row of a manifest.

    Examples
    --------
    >>> (level,) = toolkit.generate_mazes(permeability=1, length=12)
    >>> toolkit.shortest_paths(toolkit.loads(level.text, **level.options)).length
    12
    """

    kind: str
    suffix: str
    text: str
    options: OptionValues = field(default_factory=dict)
    extras: dict[str, str] = field(default_factory=dict)
    expected: dict[str, str] = field(default_factory=dict)


def parse_size(size: str | int, most_sides: int) -> tuple[int, ...]:
    """Read the sides of a grid. `9` is 9×9; `5x7` is rows by columns; three sides are slices, rows
    and columns."""
    parts = re.split(r"\s*[x×*,]\s*", str(size).strip().lower())
    if len(parts) > most_sides or not all(re.fullmatch("[1-9][0-9]{0,6}", part) for part in parts):
        raise InputError(
            f"`size={size!r}` is not a size. Write 9 or 5x7{' or 3x5x7' if most_sides > 2 else ''}."
        )
    return tuple(map(int, parts * 2 if len(parts) == 1 else parts))


def require_count(count: int) -> None:
    if not 1 <= count <= MOST_LEVELS:
        raise InputError(f"`count=` is {count}. Give 1 to {MOST_LEVELS:,}.")


def spread_over(span: str | int, count: int | None, option: str) -> list[int]:
    """Return a length or a depth for each level, spread evenly over a range. `10..20` with a count
    of 3 gives 10, 15 and 20. With no count, it gives every number of the range."""
    if not (
        match := re.fullmatch(
            r"\s*(-?[0-9]{1,9})(?:\s*(?:\.\.|[-–:])\s*([0-9]{1,9}))?\s*", str(span)
        )
    ):
        raise InputError(f"`{option}={span!r}` is not understood. Write 20, or 10..48.")
    low, high = int(match[1]), int(match[2] or match[1])
    if high < low:
        raise InputError(f"`{option}={span!r}` falls. Write the lower figure first.")
    require_count(count := high - low + 1 if count is None else count)
    return [low + round(index * (high - low) / max(1, count - 1)) for index in range(count)]


def distinct(
    make: Callable[[int, str], Made], targets: list[int], seed: int, workers: Workers
) -> list[Made]:
    """Call `make(target, seed)` for each target length or depth, and again where a result repeats
    an earlier one. Each call has its own seed, so the results do not depend on the workers."""
    # A slot is an index in `targets`. `drawn` counts the calls so far, and numbers their seeds.
    slot_by_result: dict[Made, int] = {}
    drawn = 0
    unfilled = sorted(range(len(targets)), key=lambda slot: -targets[slot])
    while unfilled:
        # The hardest comes first and alone, so that an order that cannot be met fails once.
        batch = unfilled[: max(REDRAWS, drawn) if drawn else 1]
        arguments = [(targets[slot], f"{seed}/{drawn + index}") for index, slot in enumerate(batch)]
        batch_workers = workers if drawn else Workers()
        for slot, result in zip(
            batch,
            batch_workers.map(partial(_call_unpacked, make), arguments, "Making problems"),
            strict=True,
        ):
            slot_by_result.setdefault(result, slot)
        drawn, filled = drawn + len(batch), set(slot_by_result.values())
        unfilled = [slot for slot in unfilled if slot not in filled]
        if unfilled and _is_hopeless(drawn, len(slot_by_result), len(targets)):
            raise UnmetOrderError(
                f"only {len(slot_by_result):,} different problems of this order were found. "
                "Lower `count=`, or make the levels larger."
            )
    return sorted(slot_by_result, key=slot_by_result.__getitem__)


def _call_unpacked(make: Callable[[int, str], Made], arguments: tuple[int, str]) -> Made:
    return make(*arguments)


def _is_hopeless(drawn: int, different: int, needed: int) -> bool:
    """Return whether to give up finding `needed` different levels, when `drawn` tries gave
    `different` ones. As with birthdays, n draws from a stock of N repeat about n² / 2N times,
    which gives an estimate of N."""
    repeats = drawn - different
    stock_is_small = repeats >= MIN_REPEATS_TO_ESTIMATE and drawn**2 / (2 * repeats) < needed / 4
    return stock_is_small or drawn > 2 * needed + REDRAWS


def require_unused_folder(folder: FileName) -> None:
    """Raise if the name is that of a file, or of a folder that already has a manifest."""
    if Path(folder).exists() and not Path(folder).is_dir():
        raise InputError(f"{folder}: this is a file. Give a folder to write into.")
    require_absent(Path(folder) / MANIFEST)


def write_levels(made: Sequence[Level], folder: FileName) -> DataFrame:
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
    return save_levels(made, folder).frame()


def save_levels(levels: Sequence[Level], folder: FileName) -> Table:
    """Write each level as a file such as `maze-001.txt`, and a manifest with a row of options
    and answers for each. Return that manifest. The answers come from solving the files' own
    text."""
    files = {}
    rows = []
    for number, level in enumerate(levels, 1):
        stem = f"{level.kind}-{number:0{max(3, len(str(len(levels))))}}"
        name, options = stem + level.suffix, level.options
        files[Path(folder, name)] = level.text
        # In a folder of their own, so that they are not taken for levels.
        files |= {
            Path(folder, "workload", f"{stem}-{end}"): text for end, text in level.extras.items()
        }
        paths = shortest_paths(
            read_problem(
                Source(name, level.text.encode()), Options.of(options), require_spent_mechanic=False
            )
        )
        row = {"problem": name, "permeability": options.get("permeability", options.get("budget"))}
        row |= {LENGTH: paths.length, PATH_COUNT: paths.count, "moves": str(paths[0])}
        column_names = {"start": "from", "goal": "to"}
        option_columns = {
            column_names.get(name, name): options[name]
            for name in options
            if name not in ("rules", "budget")
        }
        rows.append(row | option_columns | level.expected)
    # Check every name before any file is written.
    require_unused_folder(folder)
    for path in files:
        require_absent(path)
    for path, text in files.items():
        make_folder(path.parent)
        with atomic_write(path) as draft:
            draft.write_bytes(text.encode())
    manifest = Table.of(rows)
    write_table(manifest, Path(folder) / MANIFEST)
    return manifest
