"""What `solve` and `chokepoints` do for many origins and destinations."""

from dataclasses import replace

from toolkit.analysis.pairs import between
from toolkit.cli import screen
from toolkit.cli.commands import ANSWERED, FAILED, NO
from toolkit.cli.load_options import Reading
from toolkit.cli.many import MOST_ERRORS
from toolkit.cli.options import Demanded, Output
from toolkit.reports.pairs import Routes, Trips, load_for_pairs, shares_table
from toolkit.wording import counted


def emit_routes(found: Routes, out: Output) -> int:
    problem, table, joined = found.trips.problem, found.table(), found.joined

    def show() -> None:
        screen.heading(problem.name, problem.assumptions() | found.trips.assumed)
        pairs = found.trips.pairs()[: screen.MOST_ROWS]
        rows = [
            screen.with_route(between(problem, *pair), table.columns, row) if pair else row
            for row, pair in zip(table.rows, pairs, strict=False)
        ]
        screen.table(
            replace(table, rows=rows), only=[name for name in table.columns if name != "error"]
        )
        screen.say(f"{joined:,} of {counted(table.size, 'pair')} can be joined.", bold=True)

    out.emit_table(table, show)
    return _status(found.trips) or (ANSWERED if joined == table.size else NO)


def pair_chokepoints(name: str | None, demand: Demanded, reading: Reading, out: Output) -> int:
    problem = load_for_pairs(name, reading.given)
    trips = None if demand.pairs is None else Trips(problem, demand.pairs)
    table = shares_table(problem, trips, demand.volume)

    def show() -> None:
        screen.heading(problem.name, problem.assumptions() | (trips.assumed if trips else {}))
        over = "all pairs"
        if trips:
            over = counted(len(trips.table.origins) - len(trips.errors), "pair")
            over += " by their volumes" * (trips.table.read_volumes(demand.volume) is not None)
        screen.say(f"Each place's share of the shortest paths, added up over {over}:")
        screen.table(table)

    out.emit_table(table, show)
    return _status(trips) if trips else ANSWERED


def _status(trips: Trips) -> int:
    errors = list(trips.errors.values())
    for error in errors[:MOST_ERRORS]:
        screen.note(f"error: {error}")
    if len(errors) > MOST_ERRORS:
        screen.note(f"... and {len(errors) - MOST_ERRORS:,} more such rows.")
    return FAILED if errors else ANSWERED
