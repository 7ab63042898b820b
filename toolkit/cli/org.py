"""`org separation`, `org stats`, `org check` and `org what-if`."""

from typing import Annotated, Any

from typer import Argument

from toolkit.cli import screen
from toolkit.cli.commands import ANSWERED, NO, StrictCommand, command, group
from toolkit.cli.options import Output, option
from toolkit.cli.reading import Reading
from toolkit.errors import InputError
from toolkit.files.output import require_distinct
from toolkit.files.source import Source
from toolkit.files.table import Table
from toolkit.model import Facts
from toolkit.org import figures as reports
from toolkit.org import lists
from toolkit.org.changes import Change, apply_changes
from toolkit.org.chart import Chart
from toolkit.org.company import Company
from toolkit.org.new_chart import write_chart as write_new_chart
from toolkit.org.roster import REPEATED, Roster
from toolkit.problems.kinds import all_options
from toolkit.problems.options import Declared
from toolkit.wording import counted, listed

org = group("org", "Separation, spans of control, defects and what-if for an org chart.")

File = Annotated[str, Argument(metavar="FILE", help="The chart: CSV, xlsx, JSON or Parquet.")]
Removals = Annotated[
    list[str] | None, option(help="Remove this person; may be repeated.", metavar="ID")
]


class ChartReading(Reading):
    @classmethod
    def declared(cls) -> dict[str, Declared]:
        wanted = {*all_options(["org"]), "encoding"} - {"start", "goals", "label_column"}
        return {name: each for name, each in super().declared().items() if name in wanted}


@command(org)
def separation(
    file: File,
    reading: ChartReading,
    out: Output,
    people: Annotated[list[str] | None, Argument(metavar="A B", help="Two people.")] = None,
    pairs: Annotated[
        str | None, option(help="A table with two people on each row.", metavar="FILE")
    ] = None,
    remove: Removals = None,
    remove_list: Annotated[
        str | None, option(help="A list of people to remove.", metavar="FILE")
    ] = None,
) -> int:
    """How many people stand between two, their distance, and their common manager."""
    if len(people or ()) != (2 if pairs is None else 0):
        raise InputError("give either two people, or --pairs FILE.")
    company = Company(file, **reading.given)
    chart, removals = company.chart, remove or []
    if remove_list is not None:
        removals += lists.read_removals(Source.read(remove_list, reading.encoding), chart)
    company.remove_employees(removals)
    asked = (
        [(people[0], people[1])]
        if people
        else lists.read_pairs(Source.read(pairs or "", reading.encoding), chart)
    )
    answers = company.separations(asked)
    table, apart = Table.of_frame(answers), int(answers["distance"].isna().sum())
    _note_tops(chart)

    def show() -> None:
        screen.table(table)
        if apart:
            screen.say(f"{counted(apart, 'pair')} not connected: they are in separate trees.")

    tops = chart.assumptions()
    out.emit(lambda: next(table.records()) | tops if people else table, lambda: table, show)
    return NO if apart else ANSWERED


@command(org)
def stats(file: File, reading: ChartReading, out: Output) -> int:
    """Headcount, tops, layers and spans of control; as a table, each person's reports."""
    chart = Chart.of(Roster(file, **reading.given))
    figures = reports.figures(chart)

    def show() -> None:
        screen.heading(chart.name, {})
        screen.pairs(_brief(figures))
        screen.bars("People by layer", figures["by_layer"], first=1)
        screen.bars("Managers by number of direct reports", figures["by_span"], first=1)

    if out.csv == "-":
        _note_tops(chart)
    out.emit(lambda: figures, lambda: Table.of_frame(reports.people(chart)), show)
    return ANSWERED


