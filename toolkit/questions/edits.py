"""`edits`: which wall or closure matters most? `analysis/edits.py` works out what each does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from toolkit.analysis.edit_outcomes import WorkLimit
from toolkit.analysis.editors import editor_of, part_to_edit
from toolkit.analysis.edits import SingleEdits, single_edits
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.batch.workers import Workers
from toolkit.errors import InputError
from toolkit.model.editing import Editor
from toolkit.model.spending import require_mechanic_in_play
from toolkit.questions.arguments import network_of, problem_of, problem_without_ends
from toolkit.questions.link_edits import DemandEditsReport, NewLinksReport
from toolkit.questions.report import Report
from toolkit.questions.screen import Screen, TablePreview, introduction
from toolkit.questions.traffic import require_routable
from toolkit.questions.trips import Trips, require_pairs
from toolkit.reading.option_types import Weight
from toolkit.reading.options import DEFAULT_WEIGHT, Options
from toolkit.results.columns import LENGTH, PATH_COUNT
from toolkit.results.table import DataFrame, Table
from toolkit.wording import counted


@dataclass(frozen=True)
class EditsReport(Report):
    """The shortest length and the number of shortest paths after each single edit that changes
    them.

    If `needs` names some mechanics, such as a door, the edits are instead those after which
    every solution uses them.
    """

    paths: ShortestPaths
    editor: Editor
    result: SingleEdits
    needs: Sequence[str] = ()

    def table(self) -> Table:
        rows = [
            (edit.action, *self.editor.cells(edit), *after) for edit, after in self.result.changes
        ]
        return Table(("edit", *self.editor.columns, LENGTH, PATH_COUNT), rows, len(rows))

    def screen(self) -> Screen:
        """Yield the unedited result, and then the table of edits, or a sentence if there are
        none."""
        yield from introduction(self.paths)
        table, untried = self.table(), self.editor.untried
        if self.needs:
            if self.result.is_needed_already:
                yield f"The level needs {' and '.join(self.needs)} already."
            edits = counted(table.size, "single edit") if table.size else "No single edit"
            yield f"{edits} would leave only solutions that use {' and '.join(self.needs)}."
            yield TablePreview(table)
        elif table.size:
            order = "Most harmful first" if self.paths else "Best repair first"
            yield f"{counted(table.size, 'single edit')} would change that. {order}:"
            yield TablePreview(table)
            if not any(path_count for *_, path_count in table.rows):
                yield "Each of them leaves no solution."
        elif untried or self.result.left_out:
            others = f" Not tried: {untried}." if untried else ""
            yield f"None of the edits that were judged would change that.{others}"
        else:
            yield "No single edit would change that."


def find_edits(
    source: object,
    options: Options,
    *,
    nodes: bool,
    links: bool,
    add: object,
    pairs: object,
    volume: str | None,
    split: str | None,
    needs: Sequence[str],
    jobs: int,
) -> Report:
    """Pick the kind of edit that the options ask for, try each such edit, and return the report.

    With `pairs`, an edit is judged by the traffic of many trips, and otherwise by the shortest
    paths of one. With `add`, the edits are new links, and otherwise walls or closures. The
    function `edits` describes each option.
    """
    require_pairs(pairs, volume=volume, split=split)
    part = part_to_edit(nodes, links, add)  # "nodes", "links", or None for the usual edits
    if needs and (pairs is not None or add is not None):
        raise InputError("`needs=` is about one level. Leave out `pairs=` and `add=`.")
    if pairs is not None:
        trips = Trips(
            require_routable(problem_without_ends(source, options, as_network=True)), pairs
        )
        demand = trips.demand(volume)
        if add is not None:
            return DemandEditsReport.of_additions(trips, demand, split or "paths", add)
        return DemandEditsReport.of_closures(trips, demand, split or "paths", part)
    if add is not None:
        return NewLinksReport.of(network_of(source, options), add)
    problem = network_of(source, options) if part else problem_of(source, options)
    paths = shortest_paths(problem)
    editor = editor_of(problem, part)
    work_limit = WorkLimit(problem, map=Workers(jobs).each)
    result = single_edits(editor, paths, work_limit, needs)
    if not result.changes:  # check the names only now, as an edit may bring a mechanic into play
        for name in needs:
            require_mechanic_in_play(problem, name, "needs")
    return EditsReport(paths, editor, result, needs)


def edits(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = DEFAULT_WEIGHT,
    *,
    nodes: bool = False,
    links: bool = False,
    add: object = None,
    pairs: object = None,
    volume: str | None = None,
    split: str | None = None,
    needs: str | Sequence[str] = (),
    jobs: int = 1,
    **options: Any,
) -> DataFrame:
    """Find which wall or closure matters most.

    Parameters
    ----------
    problem, start, goal, weight, **options
        As for `shortest_paths`.
    nodes : bool
        Close a graph's nodes, and not its links.
    links : bool
        Close one link at a time, and not its parallel links too.
    add : DataFrame or file, optional
        Try each link of this table instead. The best then comes first.
    pairs, volume, split : optional
        As for `traffic`. The table then has each edit's `total_cost`, its `stranded` volume, and
        its `max_utilisation` if links have capacities.
    needs : str or list, optional
        List only the edits after which the level can be solved, and not without these mechanics.
    jobs : int
        How many processes solve the edits of Sokoban or of your own rules.

    Returns
    -------
    DataFrame
        A row for each single `edit` that changes the `length` or the `path_count`, with where it is
        made. The most harmful comes first or, where there is no solution, the best repair.

    Examples
    --------
    >>> toolkit.edits(nx.cycle_graph(5), 0, 2)
        edit  source  target  length path_count
    0  close       0       1       3          1
    1  close       1       2       3          1
    """
    report = find_edits(
        problem,
        Options.of(options, start, goal, weight),
        nodes=nodes,
        links=links,
        add=add,
        pairs=pairs,
        volume=volume,
        split=split,
        needs=[needs] if isinstance(needs, str) else needs,
        jobs=jobs,
    )
    return report.frame()
