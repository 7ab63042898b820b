"""The user's options for reading a graph, in two groups."""

from typing import NamedTuple


class EdgeOptions(NamedTuple):
    """The options that choose the edges' costs, amounts spent and directions."""

    weight: str | None = None
    spend: str | None = None
    spend_changes: str | None = None
    directed: bool = False
    undirected: bool = False
    mode: str | None = None
    unstated: int | None = None  # for new links: the directions of one that states none

    @property
    def has_only_weight(self) -> bool:
        """Whether every option other than `weight` has its default."""
        return self == EdgeOptions(self.weight)


class TableOptions(NamedTuple):
    """The options that say how a table of edges is laid out."""

    source_column: str | None = None
    target_column: str | None = None
    layout: str | None = None
    node_names: str | None = None
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
