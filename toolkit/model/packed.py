"""A problem whose graphs are built from rules on arrays of states."""

from abc import abstractmethod
from math import floor

from toolkit.model.problem import Problem
from toolkit.search.costs import Exact
from toolkit.search.graph import ProblemGraph
from toolkit.search.packed.bidirectional import bidirectional_corridor
from toolkit.search.packed.forward import explore_packed
from toolkit.search.packed.rules import PackedRules
from toolkit.search.state_space import State


class PackedProblem(Problem[State]):
    """A kind gives its `packed_rules`, and gets the fastest search that they allow."""

    @property
    @abstractmethod
    def packed_rules(self) -> PackedRules: ...

    @property
    def most_states(self) -> int:
        """The limit for its searches, which a kind may lower where its states are large."""
        return self.max_states

    def whole_graph(self) -> ProblemGraph:
        return explore_packed(self.packed_rules, self.most_states)

    def play_graph(self) -> ProblemGraph:
        return explore_packed(self.packed_rules, self.most_states, ends_at_goals=True)

    def within(self, slack: Exact) -> ProblemGraph:
        rules = self.packed_rules
        search = bidirectional_corridor if rules.is_bidirectional else explore_packed
        return search(rules, self.most_states, floor(slack))
