"""What every kind of problem offers, and the names that a kind needs to describe its graph."""

from toolkit.model.problem import Path, Problem
from toolkit.results.columns import Facts
from toolkit.search.arrays import Array
from toolkit.search.costs import Cost, Exact, Unit
from toolkit.search.graph import MAX_STATES, ProblemGraph
from toolkit.search.state_space import Move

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
]
