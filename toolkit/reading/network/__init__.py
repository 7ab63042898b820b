"""Graphs that people already have: tables, graph files and graph objects.

The readers need pandas, which is slow to import, so only the options stand here.
"""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from toolkit.errors import InputError
from toolkit.model import Problem
from toolkit.reading.kind import Confidence, Kind, Suggestion
from toolkit.reading.option_types import (
    BudgetOption,
    DecimalOption,
    GoalsOption,
    IfApplicable,
    LabelOption,
    Option,
    OptionValues,
    SeparatorOption,
    SheetOption,
    StartOption,
    reading_option,
)
from toolkit.reading.source import Source, name_of
from toolkit.reading.square_arrays import is_adjacency_array
from toolkit.search.costs import parse_budget

ENDINGS = (
    ".graphml",
    ".gexf",
    ".gml",
    ".gr",
    ".adjlist",
    ".edgelist",
    ".net",
    ".dot",
    ".tgf",
    ".tntp",
)

DIRECTED = Option("An edge table's rows go one way.", for_reading=True, opposite="undirected")
UNDIRECTED = Option("Every edge goes both ways.", for_reading=True, opposite="directed")
MODE = Option(
    "Keep the links that allow this traffic, or any.", "NAME", for_reading=True, is_common_word=True
)
ZONES = Option(
    "nodes: take the demand's zones for nodes.", "nodes", for_reading=True, is_common_word=True
)


def recognise_file(source: Source, options: OptionValues) -> Confidence:
    from toolkit.reading.network.sources import recognise_graph_file

    return recognise_graph_file(source, options)


def recognise_object(source: object, options: OptionValues) -> Confidence:
    """Return how sure it is that a Python object is a graph. A DataFrame is likely to be one. A
    networkx or igraph graph, a sparse matrix or an adjacency array is certain."""
    if hasattr(source, "columns"):
        return Confidence.LIKELY
    is_sparse = hasattr(source, "tocoo")
    return Confidence.certain_if(
        hasattr(source, "is_directed") or is_sparse or is_adjacency_array(source, options)
    )


def read(
    source: object,
    *,
    start: StartOption = None,
    goals: GoalsOption = (),
    weight: Annotated[str | None, reading_option("The column of costs, or none.", "NAME")] = None,
    budget: BudgetOption = None,
    spend: Annotated[
        str | None,
        Option("The column or the mechanic that uses the budget.", "NAME", implies_kind=True),
    ] = None,
    spend_changes: Annotated[
        str | None, Option("Each change in this column uses 1.", "NAME", implies_kind=True)
    ] = None,
    directed: Annotated[bool, DIRECTED] = False,
    undirected: Annotated[bool, UNDIRECTED] = False,
    mode: Annotated[str | None, MODE] = None,
    zones: Annotated[str | None, ZONES] = None,
    source_column: Annotated[
        str | None, reading_option("An edge's first end.", "NAME", True)
    ] = None,
    target_column: Annotated[
        str | None, reading_option("An edge's second end.", "NAME", True)
    ] = None,
    layout: Annotated[
        str | None, reading_option("Rows are edges, lists or matrix.", "NAME", True)
    ] = None,
    node_names: Annotated[str | None, reading_option("exact, or loose: 2 is 2.0.", "HOW")] = None,
    label_column: LabelOption = (),
    decimal: DecimalOption = None,
    sheet: SheetOption = None,
    separator: SeparatorOption = None,
) -> Problem:
    # Checks the options, reads the links, and finds the start and goals among their nodes. The
    # result is a `Network`, or a `BudgetedNetwork` if some column uses up a budget.
    from toolkit.model.networks import Zones
    from toolkit.problems.network.budgeted import BudgetedNetwork
    from toolkit.problems.network.rules import Network
    from toolkit.reading.network.options import EdgeOptions, TableOptions
    from toolkit.reading.network.reader import read_links

    table_options = TableOptions(
        source_column, target_column, layout, node_names, sheet, separator, decimal
    )
    labels = [label_column] if isinstance(label_column, str) else label_column
    if len(labels) > 1:
        raise InputError("a graph's nodes have one name. Give `label_column=` once.")
    name = name_of(source)
    has_budget = budget is not None and not isinstance(budget, IfApplicable)
    if has_budget and spend is None and spend_changes is None:
        raise InputError(
            f"{name}: `budget=` does not apply until something uses it. Give `spend=` or "
            "`spend_changes=`."
        )
    if directed and undirected:
        raise InputError(
            f"{name}: `directed=True` and `undirected=True` contradict each other. Give one."
        )
    if spend is not None and spend_changes is not None:
        raise InputError(f"{name}: a graph has one budget. Give `spend=` or `spend_changes=`.")
    if zones not in (None, "nodes"):
        raise InputError(f"{name}: `zones=` is {zones!r}. Give `zones='nodes'`, or leave it out.")
    edge_options = EdgeOptions(None, spend, spend_changes, directed, undirected, mode)
    links, spent_column = read_links(
        source, weight, edge_options, table_options, labels[0] if labels else None
    )
    if zones == "nodes":
        links = replace(links, read_zones=partial(Zones, "nodes", None))
    elif isinstance(source, Source):
        from toolkit.reading.network.zones import read_zones

        links = replace(links, read_zones=partial(read_zones, source))
    # What the file marks fills in a missing start or goal, but only if that completes the trip.
    if (start is not None or links.start is not None) and (goals or links.goals):
        start = links.start if start is None else start
        goals = goals or links.goals
    start_node = None if start is None else links.find(start, f"{name}: `start={start!r}`")
    goal_nodes = [links.find(goal, f"{name}: `goal={goal!r}`") for goal in goals]
    if spent_column is None:
        network = Network(links, start_node, goal_nodes)
    else:
        network = BudgetedNetwork(
            links,
            start_node,
            goal_nodes,
            spent_column,
            None if budget is None else parse_budget(budget),
        )
    network.read_new_links = _read_new_links
    return network


def _read_new_links(table: object, network: Any) -> Any:
    from toolkit.reading.network.new_links import read_new_links

    return read_new_links(table, network)


KIND = Kind(
    "graph",
    "Graphs and networks",
    read,
    endings=ENDINGS,
    recognise_file=recognise_file,
    recognise_object=recognise_object,
    suggestion=Suggestion("a network", r"\w[ \t,;|]+\w"),
    reads_tables=True,
    has_links=True,
)
