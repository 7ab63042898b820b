"""The groups of options that commands share."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from typer import Argument, Option

from toolkit import progress
from toolkit.cli import screen
from toolkit.errors import InputError
from toolkit.files.output import ending, require_distinct
from toolkit.model import MAX_STATES, Problem
from toolkit.problems import BUILT_IN, KINDS, load
from toolkit.reports import writers
from toolkit.reports.table import Table
from toolkit.wording import counted

_WHAT = f"A file, - for standard input, or one of {', '.join(BUILT_IN)}."
ProblemName = Annotated[str, Argument(metavar="PROBLEM", help=_WHAT)]
ProblemNames = Annotated[
    list[str] | None, Argument(metavar="PROBLEM...", help=f"{_WHAT} Or a folder.")
]


def option(
    *names: str, help: str, metavar: str | None = None, panel: str | None = None, **more: Any
) -> Any:
    return Option(*names, help=help, metavar=metavar, rich_help_panel=panel, **more)


def _reading(*names: str, help: str, metavar: str | None = None) -> Any:
    return option(*names, help=help, metavar=metavar, panel="Reading the file")


Encoding = Annotated[
    str | None, _reading(help="Where it is not UTF-8, UTF-16 or Windows-1252.", metavar="NAME")
]
DecimalMark = Annotated[
    str | None, _reading(help="The decimal mark: a point or a comma.", metavar="MARK")
]
Separator = Annotated[
    str | None, _reading(help="What splits a table's cells: , ; | tab or space.", metavar="MARK")
]


@dataclass(frozen=True)
class ChartReading:
    id_column: Annotated[str | None, _reading(help="A chart's column of ids.", metavar="NAME")] = (
        None
    )
    manager_column: Annotated[
        str | None, _reading(help="A chart's column of managers.", metavar="NAME")
    ] = None
    sheet: Annotated[str | None, _reading(help="A workbook's sheet.", metavar="NAME")] = None
    separator: Separator = None
    encoding: Encoding = None

    def given(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in asdict(self).items()
            if value is not None and value is not False
        }


@dataclass(frozen=True)
class Reading(ChartReading):
    permeability: Annotated[
        int | None,
        option(
            "-k",
            "--permeability",
            help="Permeable cells that a maze path may enter; 0 by default.",
            metavar="K",
        ),
    ] = None
    start: Annotated[
        str | None,
        option(
            "--from",
            help="The start: a board, node, person, or ROW,COLUMN from 1.",
            metavar="START",
        ),
    ] = None
    goal: Annotated[
        str | None, option("--to", help="The goal, written likewise.", metavar="GOAL")
    ] = None
    diagonal: Annotated[bool, option("--diagonal", help="Give a flat maze 8-way moves.")] = False
    max_states: Annotated[int, option(help="Refuse a larger graph.", metavar="N")] = MAX_STATES
    kind: Annotated[str | None, _reading(help=f"One of {', '.join(KINDS)}.", metavar="NAME")] = None
    legend: Annotated[
        str | None, _reading(help="A maze's own characters: X=wall,o=floor.", metavar="MAP")
    ] = None
    directed: Annotated[bool, _reading("--directed", help="An edge table's rows go one way.")] = (
        False
    )
    undirected: Annotated[bool, _reading("--undirected", help="Every edge goes both ways.")] = False
    layout: Annotated[
        str | None, _reading(help="A graph's rows are edges, lists or a matrix.", metavar="NAME")
    ] = None
    node_names: Annotated[
        str | None,
        _reading(help="exact, or loose: then 2 is 2.0, and Rome is ROME.", metavar="HOW"),
    ] = None
    label_column: Annotated[
        str | None, _reading(help="Name nodes or people by this attribute.", metavar="NAME")
    ] = None
    weight: Annotated[
        str | None, _reading(help="The column of costs, or none.", metavar="NAME")
    ] = None
    source_column: Annotated[
        str | None, _reading(help="An edge table's first end.", metavar="NAME")
    ] = None
    target_column: Annotated[
        str | None, _reading(help="An edge table's second end.", metavar="NAME")
    ] = None
    decimal: DecimalMark = None

    def load(self, name: str, **more: Any) -> Problem[Any]:
        return load(name, **self.given(), **more)


@dataclass(frozen=True)
class Output:
    json: Annotated[bool, option("--json", help="Print one JSON value.", panel="Output")] = False
    csv: Annotated[
        str | None,
        option(
            help="Write the table as CSV; - is standard output.", metavar="FILE", panel="Output"
        ),
    ] = None
    output: Annotated[
        str | None,
        option(
            "-o",
            "--output",
            help="Write the table as .csv, .json, .xlsx or .parquet.",
            metavar="FILE",
            panel="Output",
        ),
    ] = None

    def __post_init__(self) -> None:
        if self.json and self.csv == "-":
            raise InputError("--json and --csv - both use standard output. Give one.")
        if self.output is not None:
            ending(self.output, writers.ENDINGS)
        require_distinct(self.files)

    @property
    def files(self) -> list[str]:
        return [file for file in (self.csv, self.output) if file is not None and file != "-"]

    @property
    def exports(self) -> bool:
        return self.json or self.csv is not None or self.output is not None

    def write_files(self, table: Callable[[], Table]) -> None:
        require_distinct(self.files)
        for file, suffix in ((self.output, None), (self.csv, ".csv")):
            if file is not None and file in self.files:
                writers.write_table(made := table(), file, suffix)
                screen.note(f"Wrote {counted(made.size, 'row')} to {file}")

    def emit(
        self, value: Callable[[], Any], table: Callable[[], Table], show: Callable[[], None]
    ) -> None:
        """Write the files asked for; then print the JSON value, the CSV or the view for people."""
        self.write_files(table)
        screen.BAR.close()
        with progress.reporting_to(None) if sys.stdout.isatty() else nullcontext():
            if self.json:
                writers.write_json(value(), sys.stdout)
            elif self.csv == "-":
                writers.write_csv(table(), sys.stdout)
            else:
                show()

    def emit_table(self, table: Table, show: Callable[[], None]) -> None:
        self.emit(lambda: table, lambda: table, show)
