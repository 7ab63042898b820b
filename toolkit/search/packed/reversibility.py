"""Holds a user's rules to their word: that moves can be undone, or that `moves_back` gives them.

A search from the goal rests on that word, and would silently miss paths if it were false.
"""

import numpy as np

from toolkit.search.arrays import Array, sorted_unique
from toolkit.search.graph import ProblemGraph
from toolkit.search.numbering import MIXER, index_lookup
from toolkit.search.packed.graphs import graph_between
from toolkit.search.packed.rules import PackedRules
from toolkit.search.packed.sorted_sets import without
from toolkit.search.state_space import RulesError

OTHER_MIXER = np.uint64(0xD6E8FEB86659FD93)  # any odd number with its bits well spread


def require_promise_between(rules: PackedRules, states: Array) -> None:
    """Refuse rules whose moves back are not the reverse of their moves, among some distinct
    states. See `require_promise`."""
    require_promise(rules, graph_between(rules, states), states)


def require_promise(
    rules: PackedRules, graph: ProblemGraph, states: Array, ends_at_goals: bool = False
) -> None:
    """Check the user's promise that every move can be undone, or that `moves_back` gives exactly
    the reverse moves. Raise `RulesError` with a move that breaks it.

    Vertex i of the graph is `states[i]`. The graph must have every move between them, except
    those from a goal if it `ends_at_goals`.
    """
    if not rules.is_promised:
        return

    def as_set(tails: Array, heads: Array) -> Array:
        """Return edges as a sorted set of numbers, each `tail * graph.size + head`."""
        if ends_at_goals:
            are_kept = ~(np.isin(tails, graph.goals) | np.isin(heads, graph.goals))
            tails, heads = tails[are_kept], heads[are_kept]
        return sorted_unique(tails.astype(np.int64) * graph.size + heads)

    there = as_set(graph.tails, graph.heads)
    if rules.is_reversible:
        back = as_set(graph.heads, graph.tails)
    else:
        back = as_set(*_arcs_back_between(rules, states))
    if np.array_equal(there, back):
        return
    if len(one_way := without(there, [back])):
        tail, head = divmod(one_way.item(0), graph.size)
        raise _move_with_no_way_back(rules, graph, tail, head)
    tail, head = map(graph.state, divmod(without(back, [there]).item(0), graph.size))
    raise RulesError(
        f"moves_back({head!r}) gave {tail!r}, but no move leads from there to {head!r}. "
        "Make moves_back yield only the moves into a state."
    )


def _arcs_back_between(rules: PackedRules, states: Array) -> tuple[Array, Array]:
    """Return the moves between some states according to `rules.arcs_back`, as tails and heads.
    Move i leads from `states[tails[i]]` to `states[heads[i]]`."""
    vertex_of = index_lookup(states)
    all_tails, all_heads = [], []
    for first, chunk in rules.chunks(states):
        heads, earlier = rules.arcs_back(chunk)
        tails = vertex_of(earlier)
        all_tails.append(tails[tails >= 0])
        all_heads.append(first + heads[tails >= 0])
    return np.concatenate(all_tails), np.concatenate(all_heads)


def _move_with_no_way_back(
    rules: PackedRules, graph: ProblemGraph, tail: int, head: int
) -> RulesError:
    """Return the error for the move from vertex `tail` to `head`, whose reverse is missing."""
    edge = np.flatnonzero((graph.tails == tail) & (graph.heads == head))[0]
    before, after = graph.state(tail), graph.state(head)
    move = f"the move {graph.labels[graph.moves[edge]]!r} leads from {before!r} to {after!r}"
    if rules.is_reversible:
        return RulesError(
            f"reversible=True is not so: {move}, and no move leads back. "
            "Leave it out, or give moves_back in its place."
        )
    return RulesError(
        f"{move}, but moves_back({after!r}) does not give {before!r}. "
        "Make moves_back yield every move into a state."
    )


def scrambled(states: Array) -> Array:
    """Return a 64-bit hash of each state. Different states get different hashes."""
    words = states * MIXER + OTHER_MIXER  # or the state 0 would count for nothing in a product
    words ^= words >> 32
    words *= OTHER_MIXER
    words ^= words >> 29
    return words


def imbalances(tails: Array, heads: Array) -> Array:
    """Return a checksum term for each move i, from the hash `tails[i]` to the hash `heads[i]`.

    Swapping tail and head negates a term. So the terms add up to 0 modulo 2**64 if every move
    has its reverse among them, and otherwise only by a chance of about 2**-60.
    """
    terms: Array = tails * (heads >> 7) - heads * (tails >> 7)
    return terms
