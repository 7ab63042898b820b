"""The call that does the job, for the names that users guess from networkx or from the commands."""

import re
from typing import NamedTuple

from toolkit.errors import suggest


class Equivalent(NamedTuple):
    """A networkx call, the toolkit call with the same result, and other names for that job."""

    theirs: str
    ours: str
    others: str = ""

    @property
    def names(self) -> list[str]:
        """The function names that a user may guess: those after `nx.` in `theirs`, and `others`."""
        return [*re.findall(r"nx\.(\w+)", self.theirs), *self.others.split()]


AS_LENGTH_DICT = '.set_index("state")["length"].to_dict()'
# The manual lists these. Of two that have one name, the first is given.
EQUIVALENTS = (
    Equivalent(
        'nx.shortest_path(G, a, b, "km")',
        'toolkit.one_path(G, a, b, "km").states',
        "dijkstra_path astar_path bellman_ford_path bidirectional_dijkstra dijkstra "
        "bidirectional_shortest_path get_shortest_path find_path path",
    ),
    Equivalent(
        'nx.shortest_path_length(G, a, b, "km")',
        'toolkit.shortest_paths(G, a, b, "km").length',
        "dijkstra_path_length astar_path_length bellman_ford_path_length distance",
    ),
    Equivalent(
        'nx.all_shortest_paths(G, a, b, "km")',
        'map(list, toolkit.shortest_paths(G, a, b, "km"))',
        "get_all_shortest_paths get_shortest_paths",
    ),
    Equivalent(
        "len(list(nx.all_shortest_paths(G, a, b)))",
        "toolkit.shortest_paths(G, a, b, None).count",
        "count_shortest_paths number_of_shortest_paths count_paths path_count",
    ),
    Equivalent(
        'islice(nx.shortest_simple_paths(G, a, b, "km"), 3)',
        'map(list, toolkit.near_paths(G, a, b, "km", best=3))',
        "k_shortest_paths get_k_shortest_paths all_simple_paths",
    ),
    Equivalent("nx.has_path(G, a, b)", "bool(toolkit.shortest_paths(G, a, b, None))"),
    Equivalent(
        'nx.shortest_path(nx.restricted_view(G, [c], []), a, b, "km")',
        'toolkit.one_path(G, a, b, "km", avoid=[c]).states',
    ),
    Equivalent(
        'nx.single_source_dijkstra_path_length(G, a, weight="km")',
        f'toolkit.distances(G, a, "km"){AS_LENGTH_DICT}',
        "single_source_shortest_path_length single_source_dijkstra "
        "single_source_bellman_ford_path_length",
    ),
    Equivalent(
        'nx.multi_source_dijkstra_path_length(G, [a, b], 1, "km")',
        f'toolkit.distances(G, starts=[a, b], within=1, weight="km"){AS_LENGTH_DICT}',
        "multi_source_dijkstra voronoi_cells",
    ),
    Equivalent(
        'set(nx.ego_graph(G, a, 3, distance="km"))',
        'set(toolkit.distances(G, a, "km", within=3)["state"])',
        "isochrone catchment",
    ),
    Equivalent(
        'list(nx.single_source_dijkstra_path(G, a, weight="km").values())',
        'toolkit.solve_pairs(G, [(a, node) for node in G], weight="km")["states"].tolist()',
        "single_source_shortest_path single_source_all_shortest_paths all_pairs_dijkstra_path "
        "all_pairs_shortest_path johnson",
    ),
    Equivalent(
        'dict(nx.all_pairs_dijkstra_path_length(G, weight="km"))',
        'toolkit.distance_matrix(G, weight="km").to_dict("index")',
        "all_pairs_shortest_path_length all_pairs_bellman_ford_path_length all_pairs_dijkstra "
        "floyd_warshall floyd_warshall_numpy",
    ),
    Equivalent(
        'nx.betweenness_centrality(G, normalized=False, weight="km")',
        'dict(toolkit.pair_chokepoints(G, weight="km").itertuples(index=False))',
        "betweenness betweenness_centrality_subset",
    ),
)
# Names whose job is done here in another form.
OTHER_CALLS = {
    "edge_betweenness_centrality edge_betweenness": "toolkit.traffic(G)",
    "from_pandas_edgelist from_networkx from_numpy_array read_edgelist read_graphml read_gml "
    "read_csv read Graph DiGraph": "toolkit.load(graph_or_table_or_file)",
    "write_graphml write_gexf write_edgelist": "toolkit.export(problem, file)",
    "solve": "toolkit.shortest_paths(problem)",
    "paths": "toolkit.paths_table(problem)",
    "stats": "toolkit.graph_stats(problem)",
    "plot": "toolkit.draw(problem)",
    "generate": "toolkit.generate_mazes(...), or another of the generate_ functions",
    "org": "toolkit.Company(chart), or one of the org_ functions",
    "tour": "toolkit.plan_tour(places)",
    "prints": "toolkit.Gallery(folder)",
    "spy": "toolkit.spy_score(...), spy_move or spy_match",
}


def advice_for(name: str, public_names: list[str]) -> str:
    """Return the hint that ends the `AttributeError` for a name that toolkit lacks."""
    calls = [(equivalent.names, equivalent.ours) for equivalent in EQUIVALENTS]
    calls += [(names.split(), call) for names, call in OTHER_CALLS.items()]
    for names, call in calls:
        if name in names:
            return f" For that job, call {call}"
    if name.startswith("_"):
        return ""
    import networkx

    if hasattr(networkx, name):
        return f" networkx does that: call networkx.{name}, on G or toolkit.to_networkx(problem)."
    return suggest(name, public_names)
