"""What `solve` and `chokepoints` do for many origins and destinations."""

from typing import Any

from toolkit.cli import screen
from toolkit.cli.commands import ANSWERED, FAILED, NO
from toolkit.cli.many import MOST_ERRORS
from toolkit.cli.options import Output
from toolkit.cli.reading import Reading
from toolkit.errors import InputError
from toolkit.model import Problem
from toolkit.problems.loading import load
from toolkit.problems.options import IfItApplies
from toolkit.reports.pairs import Asked, read_pairs, routes_table, shares_table
from toolkit.wording import counted


def solve_pairs(name: str, file: str, reading: Reading, out: Output) -> int:
    problem = _load(name, reading)
    asked = read_pairs(problem, file, reading.encoding)
    table = routes_table(problem, asked)
    joined = sum(bool(row[3]) for row in table.rows)

    def show() -> None:
        screen.heading(problem.name, problem.assumptions())
        screen.table(table, only=table.columns[:-1])
        screen.say(f"{joined:,} of {counted(table.size, 'pair')} can be joined.", bold=True)

    out.emit_table(table, show)
    return _status(asked) or (ANSWERED if joined == table.size else NO)


def pair_chokepoints(name: str, file: str | None, reading: Reading, out: Output) -> int:
    problem = _load(name, reading)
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


def _load(name: str, reading: Reading) -> Problem[Any]:
    if reading.given.keys() & {"start", "goals"}:
        raise InputError("the pairs give the ends. Leave out --from and --to.")
    return load(name, **reading.given, needs_ends=IfItApplies(0))


def _status(asked: list[Asked]) -> int:
    errors = [row.error for row in asked if row.error]
    for error in errors[:MOST_ERRORS]:
        screen.note(f"error: {error}")
    if len(errors) > MOST_ERRORS:
        screen.note(f"... and {len(errors) - MOST_ERRORS:,} more such rows.")
    return FAILED if errors else ANSWERED
