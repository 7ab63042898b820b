"""`mechanics`: can the player skip the lava?"""

from dataclasses import dataclass

from toolkit.analysis.mechanics import Mechanic, find_mechanics
from toolkit.analysis.stuck import graph_of_play
from toolkit.files.columns import Count, Length
from toolkit.files.table import Table
from toolkit.model import Facts, Problem

COLUMNS = (
    "mechanic",
    Length("least"),
    Length("most"),
    Length("length_without"),
    Count("path_count_without"),
    "needed",
)


@dataclass(frozen=True)
class Mechanics:
    """The mechanics of one problem."""

    identity: Facts
    is_solvable: bool
    mechanics: list[Mechanic]

    @classmethod
    def of(cls, problem: Problem) -> "Mechanics":
        graph = graph_of_play(problem)
        return cls(problem.identity(), graph.least_cost is not None, find_mechanics(problem, graph))

    def table(self) -> Table:
        return Table(COLUMNS, self.mechanics, len(self.mechanics))

    def record(self) -> Facts:
        return self.identity | {
            "solvable": self.is_solvable,
            "mechanics": [*self.table().records()],
        }
