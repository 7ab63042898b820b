"""The part of a tree that is drawn, with nothing of the rest but the sizes of its teams."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import inf

import numpy as np

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.model.forests import breadth_first_layers
from toolkit.model.looks import Tree
from toolkit.wording import counted, readable


class Team:
    """The members of an org chart that a picture shows: those below `root`, down to `depth`
    layers, and those on the `route`.

    `members` are their numbers in the tree, and all other arrays follow that order. Layers count
    from the team's own top.
    """

    def __init__(
        self, tree: Tree, root: int | None, depth: int | None, route: Sequence[int]
    ) -> None:
        self.tree, self.root, self.depth, self.whole_route = tree, root, depth, route
        everyone, found = breadth_first_layers(tree.parents, root)
        layers = np.full(len(tree.parents), inf)
        layers[everyone] = found
        if (layers[list(route)] == inf).any():
            raise InputError(
                "the route leaves the team of `root=`. Choose a root above both ends, or none."
            )
        shown = (layers <= (depth or inf)) & (layers != inf)
        shown[list(route)] = True
        self.members = np.flatnonzero(shown)
        # The extra last entry takes a top's parent, which is -1, to -1 again.
        number = np.append(np.where(shown, np.cumsum(shown) - 1, -1), [-1])
        self.parents, self.route = number[tree.parents[self.members]], number[list(route)].tolist()
        self.layers = layers[self.members].astype(int)
        self.direct_reports = np.bincount(tree.parents + 1, minlength=len(shown) + 1)[1:][
            self.members
        ]
        totals, above = [0] * (len(shown) + 1), tree.parents.tolist()
        for member in everyone[::-1].tolist():
            totals[above[member]] += totals[member] + 1
        self.team_sizes = np.array(totals)[self.members]
        self.headcount = int((~tree.vacant[everyone]).sum())
        self.is_cut = len(self.members) < len(everyone)

    def upper_layers(self, members: int) -> "Team":
        """Return the team's upper layers: as many as keep it to that size, but at least two."""
        if len(self.members) <= members:
            return self
        depth = max(2, int(np.sort(self.layers)[members]) - 1)
        route = self.whole_route if len(self.route) <= members // 4 else []
        return Team(self.tree, self.root, min(depth, self.depth or depth), route)

    def values_in(self, column: Sequence[str]) -> list[str]:
        """Return the members' own values, from a column that has one for everyone."""
        return [column[member] for member in self.members.tolist()]

    @cached_property
    def ids(self) -> list[str]:
        return self.values_in(self.tree.ids)

    @cached_property
    def lines(self) -> list[list[str]]:
        """Each member's label, or else their id."""
        columns = [self.values_in(line) for line in self.tree.lines]
        return [[c[at] for c in columns if c[at]] or [id] for at, id in enumerate(self.ids)]

    def name_of(self, member: int) -> str:
        """Return a member's first label, or all their labels where others share that one."""
        lines = self.lines[member]
        return " · ".join(lines) if self._first_labels[lines[0]] > 1 else lines[0]

    @cached_property
    def _first_labels(self) -> Counter[str]:
        return Counter(lines[0] for lines in self.lines)

    @cached_property
    def hidden_reports(self) -> Array:
        """For each member: how many direct reports are not shown."""
        hidden: Array = (
            self.direct_reports
            - np.bincount(self.parents + 1, minlength=len(self.direct_reports) + 1)[1:]
        )
        return hidden

    @property
    def figures(self) -> dict[str, str]:
        """Layers and spans are left out where they would tell of those who are not shown."""
        figures = {"headcount": readable(self.headcount)}
        if self.is_cut:
            return figures | {"shown": readable(len(self.members))}
        spans = self.direct_reports[(self.direct_reports > 0) & ~self.tree.vacant[self.members]]
        figures |= {"layers": readable(int(self.layers.max())), "managers": readable(len(spans))}
        if len(spans):
            figures |= {
                "mean span": readable(round(float(spans.mean()), 2)),
                "largest span": readable(int(spans.max())),
            }
        return figures

    @property
    def cut_note(self) -> str:
        """The sentence that says what was left out of the chart, if anything was."""
        parts = (
            [] if self.root is None else [f"the team of {self.name_of(int(self.layers.argmin()))}"]
        )
        parts += [f"the top {counted(self.depth, 'layer')}"] if self.depth and self.is_cut else []
        return (
            f"This chart is cut to {', and to '.join(parts)}. Team sizes count everyone."
            if parts
            else ""
        )

    @property
    def common_manager(self) -> int:
        """The highest member on the route."""
        return int(min(self.route, key=self.layers.__getitem__))

    @property
    def route_note(self) -> str:
        """The sentence on how far apart the route's ends are, and who their common manager is."""
        if not self.route:
            return ""
        apart = counted(max(0, len(self.route) - 2), "degree")
        is_vacant = self.tree.vacant[self.members[self.common_manager]]
        manager = "none, as that post is vacant" if is_vacant else self.name_of(self.common_manager)
        return f"{apart} of separation. Common manager: {manager}."
