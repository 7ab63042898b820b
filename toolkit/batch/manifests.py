"""From files, folders and manifests to the list of jobs."""

import re
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from toolkit.batch.jobs import Job
from toolkit.errors import InputError, ToolkitError
from toolkit.files.source import Source, protect, protecting_inputs
from toolkit.problems import BUILT_IN, with_named_files

MANIFESTS = ("answers.csv", "levels.csv", "manifest.csv")
TABLES = (".csv", ".tsv", ".xlsx")
NOT_LEVELS = (".md", ".png", ".svg", ".gif", ".html", ".py", ".pdf", ".parquet", ".scen")
COLUMNS = {
    "problem": ("problem", "level", "file"),
    "permeability": ("permeability", "k", "budget"),
    "length": ("length", "expectedlength"),
    "count": ("pathcount", "expectedpathcount", "count", "paths", "expectedcount"),
    "start": ("from",),
    "goal": ("to",),
}


def jobs_for(names: list[str], encoding: str | None = None) -> list[Job]:
    """A job for each name, and for each level in a folder."""
    jobs = []
    for name in names:
        is_folder = Path(name).is_dir() and name not in BUILT_IN
        jobs += _folder_jobs(Path(name), encoding) if is_folder else [Job(name)]
    for job in jobs:
        protect(Path(job.name))
    return jobs


def _folder_jobs(folder: Path, encoding: str | None) -> list[Job]:
    """The folder's levels by name. Its manifest, if it has one, says what to expect of them."""
    try:
        files = sorted(path for path in folder.iterdir() if path.is_file())
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Give a folder that can be read.") from None
    manifests = [path for path in files if path.name.lower() in MANIFESTS and _lists_levels(path)]
    listed = [job for path in manifests[:1] for job in manifest_jobs(str(path), encoding)]
    taken = {Path(job.name) for job in listed} | {
        used for path in files for used in _files_named(path)
    }
    others = [Job(str(path)) for path in files if path not in taken and _is_level(path)]
    if not listed and not others:
        raise InputError(
            f"{folder}: this folder holds no levels. Give a problem file, or a folder of them."
        )
    return listed + others


def _is_level(path: Path) -> bool:
    aside = path.name.startswith((".", "~$")) or path.stem.upper() in ("README", "LICENSE")
    return not aside and path.suffix.lower() not in NOT_LEVELS and not _lists_levels(path)


def _lists_levels(path: Path) -> bool:
    """Whether a file is a manifest, or a table of results from an earlier run."""
    if path.suffix.lower() not in (*TABLES, ".json"):
        return False
    from toolkit.files.sheets import read_sheet

    with suppress(ToolkitError), protecting_inputs():  # a look is not a use
        return _is_header(read_sheet(Source.read(path), _is_header, rows=50).keys)
    return False


def _files_named(path: Path) -> list[Path]:
    """The word list that a puzzle names is no level."""
    if path.suffix.lower() == ".toml":
        with suppress(ToolkitError):
            return [
                Path(each.name) for each in with_named_files(Source.read(path)).attached.values()
            ]
    return []


def _is_header(keys: list[str]) -> bool:
    known = [name for name, spellings in COLUMNS.items() if set(spellings) & set(keys)]
    return "problem" in keys or ("problem" in known and bool(set(known[1:]) - {"start", "goal"}))


def manifest_jobs(file: str, encoding: str | None = None) -> list[Job]:
    """A job for each row. Paths are relative to the manifest, and a blank cell expects nothing."""
    from toolkit.files.numbers import read_numbers
    from toolkit.files.sheets import read_sheet

    sheet = read_sheet(Source.read(file, encoding), _is_header)
    if not _is_header(sheet.keys) or sheet.cells.empty:
        raise sheet.source.error(
            "expected the columns problem, permeability, length and path_count, "
            "and a row for each level."
        )
    found = {
        name: at
        for name, names in COLUMNS.items()
        for at, key in enumerate(sheet.keys)
        if key in names
    }

    def text(name: str, row: int) -> str:
        return str(sheet.cells[found[name]].iloc[row]) if name in found else ""

    def numbers(name: str) -> dict[int, Decimal]:
        if name not in found:
            return {}
        cells = sheet.cells[found[name]]
        spelled = ~cells.str.fullmatch("(?i)[0-9]*|none")
        values = read_numbers(
            replace(sheet, cells=sheet.cells[spelled]), found[name], sheet.title(found[name])
        )
        plain = {
            row: Decimal(cell) for row, cell in enumerate(cells) if re.fullmatch("[0-9]+", cell)
        }
        result = plain | dict(zip(spelled.to_numpy().nonzero()[0].tolist(), values, strict=True))
        for row, value in result.items():
            if value < 0 or (name != "length" and value != int(value)):
                raise sheet.error(
                    row, f"{sheet.title(found[name])} is {value}. Give a whole number, 0 or more."
                )
        return result

    budgets, lengths, counts = map(numbers, ("permeability", "length", "count"))
    jobs = []
    for row in range(len(sheet.cells)):
        if not (name := text("problem", row)):
            raise sheet.error(row, "this row names no problem. Give its file.")
        path = Path(file).parent / name.replace("\\", "/")
        protect(path)
        options: dict[str, Any] = {end: text(end, row) or None for end in ("start", "goal")}
        options["permeability"] = int(budgets[row]) if row in budgets else None
        count = (
            int(counts[row])
            if row in counts
            else 0
            if text("length", row).lower() == "none"
            else None
        )
        jobs.append(Job(name if name in BUILT_IN else str(path), options, lengths.get(row), count))
    return jobs
