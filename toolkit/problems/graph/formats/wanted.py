"""What the user wants of a graph's edges."""

from typing import NamedTuple


class Wanted(NamedTuple):
    """The options that say what to make of the rows."""

    weight: str | None = None
    spend: str | None = None
    spend_changes: str | None = None
    directed: bool = False
    undirected: bool = False
    mode: str | None = None
    unstated: int | None = None  # for new links: the ways of one that states none


class TableOptions(NamedTuple):
    source_column: str | None
    target_column: str | None
    layout: str | None
    node_names: str | None
    sheet: str | None
    separator: str | None
    decimal: str | None