@command(org)
def check(file: File, reading: ChartReading, out: Output) -> int:
    """Every defect of a chart, with its lines. Status 1 if there is any."""
    roster = Roster(file, **reading.given)
    table = reports.defects_table(roster)
    defects = sum(found.defect != REPEATED for found in roster.defects)

    def show() -> None:
        screen.heading(roster.sheet.source.name, {})
        rows = int((roster.posts >= 0).sum())
        size = f"{counted(len(roster.ids.names), 'post')} in {counted(rows, 'row')}"
        screen.say(f"{counted(defects, 'defect') if defects else 'No defects'} among {size}.")
        screen.table(table, most=None, only=("defect", "lines", "detail"))

    out.emit_table(table, show)
    return NO if defects else ANSWERED


class MoveTakesTwo(StrictCommand):
    """typer has no way to declare an option that both repeats and takes two values."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for at, word in enumerate(args):
            if at > 1 and args[at - 2] == "--move" and not word.startswith("--"):
                spread.append("--move")
            spread.append(word)
        return super().parse_args(ctx, spread)


@command(org, cls=MoveTakesTwo)
def what_if(
    file: File,
    reading: ChartReading,
    out: Output,
    remove: Removals = None,
    move: Annotated[
        list[str] | None,
        option(
            help="Give this person, with their team, a new manager; may be repeated.",
            metavar="ID MANAGER",
        ),
    ] = None,
    changes: Annotated[
        list[str] | None,
        option(help="A table of action, id and manager; may be repeated.", metavar="FILE"),
    ] = None,
    write_chart: Annotated[
        str | None, option(help="Write the new chart, with all its columns.", metavar="FILE")
    ] = None,
) -> int:
    """The chart before and after changes: each --move, then each --remove, then the tables."""
    moves = move or []
    if len(moves) % 2:
        raise InputError("--move takes a person and their new manager. Give both.")
    planned = [*map(Change, moves[::2], moves[1::2]), *map(Change, remove or [])]
    for table_name in changes or ():
        planned += lists.read_changes(Source.read(table_name, reading.encoding))
    if not (planned or changes):
        raise InputError("there is no change to try. Give --remove, --move or --changes.")
    outcome = apply_changes(Roster(file, **reading.given), planned)
    before, after = reports.figures(outcome.before), reports.figures(outcome.after)
    table = Table.of_frame(reports.affected(outcome))
    if write_chart is not None:
        require_distinct([write_chart, *out.files])
        write_new_chart(outcome, write_chart)
        screen.note(f"Wrote the new chart to {write_chart}")

    def show() -> None:
        screen.heading(outcome.before.name, {})
        old, new = _brief(before), _brief(after)
        rows = [
            (name.replace("_", " "), screen.shown(old[name]), screen.shown(new[name]))
            for name in old
        ]
        screen.table(Table(("", "before", "after"), rows, len(rows)))
        screen.say()
        screen.say(f"{counted(table.size, 'person', 'people')} affected", bold=True)
        screen.table(_side_by_side(table))

    if out.csv == "-":
        _note_tops(outcome.after)
    out.emit(lambda: {"before": before, "after": after, "affected": table}, lambda: table, show)
    return ANSWERED


def _side_by_side(affected: Table) -> Table:
    """Each pair of before and after columns as one."""

    def change(old: object, new: object) -> str:
        return " -> ".join(dict.fromkeys(map(screen.shown, (old, new))))

    names = [name.removesuffix("_before") for name in affected.columns[2::2]]
    rows = ((*row[:2], *map(change, row[2::2], row[3::2])) for row in affected.rows)
    return Table((*affected.columns[:2], *names), rows, affected.size)


def _brief(figures: Facts) -> Facts:
    tops = [f"{top['id']} ({top['total_reports']:,} under them)" for top in figures["tops"]]
    brief = {name: value for name, value in figures.items() if not name.startswith("by_")}
    return brief | {"tops": tops}


def _note_tops(chart: Chart) -> None:
    if len(chart.tops) > 1:
        screen.note(f"The chart has {len(chart.tops):,} tops: {listed(chart.top_ids, most=50)}")
