"""The interface between a kind's rules and everything generic."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Generic, Self

from toolkit.display import Displayed
from toolkit.errors import InputError
from toolkit.model.costs import Cost, Exact
from toolkit.model.exploration import Move, State, explore_states
from toolkit.model.graph import MAX_STATES, ProblemGraph
from toolkit.model.looks import Board, Look, Named
from toolkit.wording import listed

Facts = dict[str, Any]


class Problem(ABC, Generic[State], Displayed):
    """A kind gives `start`, `is_goal` and `moves`. Everything else has a default."""

    kind = "rules"
    name = "problem"
    max_states = MAX_STATES
    read_seconds = 0.0
    read_as: Mapping[str, Any] = {}  # what was assumed of the file, such as its encoding
    has_ends = True  # a file may have no start or goal yet
    has_one_end = False  # and not the other, which is a mistake

    # The rules

    start: State

    @abstractmethod
    def is_goal(self, state: State) -> bool: ...

    @abstractmethod
    def moves(self, state: State) -> Iterable[Move[State]]:
        """Each legal move's label, the state that it leads to, and its cost if that is not 1.
        No label comes twice."""

    def lower_bound(self, state: State) -> Cost:
        """No more than the cost from here to a goal. It is 0 at a goal, and no move lowers it by
        more than that move costs."""
        return 0

    @property
    def can_always_return(self) -> bool:
        """Whether every move can be undone at no loss. `stuck` then needs no whole graph."""
        return False

    # The graphs

    def whole_graph(self) -> ProblemGraph:
        """Every state that the start reaches, goals passed through like any other."""
        return explore_states(self.start, self.moves, self.is_goal, self.max_states)

    def corridor(self) -> ProblemGraph:
        """Any subgraph that holds every shortest path."""
        return self.within(0)

    def within(self, slack: Exact) -> ProblemGraph:
        """Any subgraph that holds every way to a goal that is at most `slack` longer than the
        shortest, even one that comes back on itself."""
        rules = self.start, self.moves, self.is_goal, self.max_states
        bound = self.lower_bound if self.has_lower_bound else None
        return explore_states(*rules, slack=slack, lower_bound=bound)

    # Places

    place_columns: tuple[str, ...] = ("state",)  # the names of what `place_cells` gives
    places_recur = True  # False promises that no path comes to a place twice, which is quicker

    def place(self, state: State) -> Hashable:
        """What a state stands on. `chokepoints` counts a path once for each place."""
        return state

    def place_cells(self, state: State) -> tuple[object, ...]:
        return (self.state_name(state),)

    # Words and looks

    separator = " "  # between the moves of a written path

    def assumptions(self) -> Facts:
        """What a result rests on, such as the budget. Every report carries it."""
        return dict(self.read_as)

    def facts(self, graph: ProblemGraph) -> Facts:
        """The kind's own figures about one of its graphs."""
        return {}

    def state_name(self, state: State) -> str:
        return str(state)

    def look(self, state: State) -> Look:
        return Named(self.state_name(state))

    def goal_look(self) -> Board | None:
        """The board to reach, where the start does not show it."""
        return None

    def write_moves(self, moves: Sequence[str]) -> str:
        return self.separator.join(moves)

    def tidy_answer(self, answer: str) -> str:
        """An answer as people write it, in the form that `write_moves` gives."""
        return answer

    def why_unsolvable(self) -> str:
        return "No sequence of moves leads from the start to a goal."

    def why_illegal(self, state: State, move: str) -> str:
        legal = sorted(self.successors(state))
        return f"the moves there are {listed(legal)}" if legal else "no move is possible there"

    # What follows from the above

    @property
    def has_lower_bound(self) -> bool:
        return getattr(self.lower_bound, "__func__", None) is not Problem.lower_bound

    def limited_to(self, states: int) -> Self:
        """The same problem, for a search that may be given up sooner."""
        trial = copy(self)
        trial.max_states = min(self.max_states, states)
        return trial

    def successors(self, state: State) -> dict[str, State]:
        return {move[0]: move[1] for move in self.moves(state)}

    def identity(self) -> Facts:
        """What every result begins with."""
        return {"problem": self.name, **self.assumptions(), **self.read_as}

    def require_ends(self) -> None:
        if not self.has_ends:
            raise InputError(
                f"{self.name}: this {self.kind} needs a start and a goal. Give `start=` and "
                "`goal=`, or `kind=` if the file holds something else."
            )


@dataclass(slots=True, unsafe_hash=True)  # not frozen: that slows the listing of paths by a third
class Path(Displayed):
    """A sequence of moves from the start. `str(path)` writes it as the reports do."""

    moves: tuple[str, ...]
    length: Cost
    end: Any
    problem: Problem[Any] = field(repr=False, compare=False)

    @property
    def states(self) -> list[Any]:
        """The start, and the state after each move."""
        states = [self.problem.start]
        for move in self.moves:
            states.append(self.problem.successors(states[-1])[move])
        return states

    def __str__(self) -> str:
        return self.problem.write_moves(self.moves)
