"""What every kind of problem offers, and the graph that it turns into."""

from toolkit.model.costs import Cost, Exact, Unit
from toolkit.model.exploration import Move, explore_states
from toolkit.model.graph import MAX_STATES, Array, ProblemGraph
from toolkit.model.problem import Facts, Path, Problem

__all__ = [
    "MAX_STATES",
    "Array",
    "Cost",
    "Exact",
    "Facts",
    "Move",
    "Path",
    "Problem",
    "ProblemGraph",
    "Unit",
    "explore_states",
]
