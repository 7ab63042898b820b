"""`stuck`: can play come to a state from which no goal can be reached?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Self

import numpy as np

from toolkit.analysis.paths import (
    ShortestPaths,
    graph_of_play,
    require_start_and_goal,
    shortest_paths,
)
from toolkit.model import Facts, Path, Problem, Unit
from toolkit.questions.arguments import each_problem
from toolkit.questions.report import BatchReport
from toolkit.questions.screen import Bold, FinalState, Heading, Screen, TablePreview
from toolkit.reading.options import Options
from toolkit.results.table import DataFrame, Table
from toolkit.type_names import AnyState
from toolkit.wording import counted


@dataclass(frozen=True)
class StuckReport(BatchReport):
    """The states that play can come to, and from which no goal can be reached.

    `path_to_stuck` leads to one of them in the fewest moves. `entries` are those that are entered
    from a state that is not stuck.
    """

    KEYS = ("can_get_stuck", "stuck_states", "moves")
    IS_ONE_OBJECT = True

    problem: Problem
    stuck_states: int = 0
    path_to_stuck: Path | None = None
    entries: Sequence[AnyState] = ()

    @classmethod
    def of(cls, problem: Problem) -> Self:
        """Find the reachable states that reach no goal, and a path of the fewest moves to one."""
        # If every move can be undone and the start reaches a goal, then so does every state.
        if require_start_and_goal(problem).can_always_return and shortest_paths(problem):
            return cls(problem)
        graph = graph_of_play(problem)
        is_stuck = graph.distances_to_goals(weights=None) == inf
        if not is_stuck.any():
            return cls(problem)
        # The heads of the edges that go from a state that is not stuck to one that is.
        entries = np.unique(graph.heads[is_stuck[graph.heads] & ~is_stuck[graph.tails]])
        # The same graph, with the stuck states as its goals and every move costing 1.
        to_stuck_states = replace(
            graph,
            costs=None,
            unit=Unit(),
            goals=np.flatnonzero(is_stuck),
            known_distances=graph.depths,
        )
        paths = ShortestPaths(problem, to_stuck_states)
        return cls(problem, int(is_stuck.sum()), paths[0], [*map(graph.state, entries.tolist())])

    @property
    def succeeded(self) -> bool:
        return not self.stuck_states

    def record(self) -> Facts:
        return Heading.of(self.problem).facts | {
            "can_get_stuck": self.stuck_states > 0,
            "stuck_states": self.stuck_states,
            "moves": None if self.path_to_stuck is None else str(self.path_to_stuck),
        }

    def table(self) -> Table:
        return Table.of([self.record()])

    def json_value(self) -> Facts:
        return self.record()

    def screen(self) -> Screen:
        """Yield whether the player can get stuck and, if so, the quickest way to do it."""
        yield Heading.of(self.problem)
        if self.path_to_stuck is None:
            yield "The player cannot get stuck: a goal can be reached from every state."
            return
        yield f"The player can get stuck, in {counted(self.stuck_states, 'state')}."
        if self.path_to_stuck.moves:
            moves = counted(len(self.path_to_stuck.moves), "move")
            yield f"The quickest way takes {moves}: {self.path_to_stuck}"
            yield FinalState(self.path_to_stuck)
        else:
            yield f"The start is one of them. {self.problem.why_unsolvable()}"

    @classmethod
    def batch_screen(cls, rows: list[Facts]) -> Screen:
        yield TablePreview(Table.of(rows), without=("passed", "error"))
        stuck_levels = sum(bool(row["can_get_stuck"]) for row in rows)
        yield Bold(
            f"The player can get stuck in {stuck_levels:,} of {counted(len(rows), 'level')}."
        )


def stuck(
    *problems: object, start: object = None, goal: object = None, **options: Any
) -> DataFrame:
    """Find whether play can come to a state from which no goal can be reached.

    Parameters
    ----------
    *problems
        Each a problem or anything that `load` takes.
    start, goal, **options
        As for `shortest_paths`. They hold for every problem.

    Returns
    -------
    DataFrame
        With `can_get_stuck`, the number of `stuck_states`, and the fewest `moves` to one.

    Examples
    --------
    >>> toolkit.stuck(["GS>."], legend={">": "one-way E"})[["stuck_states", "moves"]]
       stuck_states moves
    0             2     E
    """
    loaded = each_problem(problems, Options.of(options, start, goal))
    return Table.of([StuckReport.of(problem).record() for problem in loaded]).frame()
