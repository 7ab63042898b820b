"""The distinct solutions: the classes of the shortest paths that swaps turn into each other.

Each vertex has the classes of the paths that reach it. They begin as one for each edge in and each
class at its tail, and a swap of the last two moves joins two of them:

    S - a      Both ways to G come from the one class at S, by the moves E and S in either order.
    |   |      So they are one class.
    b - G

A *swap* exchanges two neighbouring moves that lead to the same state in either order.
A vertex is *fixed* if no swap takes a path off it. The classes that reach it can then never be
joined, so they go on as one, whose *weight* is their number. That is how solutions multiply.
"""

import numpy as np

from toolkit import progress
from toolkit.analysis.counting import CountedDag, Dag, count_paths
from toolkit.analysis.dag import largest_zero_cost_component
from toolkit.analysis.swaps import find_swaps
from toolkit.errors import InputError, TooLargeError
from toolkit.model import Array
from toolkit.search.arrays import IndexesByKey, concatenated_ranges, stable_argsort

PAIRS_PER_STATE = 10  # of moves that are tried, for each state of the limit


class Solutions:
    """The distinct solutions among the paths of a DAG. `count` is their number.

    Vertices are numbered anew here, in topological order from the start at 0. Edge e leads from
    `tails[e]` to `heads[e]`, and the edges are sorted by their tails. `vertices` and `edges`
    give each one's number in the problem's graph. The classes at a vertex are numbered from 0.
    """

    def __init__(self, counted: CountedDag, limit: int) -> None:
        self.graph, self.limit = counted.graph, limit
        self.vertices, self.tails, self.heads, self.edges = _renumbered(counted)
        self._require_no_free_cycle(counted.dag)
        moves = self.graph.moves[self.edges]
        swaps = find_swaps(self.tails, moves, self.heads, PAIRS_PER_STATE * limit)
        if swaps is None:
            raise self._too_many()
        self.swaps = swaps
        # A swap takes a path off the vertex between its two moves.
        self.is_fixed = np.ones(len(self.vertices), bool)
        self.is_fixed[self.heads[swaps.first]] = self.is_fixed[self.heads[swaps.other_first]] = 0
        self.goals = np.flatnonzero(np.bincount(self.tails, minlength=len(self.vertices)) == 0)
        self.weights: list[list[int]] = [[1]]  # of the classes that go on from each vertex
        # For an edge: the class at its head for each class at its tail, unless that is the same.
        self.images: dict[int, list[int]] = {}
        self._classes_seen = 0
        self._find_classes()
        self.count = sum(self.weights[goal][0] for goal in self.goals.tolist())

    def _require_no_free_cycle(self, dag: Dag) -> None:
        """Refuse a cycle of zero cost, around which a path's moves depend on where it has been."""
        # Edges that all lead away from the start form no cycle.
        if dag.is_outward:
            return
        tight = self.graph.tight_edges()
        tails, heads = self.graph.ends_of(tight)
        is_on_paths = np.isin(tails, self.vertices) & np.isin(heads, self.vertices)
        among = tight[is_on_paths & ~np.isin(tails, self.graph.goals)]
        # A DAG that has a vertex of the graph twice was made by unrolling such a cycle.
        is_unrolled = len(np.unique(self.vertices)) < len(self.vertices)
        if is_unrolled or largest_zero_cost_component(self.graph, among) > 1:
            raise InputError(
                "distinct solutions are not counted where moves of zero cost form a cycle. "
                "Give those moves a cost, or count all the shortest paths."
            )

    def _find_classes(self) -> None:
        """Fill in `weights` and `images`, vertex by vertex from the start."""
        size, tails, heads, swaps = len(self.vertices), self.tails, self.heads, self.swaps
        entering, swaps_by_end = IndexesByKey(heads, size), IndexesByKey(heads[swaps.second], size)
        # The swaps that end at v are `squares[offsets[v] : offsets[v + 1]]`, each a row of four
        # edges. The edges that leave v are those from `leaving[v]` up to `leaving[v + 1]`.
        squares, offsets = np.array(swaps).T[swaps_by_end.indexes], swaps_by_end.offsets.tolist()
        leaving = tails.searchsorted(np.arange(size + 1)).tolist()
        # Most vertices just inherit their classes: swaps link all their edges in, and the vertices
        # before them changed no class. That is sure if only one edge is linked to no earlier one.
        is_unlinked = np.ones(len(tails), bool)
        is_unlinked[np.maximum(swaps.second, swaps.other_second)] = False
        needs_joining = (np.bincount(heads[is_unlinked], minlength=size) > 1).tolist()
        predecessor = tails[entering.indexes[entering.offsets[:-1]]].tolist() if len(tails) else []
        is_fixed, all_weights = self.is_fixed.tolist(), self.weights
        for vertex in range(1, size):
            weights = all_weights[predecessor[vertex]]
            if needs_joining[vertex]:
                edges = entering(vertex).tolist()
                weights = self._merge_classes(
                    edges, squares[offsets[vertex] : offsets[vertex + 1]].tolist()
                )
                # If classes were renumbered here, the next vertices cannot just inherit them.
                if not is_fixed[vertex] and not self.images.keys().isdisjoint(edges):
                    for head in heads.data[leaving[vertex] : leaving[vertex + 1]]:
                        needs_joining[head] = True
                progress.report("Telling solutions apart", vertex, size)
            all_weights.append([sum(weights)] if is_fixed[vertex] else weights)

    def _merge_classes(self, edges: list[int], squares: list[list[int]]) -> list[int]:
        """Return the weights of the classes at a vertex, given its edges in and the swaps that end
        there. Record in `images` which class each edge leads to."""
        tails, images = self.tails.data, self.images
        edges.sort(key=lambda edge: -len(self.weights[tails[edge]]))  # so most keep their numbers
        # List the weights that arrive. Class c at an edge's tail is at `offsets[edge] + c`.
        offsets: dict[int, int] = {}
        arriving: list[int] = []
        for edge in edges:
            offsets[edge] = len(arriving)
            arriving += self.weights[tails[edge]]
        self._classes_seen += len(arriving)
        if self._classes_seen > self.limit:
            raise self._too_many()
        # For each class at the vertex where a swap begins, join the two that its two sides lead to.
        parents = [*range(len(arriving))]
        for first, second, other_first, other_second in squares:
            identity = range(len(self.weights[tails[first]]))
            ones, others = images.get(first, identity), images.get(other_first, identity)
            for one, other in zip(ones, others, strict=True):
                _union(parents, offsets[second] + one, offsets[other_second] + other)
        # Number the joined sets. Their members hold the same paths in other orders, so a set has
        # the weight of any one of them.
        weights: list[int] = []
        numbers: list[int] = []
        for index, parent in enumerate(parents):
            if parent == index:
                numbers.append(len(weights))
                weights.append(arriving[index])
            else:
                numbers.append(numbers[parent])
        unchanged = [*range(len(weights))]
        for edge, offset in offsets.items():
            if (image := numbers[offset : offset + len(self.weights[tails[edge]])]) != unchanged:
                images[edge] = image
        return weights

    def first_paths(self) -> tuple[Dag, dict[tuple[int, int], int]]:
        """Return a DAG that has one path for each solution, the first in the order of the
        labels.

        Also return a factor for each of its edges into a fixed vertex, keyed by (tail in that
        DAG, edge of the graph). The product of the factors along a path is the number of
        shortest paths that are the same solution.
        """
        class_counts = np.array([*map(len, self.weights)])
        if class_counts[self.tails].sum() > max(self.limit, len(self.tails)):
            raise self._too_many()
        edges, tail_classes, head_classes = self._edges_between_classes(class_counts)

        # Give each (vertex, class) a node. Those of vertex v are a run from `entry_nodes[v]`, one
        # for each class that arrives. Paths leave from `exit_nodes[v]` on: these are the same
        # nodes, except at a fixed vertex, which has one more node from which all paths leave.
        arriving = np.zeros(len(class_counts), int)
        np.maximum.at(arriving, self.heads[edges], head_classes + 1)
        node_ends = np.cumsum(arriving + self.is_fixed)
        entry_nodes, exit_nodes = node_ends - arriving - self.is_fixed, node_ends - class_counts
        tails = exit_nodes[self.tails[edges]] + tail_classes
        heads = entry_nodes[self.heads[edges]] + head_classes
        by_tail = stable_argsort(tails)
        tails, heads, edges = tails[by_tail], heads[by_tail], edges[by_tail]

        # The graph is now cut at each fixed vertex. Count the paths to each node since the last
        # cut, and then keep only the first of them.
        roots = exit_nodes[self.is_fixed]
        paths_to, _ = count_paths(node_ends.item(-1), roots, tails, heads)
        kept = _first_visits(tails, heads, roots, node_ends.item(-1))
        tails, heads, edges = tails[kept], heads[kept], edges[kept]

        # An edge into a fixed vertex takes that count as its factor. Leading it to the vertex's
        # exit node joins the pieces again.
        (into_fixed,) = self.is_fixed[self.heads[edges]].nonzero()
        keys = zip(tails[into_fixed].tolist(), self.edges[edges[into_fixed]].tolist(), strict=True)
        factors = dict(
            zip(keys, map(paths_to.__getitem__, heads[into_fixed].tolist()), strict=True)
        )
        heads[into_fixed] = exit_nodes[self.heads[edges[into_fixed]]]
        vertices = self.vertices.repeat(arriving + self.is_fixed)
        return Dag(0, exit_nodes[self.goals], tails, heads, vertices, self.edges[edges]), factors

    def _edges_between_classes(self, class_counts: Array) -> tuple[Array, Array, Array]:
        """Repeat each edge for each of the `class_counts[tail]` classes at its tail, in the order
        of the tails and then of the labels. For each i, the copy of `edges[i]` leads from class
        `tail_classes[i]` at its tail to class `head_classes[i]` at its head."""
        order = np.lexsort((self._label_ranks(), self.tails))
        copies = class_counts[self.tails[order]]
        tail_classes = concatenated_ranges(np.zeros(len(order), int), copies)
        head_classes = tail_classes.copy()
        first_copy = np.empty(len(order), int)  # for each edge, the index i of its first copy
        first_copy[order] = np.flatnonzero(tail_classes == 0)
        for edge, image in self.images.items():
            head_classes[first_copy[edge] : first_copy[edge] + len(image)] = image
        return order.repeat(copies), tail_classes, head_classes

    def _label_ranks(self) -> Array:
        """Return, for each edge, the rank of its label in text order: S, E, S gives 1, 0, 1."""
        used, numbers = np.unique(self.graph.moves[self.edges], return_inverse=True)
        labels = [self.graph.labels[move] for move in used.tolist()]
        return np.argsort(sorted(range(len(labels)), key=labels.__getitem__)).take(numbers)

    def _too_many(self) -> TooLargeError:
        return TooLargeError(
            f"telling the solutions apart takes more than {self.limit:,} states, since too many "
            "differ. Raise `max_states=`, or count all the shortest paths."
        )


