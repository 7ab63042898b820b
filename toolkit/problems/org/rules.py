"""An org chart as a problem: people are the nodes, and each is linked to their manager."""

from collections.abc import Iterator, Sequence

import numpy as np

from toolkit.model import Path
from toolkit.model.capabilities import HasStepColumns
from toolkit.model.looks import Hierarchy, Member
from toolkit.problems.network.links import Links
from toolkit.problems.network.rules import BaseNetwork
from toolkit.problems.org.tree import OrgTree


class Organisation(BaseNetwork, HasStepColumns):
    """An org chart as a network, in which a path leads from one person to another.

    `ids` and `labels` have an entry for each post of the tree. `hierarchy` finds people by name,
    and gives pictures their columns.
    """

    kind = "org"

    def __init__(
        self,
        tree: OrgTree,
        ids: Sequence[str],
        labels: Sequence[str] | None,
        hierarchy: Hierarchy,
        start: int | None,
        goals: Sequence[int],
    ) -> None:
        self.labels = labels
        self.hierarchy = hierarchy
        self.place_columns = ("state", *self.step_columns)
        reports = np.flatnonzero(tree.parents >= 0)
        super().__init__(Links(ids, reports, tree.parents[reports]), start, goals)

    def place_cells(self, state: str) -> tuple[str, ...]:
        """Return a person's cells in a table: their id, and their label if the chart has labels."""
        return (state,) if self.labels is None else (state, self.labels[self.node_of(state)])

    @property
    def step_columns(self) -> tuple[str, ...]:
        return () if self.labels is None else ("label",)

    def step_cells(self, path: Path) -> Iterator[tuple[str, ...]]:
        return (self.place_cells(person)[1:] for person in path.moves)

    def look(self, state: str) -> Member:
        return Member(self.node_of(state), self.hierarchy)

    def find_place(self, name: object, hint: bool = True) -> int:
        return self.hierarchy.find(name)
