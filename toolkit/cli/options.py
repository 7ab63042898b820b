"""The groups of options that commands share."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from toolkit import progress
from toolkit.cli import terminal
from toolkit.cli.declaring import ANSWERED, FAILED, NO
from toolkit.cli.flags import with_flags
from toolkit.errors import InputError
from toolkit.files import format_suffix, require_distinct
from toolkit.questions.report import Report
from toolkit.questions.screen import Heading
from toolkit.reading.loading import BUILT_IN
from toolkit.results.table import Table
from toolkit.wording import counted
from toolkit.writing import tables

if TYPE_CHECKING:
    from toolkit.pictures.rendering.scene import Scene

_PROBLEM_HELP = f"A file, - for standard input, or one of {', '.join(BUILT_IN)}."
# There is none where --rules makes the problem by itself.
ProblemName = Annotated[
    str | None, Argument(metavar="PROBLEM", help=_PROBLEM_HELP, default_factory=lambda: None)
]
ProblemNames = Annotated[
    list[str] | None, Argument(metavar="PROBLEM...", help=f"{_PROBLEM_HELP} Or a folder.")
]


def option(
    *names: str, help: str, metavar: str | None = None, panel: str | None = None, **settings: Any
) -> Any:
    return Option(*names, help=help, metavar=metavar, rich_help_panel=panel, **settings)


Within = Annotated[
    str | None, option(help="Also the paths that are at most N longer.", metavar="N")
]
Distinct = Annotated[
    bool, option("--distinct", help="Take paths that differ only in their order as one solution.")
]
Json = Annotated[bool, option("--json", help="Print one JSON value.", panel="Output")]
Csv = Annotated[
    str | None,
    option(help="Write the table as CSV; - is standard output.", metavar="FILE", panel="Output"),
]
Pairs = Annotated[
    str | None, option(help="A table of origins and destinations: from, to.", metavar="FILE")
]


@dataclass(frozen=True)
class PairOptions:
    pairs: Pairs = None
    volume: Annotated[
        str | None, option(help="Its column of volumes, or none.", metavar="NAME")
    ] = None


@dataclass(frozen=True)
class TrafficOptions(PairOptions):
    split: Annotated[
        str | None,
        option(help="Share a volume among tied paths, or at all hops.", metavar="paths|hops"),
    ] = None


@dataclass(frozen=True)
class NearPathOptions:
    within: Within = None
    best: Annotated[int | None, option(help="The K shortest paths.", metavar="K")] = None

    @property
    def is_given(self) -> bool:
        return self != NearPathOptions()


@dataclass(frozen=True)
class Output:
    """The options that say where a result goes, and the methods that send it there."""

    json: Json = False
    csv: Csv = None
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
            format_suffix(self.output, tables.ENDINGS)
        require_distinct(self.files)

    @property
    def files(self) -> list[str]:
        return [file for file in (self.csv, self.output) if file is not None and file != "-"]

    @property
    def exports(self) -> bool:
        """Whether the result goes out as data (JSON, CSV or a file), and not only to the screen."""
        return self.json or self.csv is not None or self.output is not None

    @property
    def is_machine_readable(self) -> bool:
        """Whether standard output carries only JSON or CSV, and so has no heading."""
        return self.json or self.csv == "-"

    def without_files(self) -> "Output":
        """Return a copy that prints as this one does, but writes no file."""
        return Output(self.json, "-" if self.csv == "-" else None)

    def write_files(self, table: Callable[[], Table]) -> None:
        """Write the table to the file of --output, in the format that its ending names, and to
        that of --csv. `table` is called only if there is a file to write."""
        require_distinct(self.files)
        for file, suffix in ((self.output, None), (self.csv, ".csv")):
            if file is not None and file in self.files:
                tables.write_table(content := table(), file, suffix)
                terminal.note(f"Wrote {counted(content.size, 'row')} to {file}")

    def emit(
        self, value: Callable[[], object], table: Callable[[], Table], show: Callable[[], None]
    ) -> None:
        """Write the files that were asked for, and then print the result in one of three forms.

        `value` returns it for JSON, `table` returns it for CSV and files, and `show` prints it
        for people. They are functions so that only the forms that are needed get made.
        """
        self.write_files(table)
        terminal.BAR.close()
        # A progress bar would garble rows that stream to the same terminal.
        with progress.reporting_to(None) if terminal.results_stream().isatty() else nullcontext():
            if self.json:
                tables.write_json(value(), terminal.results_stream())
            elif self.csv == "-":
                tables.write_csv(table(), terminal.results_stream())
            else:
                show()

    def report(self, report: Report) -> int:
        """Write and print what a question found, and return the exit status."""
        screen = report.brief_screen if self.files else report.screen
        self.emit(
            value=report.json_value,
            table=cache(report.table),
            show=lambda: terminal.print_screen(screen()),
        )
        for remark in report.side_notes(self.is_machine_readable):
            if isinstance(remark, Heading):
                terminal.note_heading(*remark)
            else:
                terminal.note(remark)
        if errors := report.errors():
            terminal.note_errors([*map(with_flags, errors)], "such rows.")
            return FAILED
        return ANSWERED if report.succeeded else NO

    def emit_table(self, table: Table, show: Callable[[], None]) -> None:
        """Do what `emit` does, for a result whose JSON is its table."""
        self.emit(value=lambda: table, table=lambda: table, show=show)


@dataclass(frozen=True)
class DrawOption:
    draw: Annotated[
        str | None, option(help="Draw it as .svg or .png.", metavar="FILE", panel="Output")
    ] = None

    def is_requested(self, out: Output) -> bool:
        """Return whether a picture is asked for, and check its file's name. Call this before the
        work, which a bad name would waste."""
        if self.draw is not None:
            from toolkit.pictures.drawing import STILLS

            format_suffix(self.draw, STILLS)
            require_distinct([self.draw, *out.files])
        return self.draw is not None

    def save(self, scene: "Scene") -> None:
        from toolkit.pictures.drawing import Drawing

        assert self.draw is not None
        Drawing(scene).save(self.draw)
        terminal.note(f"Wrote {self.draw}")
