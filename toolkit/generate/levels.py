"""What the generators share: a made level, and the folder that a set of them goes into."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from toolkit.analysis.paths import shortest_paths
from toolkit.batch.workers import Workers
from toolkit.errors import InputError, ToolkitError
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.files.output import whole_file
from toolkit.files.source import FileName, Source
from toolkit.files.table import Table
from toolkit.files.writers import write_table
from toolkit.problems.loading import load

Made = TypeVar("Made")

REDRAWS = 200  # of problems that came out the same as an earlier one
MANIFEST = "answers.csv"
MOST_LEVELS = 100_000


class UnmetOrderError(ToolkitError):
    """No problem that fits the order was found."""


@dataclass(frozen=True)
class Level:
    """`options` are those that `load` needs. `extras` are further files, by their names' ends."""

    kind: str
    suffix: str
    text: str
    options: dict[str, Any] = field(default_factory=dict)
    extras: dict[str, str] = field(default_factory=dict)


def parse_size(size: str | int, most_sides: int) -> tuple[int, ...]:
    """`9` is 9×9; `5x7` is rows by columns; three sides are slices, rows and columns."""
    parts = re.split(r"\s*[x×*,]\s*", str(size).strip().lower())
    if len(parts) > most_sides or not all(re.fullmatch("[1-9][0-9]{0,6}", part) for part in parts):
        raise InputError(
            f"`size={size!r}` is not a size. Write 9 or 5x7{' or 3x5x7' * (most_sides > 2)}."
        )
    return tuple(map(int, parts * 2 if len(parts) == 1 else parts))


def require_count(count: int) -> None:
    if not 1 <= count <= MOST_LEVELS:
        raise InputError(f"`count=` is {count}. Give 1 to {MOST_LEVELS:,}.")


def distinct(
    make: Callable[[str], Made], count: int, seed: int, workers: Workers | None
) -> list[Made]:
    """`count` different results. Each has its own seed, so the workers do not change them."""
    made = dict.fromkeys([make(f"{seed}/0")])  # an order that cannot be met fails here, once
    drawn = 1
    while len(made) < count:
        if drawn > 2 * count + REDRAWS:
            raise UnmetOrderError(
                f"only {len(made):,} different problems of this order were found. "
                "Lower `count=`, or raise `size=`."
            )
        seeds = [f"{seed}/{number}" for number in range(drawn, drawn + count - len(made))]
        made |= dict.fromkeys((workers or Workers()).map(make, seeds, "Making problems"))
        drawn += len(seeds)
    return list(made)


def require_unused(folder: FileName) -> None:
    if Path(folder).exists() and not Path(folder).is_dir():
        raise InputError(f"{folder}: this is a file. Give a folder to write into.")
    _require_absent(Path(folder) / MANIFEST)


def write_levels(levels: Sequence[Level], folder: FileName) -> Table:
    """Write the levels and their manifest, with answers from the files' own text."""
    files, rows = {}, []
    for number, level in enumerate(levels, 1):
        stem = f"{level.kind}-{number:0{max(3, len(str(len(levels))))}}"
        name, options = stem + level.suffix, level.options
        files[name] = level.text
        # In a folder of their own, so that they are not taken for levels.
        files |= {f"workload/{stem}-{end}": text for end, text in level.extras.items()}
        paths = shortest_paths(load(Source(name, level.text.encode()), **options))
        row = {"problem": name, "permeability": options.get("permeability")}
        row |= {LENGTH: paths.length, PATH_COUNT: paths.count, "moves": str(paths[0])}
        rows.append(
            row | ({"from": options["start"], "to": options["goal"]} if "start" in options else {})
        )
    require_unused(folder)
    targets = {Path(folder) / name: text for name, text in files.items()}
    for path in targets:
        _require_absent(path)
    for path, text in targets.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{path.parent}: {error.strerror}. Choose another folder.") from None
        with whole_file(path) as draft:
            draft.write_bytes(text.encode())
    manifest = Table.of(rows)
    write_table(manifest, Path(folder) / MANIFEST)
    return manifest


def _require_absent(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise InputError(
            f"{path}: this file exists, and is never overwritten. Choose a new folder."
        )
