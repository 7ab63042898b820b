"""The rules of a problem, and the graphs that follow from them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Generic

from toolkit.search.best_first import explore_states
from toolkit.search.costs import Cost, Exact
from toolkit.search.graph import MAX_STATES, ProblemGraph
from toolkit.search.packed.rules import PackedRules
from toolkit.search.state_space import Move, State, StateSpace


class StateRules(ABC, Generic[State]):
    """A start, the moves and the goals. A kind may also build its graphs in a faster way."""

    max_states = MAX_STATES
    start: State

    @abstractmethod
    def is_goal(self, state: State) -> bool: ...

    @abstractmethod
    def moves(self, state: State) -> Iterable[Move[State]]:
        """Yield each legal move: its label, the state that it leads to, and its cost if that is
        not 1. After the cost may come what else it uses. No label comes twice."""

    def lower_bound(self, state: State) -> Cost:
        """Return no more than the cost from a state to a goal.

        The bound is 0 at a goal, and no move lowers it by more than that move costs.
        """
        return 0

    @property
    def can_always_return(self) -> bool:
        """Whether every move can be undone at no loss. `stuck` then needs no whole graph."""
        return False

    @property
    def has_lower_bound(self) -> bool:
        # True if a subclass or the instance has replaced the default.
        return getattr(self.lower_bound, "__func__", None) is not StateRules.lower_bound

    @property
    def state_space(self) -> StateSpace[State]:
        bound = self.lower_bound if self.has_lower_bound else None
        return StateSpace(self.start, self.moves, self.is_goal, bound)

    @property
    def is_bidirectional(self) -> bool:
        """Whether it is solved far more quickly than it could be explored from the start."""
        rules = self.packed_rules
        return rules is not None and rules.is_bidirectional

    @property
    def packed_rules(self) -> PackedRules | None:
        """The same rules for whole arrays of states, if the problem has them."""
        return None

    def successors(self, state: State) -> dict[str, State]:
        """Return the state that each legal move leads to, by the move's label."""
        return {move[0]: move[1] for move in self.moves(state)}

    # The graphs

    def whole_graph(self) -> ProblemGraph:
        """Return the graph of every state that the start reaches, even by way of a goal."""
        return explore_states(self.state_space, self.max_states)

    def roaming_graph(self) -> ProblemGraph:
        """Return a graph of everywhere that play can go. It is the whole graph, unless a kind
        leaves out of its states what only winning needs, such as a maze's coins."""
        return self.whole_graph()

    def play_graph(self) -> ProblemGraph:
        """Return the states that play reaches. It ends at the first goal, so none lies beyond."""
        return self.whole_graph().ending_at_goals().reachable()

    def corridor(self) -> ProblemGraph:
        """Return any part of the whole graph that holds every shortest path."""
        return self.within(0)

    def within(self, slack: Exact) -> ProblemGraph:
        """Return any part of the whole graph that holds every path to a goal that is at most
        `slack` longer than the shortest, even one that repeats a state."""
        return explore_states(self.state_space, self.max_states, slack)
