"""`edits`."""

from typing import Annotated

from toolkit.analysis.editors import editor_of, part_to_edit
from toolkit.analysis.edits import single_edits
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.analysis.trials import Effort
from toolkit.batch.workers import Workers
from toolkit.cli import screen
from toolkit.cli.commands import ANSWERED, NO, command
from toolkit.cli.load_options import Reading
from toolkit.cli.many import Jobs
from toolkit.cli.options import Output, ProblemName, Routed, option
from toolkit.cli.traffic import narrow
from toolkit.errors import InputError
from toolkit.files.output import require_distinct
from toolkit.files.table import Table
from toolkit.model.editing import Editor
from toolkit.reports.edits import edits_table, unique_edits, unique_table
from toolkit.reports.pairs import OF_A_NETWORK, Trips, load_for_pairs, require_pairs
from toolkit.reports.traffic import TOTALS, additions_to_route, edits_under
from toolkit.wording import counted, readable


@command()
def edits(
    problem: ProblemName,
    reading: Reading,
    out: Output,
    demand: Routed,
    jobs: Jobs = 1,
    nodes: Annotated[bool, option("--nodes", help="Close a graph's nodes, not its links.")] = False,
    links: Annotated[
        bool, option("--links", help="Close one row of the file, and not its parallel links too.")
    ] = False,
    add: Annotated[str | None, option(help="Try each link of this table.", metavar="FILE")] = None,
    make_unique: Annotated[
        bool, option("--make-unique", help="Find blocks that leave one shortest path.")
    ] = False,
    write: Annotated[
        str | None, option(help="Write the level with those blocks.", metavar="FILE")
    ] = None,
) -> int:
    """Which wall or closure matters most: the length and count after each single edit."""
    if write is not None and not make_unique:
        raise InputError("--write applies only to --make-unique. Give both, or neither.")
    require_pairs(demand.pairs, volume=demand.volume, split=demand.split)
    part = part_to_edit(nodes, links, add)
    if make_unique and (demand.pairs or add):
        raise InputError("--make-unique is about one route. Leave out --pairs and --add.")
    if demand.pairs is not None:
        trips = Trips(load_for_pairs(problem, reading.given | OF_A_NETWORK), demand.pairs)
        return _under_demand(trips, demand, part, add, out)
    reading.given |= OF_A_NETWORK if part or add else {}
    loaded = reading.load(problem)
    paths = shortest_paths(loaded)
    if add is not None:
        return _additions(paths, additions_to_route(loaded, add), out)
    editor = editor_of(loaded, part)
    if make_unique:
        return _make_unique(editor, paths, write, out)
    found = single_edits(editor, paths, Effort(loaded, map=Workers(jobs).each))
    table = edits_table(editor, found)

    def show() -> None:
        screen.introduce(paths)
        if table.size:
            order = "Most harmful first" if paths else "Best repair first"
            screen.say(f"{counted(table.size, 'single edit')} would change that. {order}:")
            screen.table(table)
            if not any(row[-1] for row in table.rows):
                screen.say("Each of them leaves no solution.")
        elif editor.untried or found.left_out:
            untried = f" Not tried: {editor.untried}." if editor.untried else ""
            screen.say(f"None of the edits that were judged would change that.{untried}")
        else:
            screen.say("No single edit would change that.")

    out.emit_table(table, show)
    return ANSWERED


def _under_demand(
    trips: Trips, demand: Routed, part: str | None, add: str | None, out: Output
) -> int:
    table, before, connectors = edits_under(trips, demand.volume, demand.split, part, add)

    def show() -> None:
        screen.heading(trips.problem.name, trips.problem.assumptions() | trips.assumed)
        screen.pairs(dict(zip(TOTALS, before, strict=True)))
        closing = f"{counted(table.size, 'closure')} would change that. Most harmful first:"
        screen.say(closing if add is None else "With each new link on its own. Best first:")
        screen.table(table, only=narrow(table.columns))
        if connectors:
            screen.say(f"Listed last: {counted(connectors, 'closure')} of a zone's own connector.")

    out.emit_table(table, show)
    return ANSWERED


def _additions(paths: ShortestPaths, table: Table, out: Output) -> int:
    def show() -> None:
        screen.introduce(paths)
        screen.say("With each new link on its own. Best first:")
        screen.table(table, only=narrow(table.columns))

    out.emit_table(table, show)
    return ANSWERED


def _make_unique(editor: Editor, paths: ShortestPaths, write: str | None, out: Output) -> int:
    require_distinct([*out.files, *([write] if write else [])])
    chosen, is_certain = unique_edits(editor, paths, write)
    if chosen is None:
        failure = "No blocks can" if is_certain else "Not all blocks were tried, but none of those"
        screen.note(
            f"{failure} leave just one shortest path." if paths else f"No solution. {paths.reason}"
        )
        if out.json or out.csv == "-":
            Output(out.json, out.csv if out.csv == "-" else None).emit_table(
                unique_table(editor, []), lambda: None
            )
        return NO
    table = unique_table(editor, chosen)

    def show() -> None:
        screen.introduce(paths)
        if chosen:
            assert paths.length is not None
            screen.say(
                f"With {counted(len(chosen), 'edit')}, one of length {readable(paths.length)} is "
                "left:"
            )
            screen.table(table)
            screen.ending_of(shortest_paths(editor.edited(chosen))[0])

    if write is not None:
        screen.note(f"Wrote {write}")
    out.emit_table(table, show)
    return ANSWERED
