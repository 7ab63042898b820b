"""`solve`."""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from typing import Annotated

from toolkit.analysis.paths import Paths
from toolkit.batch import solving
from toolkit.batch.expectations import Expected
from toolkit.cli import many, screen
from toolkit.cli.commands import ANSWERED, NO, command
from toolkit.cli.load_options import Reading
from toolkit.cli.options import Output, Pairs, ProblemNames, Within, option
from toolkit.cli.pairs import emit_routes
from toolkit.errors import InputError
from toolkit.files.columns import PATH_COUNT
from toolkit.files.table import Table
from toolkit.model import Facts
from toolkit.model.abilities import StepFigures
from toolkit.model.results import Result
from toolkit.pictures import sketches
from toolkit.reports.solutions import Answer, Listing, lengths_table, summary_of
from toolkit.wording import counted


@command()
def solve(
    reading: Reading,
    workforce: many.Workforce,
    out: Output,
    problems: ProblemNames = None,
    within: Within = None,
    pairs: Pairs = None,
    expect_length: Annotated[
        str | None, option(help="Fail unless the length is N.", metavar="N")
    ] = None,
    expect_unique: Annotated[
        bool, option("--expect-unique", help="Fail unless there is one shortest path.")
    ] = False,
    steps: Annotated[
        bool, option("--steps", help="Show each state from the start to the goal.")
    ] = False,
    manifest: many.Manifest = None,
) -> int:
    """The shortest length, the number of shortest paths, and the first of them."""
    length = None if expect_length is None else _number(expect_length)
    expected = Expected(length=length, unique=expect_unique or None)
    request = solving.Request(
        problems or [], reading.given, manifest, pairs, expected, within, steps, workforce.workers()
    )
    report = many.Report(out, Answer.KEYS, _tabulate)
    match solving.solve(request, report.keep):
        case solving.OneSolved(paths, result):
            return _emit_one(paths, result, steps, out)
        case solving.ManySolved(results, keys, is_single):
            return replace(report, keys=keys).emit(results, _show_rows, is_single)
        case routes:
            return emit_routes(routes, out)


def _number(text: str) -> Decimal:
    with suppress(InvalidOperation):
        if (number := Decimal(text)).is_finite() and abs(number.adjusted()) < 1000:
            return number
    raise InputError(f"--expect-length is {text!r}. Give a number, such as 20 or 3.5.")


def _tabulate(rows: list[Facts]) -> Table:
    """Return the table of an answer. With `within`, a row for each length that has paths. The moves
    are those of the first."""
    flat = []
    for row in rows:
        lengths: list[Facts] = row.get("within") or [{}]
        flat += [row | lengths[0], *(row | each | {"moves": None} for each in lengths[1:])]
    return Table.of([{key: row[key] for key in row if key != "within"} for row in flat])


def _emit_one(paths: Paths, result: Result[Answer], steps: bool, out: Output) -> int:
    row = result.record(Answer.KEYS)
    del row["error"]
    table = Listing(paths, limit=1).steps() if steps else _tabulate([row])
    out.emit(
        lambda: row | {"steps": table} if steps else row,
        lambda: table,
        lambda: _show(paths, row, steps),
    )
    if result.missed:
        screen.note(result.missed)
    return ANSWERED if result.passed else NO


def _show(paths: Paths, row: Facts, steps: bool) -> None:
    problem = paths.problem
    screen.heading(problem.name, problem.assumptions())
    if not paths:
        screen.say(f"  No solution. {row['reason']}")
        return
    route = problem.write_route(row["moves"])
    way = "moves" if route == row["moves"] else "route"
    screen.pairs({"length": paths.length, "shortest paths": row[PATH_COUNT], way: route})
    path = paths[0]
    if not paths.is_counted:
        screen.say(f"  {row['reason']}")
    if "within" in row:
        screen.say()
        screen.say(summary_of(paths), bold=True)
        screen.table(lengths_table(paths))
    has_labels = len(problem.place_columns) > 1 and isinstance(problem, StepFigures)
    if has_labels or (steps and isinstance(problem, StepFigures)):
        table = Listing(paths, limit=1).steps()
        screen.say()
        screen.table(
            table, most=None, only=[c for c in table.columns if c not in ("number", "state")]
        )
    elif steps:
        captions = sketches.step_captions(path.moves)
        states = (sketches.state_lines(problem, state) for state in path.replayed())
        panels = [[caption, *lines] for caption, lines in zip(captions, states, strict=True)]
        screen.picture(sketches.side_by_side(panels, screen.size().columns - 2))
    else:
        screen.ending_of(path)


def _show_rows(rows: list[Facts]) -> None:
    failed = [row for row in rows if not row["passed"]]
    shown = rows if len(rows) <= screen.MOST_ROWS or not failed else failed
    notes = [
        row | {"note": row.get("missed") or row.get("reason") or row.get("error")} for row in shown
    ]
    hidden = ("moves", "reason", "missed", "error", "solvable", "moves (manifest)")
    table = _tabulate(notes)
    screen.table(table, only=[name for name in table.columns if name not in hidden])
    screen.say(f"{len(rows) - len(failed):,} of {counted(len(rows), 'problem')} passed.", bold=True)
