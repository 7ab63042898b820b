"""What every kind of problem offers, and the graph that it turns into."""

from toolkit.model.exploration import explore_states
from toolkit.model.graph import MAX_STATES, Array, ProblemGraph
from toolkit.model.problem import Facts, Length, Path, Problem

__all__ = [
    "MAX_STATES",
    "Array",
    "Facts",
    "Length",
    "Path",
    "Problem",
    "ProblemGraph",
    "explore_states",
]
