"""What the commands for org charts share: their options, and figures on the screen."""

from collections.abc import Collection
from typing import Annotated

from typer import Argument

from toolkit.cli import terminal
from toolkit.cli.declaring import group
from toolkit.cli.load_options import DocumentedLoadOptions
from toolkit.cli.options import option
from toolkit.model import Facts
from toolkit.reading.option_types import OptionSpec
from toolkit.reading.org import KIND
from toolkit.reading.org.chart import Chart
from toolkit.results.table import Table
from toolkit.wording import listed

org = group("org", "An org chart's figures and sums, defects, differences and what-ifs.")

File = Annotated[str, Argument(metavar="FILE", help="The chart: CSV, xlsx, JSON or Parquet.")]
Removals = Annotated[
    list[str] | None, option(help="Remove this person; may be repeated.", metavar="PERSON")
]
Sums = Annotated[
    list[str] | None, option("--sum", help="Add up this column; may be repeated.", metavar="COLUMN")
]
By = Annotated[
    list[str] | None,
    option(
        help="A row for each value of this column, or `layer`; may be repeated.", metavar="COLUMN"
    ),
]
Columns = Annotated[
    list[str] | None, option(help="The file's own columns to list: A,B or all.", metavar="NAMES")
]


class ChartOptions(DocumentedLoadOptions):
    """The options for reading a chart. These commands search no paths, so they have no start or
    goals."""

    @classmethod
    def declared(cls) -> dict[str, OptionSpec]:
        names = {*KIND.options, "encoding"} - {"start", "goals"}
        return {name: spec for name, spec in super().declared().items() if name in names}


def summary_lines(figures: Facts, without: Collection[str]) -> Facts:
    """Return the figures that fit a line each, `without` those that the heading has."""
    left_out = ("by_layer", "by_span", "sums", "blanks", "currencies", *without)
    lines = {name: value for name, value in figures.items() if name not in left_out}
    if figures["tops"]:
        lines["tops"] = [_top_line(top) for top in figures["tops"]]
    for name, total in figures.get("sums", {}).items():
        currency = figures.get("currencies", {}).get(name)
        blanks = figures["blanks"][name]
        text = " ".join(filter(None, (terminal.format_value(total), currency)))
        lines[f"sum of {name}"] = f"{text} ({blanks:,} blank)" if blanks else text
    return lines


def _top_line(top: Facts) -> str:
    who = " ".join(filter(None, (top["id"], top.get("label"))))
    return f"{who} ({top['total_reports']:,} under them)"


def print_before_and_after(before: Facts, after: Facts, without: Collection[str]) -> None:
    """Print two charts' figures side by side, a row for each, apart from those named in
    `without`."""
    old, new = summary_lines(before, without), summary_lines(after, without)
    rows = [
        (
            name.replace("_", " "),
            terminal.format_value(old.get(name)),
            terminal.format_value(new.get(name)),
        )
        for name in old | new
    ]
    terminal.table(Table(("", "before", "after"), rows, len(rows)))
    terminal.say()


def note_tops(chart: Chart) -> None:
    if len(chart.tops) > 1:
        terminal.note(f"The chart has {len(chart.tops):,} tops: {listed(chart.top_ids, most=50)}")
