"""What the user wants of a graph's edges."""

from typing import NamedTuple


class EdgeOptions(NamedTuple):
    """The options that say what to make of the rows."""

    weight: str | None = None
    spend: str | None = None
    spend_changes: str | None = None
    directed: bool = False
    undirected: bool = False
    mode: str | None = None
    unstated: int | None = None  # for new links: the ways of one that states none

    @property
    def has_only_weight(self) -> bool:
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
