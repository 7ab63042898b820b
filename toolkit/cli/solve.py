"""`solve`."""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from typing import Annotated

from toolkit.analysis.paths import Paths
from toolkit.batch.folders import jobs_for
from toolkit.batch.jobs import Job, solve_job
from toolkit.cli import many, screen
from toolkit.cli.commands import ANSWERED, NO, command
from toolkit.cli.options import Output, Pairs, ProblemNames, Within, option
from toolkit.cli.reading import Reading
from toolkit.errors import InputError
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.files.source import Source, suffix_of
from toolkit.files.table import Table
from toolkit.model import MAX_STATES, Facts
from toolkit.model.abilities import StepFigures
from toolkit.model.costs import amount
from toolkit.pictures import sketches
from toolkit.problems.kinds import question_files
from toolkit.reports.solutions import Listing, lengths_table, summary_of
from toolkit.wording import counted

KEYS = ("solvable", LENGTH, PATH_COUNT, "moves", "reason", "missed")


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
    manifest: Annotated[
        str | None,
        option(
            help="A table of levels, with each one's options and what to expect.",
            metavar="FILE",
            panel="Many problems",
        ),
    ] = None,
) -> int:
    """The shortest length, the number of shortest paths, and the first of them."""
    names = problems or []
    if not names and manifest is None:
        raise InputError("there is nothing to solve. Give a problem, a folder or --manifest.")
    single = manifest is None and many.is_single(names)
    asks_more = steps or expect_unique or expect_length or within or workforce != many.Workforce()
    if pairs is not None:
        from toolkit.cli.pairs import solve_pairs

        if asks_more or not single:
            raise InputError("--pairs takes one problem, and only the options for reading it.")
        return solve_pairs(names[0], pairs, reading, out)
    if single and (answer_all := question_files().get(suffix_of(names[0]))):
        if asks_more or reading.given.keys() - {"encoding", "max_states"}:
            raise InputError(f"{names[0]}: this file brings its own questions. Drop the options.")
        source = Source.read(names[0], reading.encoding)
        rows = answer_all(source, reading.given.get("max_states", MAX_STATES))
        out.emit_table(Table.of(rows), lambda: _show_rows(rows))
        return many.status_of(rows)
    jobs = many.with_options(jobs_for(names, reading.encoding, manifest), reading)
    if expect_length is not None:
        length = _number(expect_length)
        jobs = [replace(job, expected=replace(job.expected, length=length)) for job in jobs]
    if within is not None:
        amount(within, "within")
        jobs = [replace(job, within=within) for job in jobs]
    if expect_unique:
        jobs = [replace(job, expected=replace(job.expected, unique=True)) for job in jobs]
    single &= len(jobs) == 1
    if single and workforce.workers().cluster is None:
        return _solve_one(jobs[0], steps, out)
    if steps:
        raise InputError("--steps shows one problem, solved here. Give one, and no --cluster.")
    rows = many.aligned(many.run_all(solve_job, jobs, workforce, out, _tabulate), KEYS)
    out.emit(lambda: rows[0] if single else rows, lambda: _tabulate(rows), lambda: _show_rows(rows))
    return many.status_of(rows)


def _number(text: str) -> Decimal:
    with suppress(InvalidOperation):
        if (number := Decimal(text)).is_finite() and abs(number.adjusted()) < 1000:
            return number
    raise InputError(f"--expect-length is {text!r}. Give a number, such as 20 or 3.5.")


def _tabulate(rows: list[Facts]) -> Table:
    """With `within`, a row for each length that has paths. The moves are those of the first."""
    flat = []
    for row in rows:
        lengths: list[Facts] = row.get("within") or [{}]
        flat += [row | lengths[0], *(row | each | {"moves": None} for each in lengths[1:])]
    return Table.of([{key: row[key] for key in row if key != "within"} for row in flat])


def _solve_one(job: Job, steps: bool, out: Output) -> int:
    paths = job.paths()
    row = job.judged(paths)
    table = Listing(paths, limit=1).steps() if steps else _tabulate([row])
    out.emit(
        lambda: row | {"steps": table} if steps else row,
        lambda: table,
        lambda: _show(paths, row, steps),
    )
    if row["missed"]:
        screen.note(row["missed"])
    return ANSWERED if row["passed"] else NO


def _show(paths: Paths, row: Facts, steps: bool) -> None:
    problem = paths.problem
    screen.heading(problem.name, problem.assumptions())
    if not paths:
        screen.say(f"  No solution. {row['reason']}")
        return
    screen.pairs({"length": paths.length, "shortest paths": row[PATH_COUNT], "moves": row["moves"]})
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
        states = (sketches.state_lines(problem, state) for state in path.states)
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
