"""`org separation`."""

from typing import Annotated

from typer import Argument

from toolkit.cli import terminal
from toolkit.cli.declaring import ANSWERED, NO, command
from toolkit.cli.options import Output, option
from toolkit.cli.org.shared import ChartOptions, File, Removals, note_tops, org
from toolkit.errors import InputError
from toolkit.questions.org.company import Company
from toolkit.reading.org import side_tables
from toolkit.reading.source import Source
from toolkit.results.table import Table
from toolkit.wording import counted


@command(org)
def separation(
    file: File,
    load_options: ChartOptions,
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
    company = Company(file, **load_options.keywords)
    chart = company.chart
    removals = remove or []
    if remove_list is not None:
        removals += side_tables.read_removals(
            Source.read(remove_list, load_options.options.encoding), chart
        )
    company.remove_employees(removals)
    if people:
        asked = [(people[0], people[1])]
    else:
        asked = side_tables.read_pairs(
            Source.read(pairs or "", load_options.options.encoding), chart
        )
    answers = company.separations(asked)
    table = Table.of_frame(answers)
    unconnected = int(answers["distance"].isna().sum())
    note_tops(chart)

    def show() -> None:
        terminal.heading(chart.name, chart.choices.facts)
        terminal.table(table)
        if unconnected:
            terminal.say(
                f"{counted(unconnected, 'pair')} not connected: they are in separate trees."
            )

    assumptions = chart.assumptions()
    # As JSON, two people give one object, and a file of pairs gives a list.
    out.emit(lambda: next(table.records()) | assumptions if people else table, lambda: table, show)
    return NO if unconnected else ANSWERED
