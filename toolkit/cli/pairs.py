"""What `solve` and `chokepoints` do for many origins and destinations."""

from toolkit.cli import screen
from toolkit.cli.commands import ANSWERED, FAILED, NO
from toolkit.cli.many import MOST_ERRORS
from toolkit.cli.options import Output
from toolkit.cli.reading import Reading
from toolkit.reports.pairs import Asked, Routes, load_for_pairs, read_pairs, shares_table
from toolkit.wording import counted


def emit_routes(found: Routes, out: Output) -> int:
    problem, table, joined = found.problem, found.table(), found.joined

    def show() -> None:
        screen.heading(problem.name, problem.assumptions())
        screen.table(table, only=table.columns[:-1])
        screen.say(f"{joined:,} of {counted(table.size, 'pair')} can be joined.", bold=True)

    out.emit_table(table, show)
    return _status(found.asked) or (ANSWERED if joined == table.size else NO)


def pair_chokepoints(name: str | None, file: str | None, reading: Reading, out: Output) -> int:
    problem = load_for_pairs(name, reading.given)
    asked = None if file is None else read_pairs(problem, file, reading.encoding)
    table = shares_table(problem, asked)

    def show() -> None:
        screen.heading(problem.name, problem.assumptions())
        over = (
            "all pairs" if asked is None else counted(sum(not row.error for row in asked), "pair")
        )
        screen.say(f"Each place's share of the shortest paths, added up over {over}:")
        screen.table(table)

    out.emit_table(table, show)
    return _status(asked or [])


def _status(asked: list[Asked]) -> int:
    errors = [row.error for row in asked if row.error]
    for error in errors[:MOST_ERRORS]:
        screen.note(f"error: {error}")
    if len(errors) > MOST_ERRORS:
        screen.note(f"... and {len(errors) - MOST_ERRORS:,} more such rows.")
    return FAILED if errors else ANSWERED
