"""`paths`, `chokepoints` and `tradeoff`."""

from dataclasses import replace
from typing import Annotated

from toolkit.analysis.paths import Paths
from toolkit.cli import screen
from toolkit.cli.commands import ANSWERED, NO, command
from toolkit.cli.load_options import Reading
from toolkit.cli.options import Demanded, Nearness, Output, ProblemName, option
from toolkit.errors import InputError
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.model import Facts
from toolkit.reports.budgets import tradeoff_table
from toolkit.reports.pairs import require_pairs
from toolkit.reports.solutions import Listing, chokepoints_table, lengths_table
from toolkit.wording import counted, readable

FIRST_FEW, FIRST_STEPS = 10, 200
TOTALLED_ON_SCREEN = 100_000


@command()
def paths(
    problem: ProblemName,
    reading: Reading,
    out: Output,
    near: Nearness,
    limit: Annotated[int | None, option(help="Only the first N.", metavar="N", min=0)] = None,
    nth: Annotated[int | None, option(help="Only path number N, from 1.", metavar="N")] = None,
    sample: Annotated[
        int | None, option(help="N different paths, drawn uniformly.", metavar="N")
    ] = None,
    seed: Annotated[int | None, option(help="Makes --sample repeatable.", metavar="S")] = None,
    everything: Annotated[bool, option("--all", help="All of them, however many.")] = False,
    steps: Annotated[bool, option("--steps", help="One row for each move.")] = False,
) -> int:
    """All shortest paths in a fixed order, or those nearly as short, or the best K."""
    chosen = any(choice is not None for choice in (limit, nth, sample))
    if everything and chosen:
        raise InputError("--all goes with none of --limit, --nth and --sample. Give one.")
    found = near.paths(reading.load(problem))
    listing = Listing(found, limit=limit, nth=nth, sample=sample, seed=seed)
    if out.exports and not (chosen or everything or near.best):
        listing.require_few("Give --limit N, --sample N or --all.")
    table = listing.steps() if steps else listing.table()

    def value() -> Facts:
        figures: Facts = {LENGTH: found.length, PATH_COUNT: found.count, "reason": found.reason}
        figures |= {"within": lengths_table(found)} if near.is_given else {}
        return found.problem.identity() | figures | {"paths": table} | listing.totals()

    def show() -> None:
        if not screen.introduce(found):
            return
        in_full = (chosen or everything or near.best is not None) and not out.exports
        few = listing if in_full else listing.first(1 if steps else FIRST_FEW)
        screen.routes(
            found.problem, few.steps() if steps else few.table(), None if in_full else FIRST_STEPS
        )
        if few.size < listing.size and not out.exports:
            screen.say(
                f"  ... and {readable(listing.size - few.size)} more: "
                "try --limit, --sample, --all or --csv."
            )
        if listing.size <= TOTALLED_ON_SCREEN or everything:
            for name, total in listing.totals().items():
                screen.say(f"{name.replace('_', ' ').capitalize()}: {total}", bold=True)

    out.emit(value, lambda: table, show)
    return _status(found, out)


@command()
def chokepoints(
    problem: ProblemName,
    reading: Reading,
    out: Output,
    near: Nearness,
    demand: Demanded,
    all_pairs: Annotated[bool, option("--all-pairs", help="Betweenness: over all pairs.")] = False,
) -> int:
    """How many shortest paths cross each place, and which places they all cross."""
    pairs = demand.pairs
    require_pairs(pairs, volume=demand.volume)
    if sum((near.is_given, pairs is not None, all_pairs)) > 1:
        raise InputError(
            "--within, --best, --pairs and --all-pairs each choose the paths. Give one."
        )
    if pairs is not None or all_pairs:
        from toolkit.cli.pairs import pair_chokepoints

        return pair_chokepoints(problem, demand, reading, out)
    found = near.paths(reading.load(problem))
    table = chokepoints_table(found)

    def show() -> None:
        if screen.introduce(found):
            forced = sum(row[-1] for row in table.rows)
            screen.say(
                f"They cross {counted(table.size, 'place')}; {forced:,} on every path. "
                "Busiest first:"
            )
            screen.table(replace(table, rows=sorted(table.rows, key=lambda row: -row[-3])))

    out.emit_table(table, show)
    return _status(found, out)


@command()
def tradeoff(problem: ProblemName, reading: Reading, out: Output) -> int:
    """The shortest length, path count and first path at each budget, up to -k if given."""
    loaded = reading.load(problem)
    table = tradeoff_table(loaded, reading.given.get("budget"))

    def show() -> None:
        fixed = loaded.assumptions().items()
        screen.heading(loaded.name, {key: value for key, value in fixed if key != table.columns[0]})
        screen.routes(loaded, table, most=100)
        if not any(count for _, _, count, _ in table.rows):
            screen.say(f"  {loaded.why_unsolvable()}")

    out.emit_table(table, show)
    return ANSWERED


def _status(found: Paths, out: Output) -> int:
    """Return the exit status. A bare table has no heading, so what that would say of the file goes
    to standard error."""
    if out.json or out.csv == "-":
        if read_as := dict(found.problem.read_as):
            screen.note(f"{found.problem.name}: {screen.shown(read_as)}")
        if not found:
            screen.note(f"No solution. {found.reason}")
    return ANSWERED if found else NO
