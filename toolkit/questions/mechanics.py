"""`mechanics`: how much of each do the shortest paths use, and can the player skip it?"""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from toolkit.analysis.counting import CountedDag
from toolkit.analysis.paths import ShortestPaths, graph_of_play, shortest_paths
from toolkit.files.columns import Count, Length
from toolkit.files.table import Table
from toolkit.model import Array, Cost, Facts, Path, Problem
from toolkit.model.variants import WithoutMechanic
from toolkit.problems.given import OWN, Options, Weight
from toolkit.questions.asking import problem_of
from toolkit.questions.finding import Survey
from toolkit.questions.words import Bold, Heading, Tabled, Words
from toolkit.wording import counted, listed

if TYPE_CHECKING:  # importing pandas takes longer than solving most problems
    import pandas as pd

COLUMNS = (
    "mechanic",
    Length("least"),
    Length("most"),
    Length("length_without"),
    Count("path_count_without"),
    "needed",
)


class Mechanic(NamedTuple):
    """`least` and `most` are over the shortest paths. The rest is with its moves forbidden.

    All but the name are None for a problem that has no solution.
    """

    name: str
    least: Cost | None = None
    most: Cost | None = None
    length_without: Cost | None = None
    path_count_without: int | None = None
    needed: bool | None = None


@dataclass(frozen=True)
class Mechanics(Survey):
    """Each mechanic that some move of play uses, by name."""

    KEYS = ("solvable", "mechanics")

    problem: Problem
    is_solvable: bool
    mechanics: list[Mechanic]

    @classmethod
    def of(cls, problem: Problem) -> Self:
        graph = graph_of_play(problem)
        used = {name: each for name, each in sorted(graph.amounts.items()) if each.values.any()}
        if graph.least_cost is None:
            return cls(problem, False, [*map(Mechanic, used)])
        paths = ShortestPaths(problem, graph)
        found = []
        for name, (values, unit) in used.items():
            least, most = _extremes(paths.counted, values)
            left = ShortestPaths(problem, graph.with_edges(values == 0)) if most else paths
            amounts = unit.length(least), unit.length(most)
            found.append(Mechanic(name, *amounts, left.length, left.count, needed=not left))
        return cls(problem, True, found)

    @property
    def is_yes(self) -> bool:
        return self.is_solvable

    def table(self) -> Table:
        return Table(COLUMNS, self.mechanics, len(self.mechanics))

    def record(self) -> Facts:
        found = {"solvable": self.is_solvable, "mechanics": [*self.table().records()]}
        return self.problem.identity() | found

    def words(self) -> Words:
        yield Heading.of(self.problem)
        yield Tabled(self.table(), most=None)
        skipped = [each.name for each in self.mechanics if not each.needed]
        if not self.is_solvable:
            yield f"No solution. {self.problem.why_unsolvable()}"
        elif not self.mechanics:
            yield "No move that play can reach uses a mechanic."
        elif skipped:
            yield Bold(f"The player can skip {listed(skipped, 20)}.")
        else:
            yield Bold("Every solution needs them all.")

    @classmethod
    def rows_of(cls, record: Facts) -> list[Facts]:
        """Return a row for each of a level's mechanics. A level with none still has a row."""
        level = {key: record[key] for key in record if key not in ("mechanics", "passed", "error")}
        each_mechanic = record["mechanics"] or [dict.fromkeys(COLUMNS)]
        return [level | mechanic | {"error": record["error"]} for mechanic in each_mechanic]

    @classmethod
    def words_for_many(cls, rows: list[Facts]) -> Words:
        yield Tabled(Table.of(rows), without=("solvable", "error"))
        found = Counter(row["mechanic"] for row in rows if row["needed"] is not None)
        skipped = Counter(row["mechanic"] for row in rows if row["needed"] is False)
        for name, levels in sorted(found.items()):
            yield Bold(f"{name} can be skipped in {skipped[name]:,} of {counted(levels, 'level')}.")
        for name in dict.fromkeys(row["problem"] for row in rows if row["solvable"] is False):
            yield f"{name} has no solution."


def mechanics(
    problem: object, start: object = None, goal: object = None, weight: Weight = OWN, **options: Any
) -> "pd.DataFrame":
    """Find which mechanics a solution needs, and which the player can skip.

    A maze's mechanics are its tiles. Your own rules name those that each move uses.

    Parameters
    ----------
    problem, start, goal, weight, **options
        As for `shortest_paths`.

    Returns
    -------
    DataFrame
        A row for each `mechanic` that play can reach. `least` and `most` say how much of it the
        shortest paths use. `length_without` and `path_count_without` are with its moves forbidden,
        and it is `needed` if that leaves no solution.

    Examples
    --------
    >>> toolkit.mechanics(["S~G", "..."], legend={"~": "cost 2"})[["mechanic", "most", "needed"]]
      mechanic  most  needed
    0   cost 2     1   False
    """
    return (
        Mechanics.of(problem_of(problem, Options.of(options, start, goal, weight))).table().frame()
    )


def way_without(problem: Problem, mechanic: str) -> Path | None:
    """Return a shortest path that does not use a mechanic. This needs no whole graph."""
    return next(iter(shortest_paths(WithoutMechanic(problem, mechanic))), None)


def _extremes(counted: CountedDag, amounts: Array) -> tuple[int, int]:
    """Return the least and the most that the amounts of the edges add up to along a path."""
    dag = counted.dag
    least, most = {dag.start: 0}, {dag.start: 0}
    edges = zip(dag.tails.data, dag.heads.data, amounts[dag.edges].tolist(), strict=True)
    for tail, head, amount in edges:
        if counted.to_goal[head] and tail in least:
            low, high = least[tail] + amount, most[tail] + amount
            least[head] = min(low, least.get(head, low))
            most[head] = max(high, most.get(head, high))
    goals = [goal for goal in dag.goals.tolist() if goal in least]
    return min(least[goal] for goal in goals), max(most[goal] for goal in goals)