def _renumbered(counted: CountedDag) -> tuple[Array, Array, Array, Array]:
    """Return the vertices that lie on paths, in topological order, and their edges' tails, heads
    and numbers in the graph, in the order of the tails and then of the moves."""
    dag, moves = counted.dag, counted.graph.moves
    (kept,) = counted.are_edges_on_paths().nonzero()
    # The DAG's edges are in topological order, so sorting vertices by their last edge in is too.
    last_edge_in = np.full(len(dag.vertices), -1)
    np.maximum.at(last_edge_in, dag.heads[kept], kept)
    vertices = np.append([dag.start], dag.heads[np.sort(last_edge_in[last_edge_in >= 0])])
    numbers = np.zeros(len(dag.vertices), np.int64)
    numbers[vertices] = np.arange(len(vertices))
    # Each key encodes (new number of the tail, move).
    keys = numbers[dag.tails[kept]] * len(counted.graph.labels) + moves[dag.edges[kept]]
    kept = kept[stable_argsort(keys)]
    ends = numbers[dag.tails[kept]], numbers[dag.heads[kept]]
    return dag.vertices[vertices], *ends, dag.edges[kept]


def _union(parents: list[int], one: int, other: int) -> None:
    """Join two sets of a union-find by Rem's method: each member points to an earlier one."""
    while (parent := parents[one]) != (other_parent := parents[other]):
        if parent < other_parent:
            parents[other], other = parent, other_parent
        else:
            parents[one], one = other_parent, parent


def _first_visits(tails: Array, heads: Array, roots: Array, size: int) -> Array:
    """Return a mask of the edges by which a depth-first search first comes to each vertex. The
    edges are sorted by their tails, and are tried in that order."""
    offsets = tails.searchsorted(np.arange(size + 1)).tolist()
    is_visited, is_kept = bytearray(size), bytearray(len(tails))
    head_of = heads.tolist()
    for root in roots.tolist():
        stack = [*reversed(range(offsets[root], offsets[root + 1]))]
        while stack:
            edge = stack.pop()
            if not is_visited[head := head_of[edge]]:
                is_visited[head] = is_kept[edge] = True
                stack += reversed(range(offsets[head], offsets[head + 1]))
    return np.frombuffer(is_kept, bool)
