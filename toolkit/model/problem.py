"""The interface between a kind's rules and everything generic."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Self

from toolkit.display import Displayed
from toolkit.errors import InputError
from toolkit.model.looks import Board, Look, Named
from toolkit.search.costs import Cost, Exact
from toolkit.search.exploration import Move, State, StateSpace, explore_states
from toolkit.search.graph import MAX_STATES, ProblemGraph
from toolkit.wording import listed

Facts = dict[str, Any]  # named values, on their way to a table or to JSON


class Problem(ABC, Generic[State], Displayed):
    """A problem's rules. A kind gives `start`, `is_goal` and `moves`; the rest have defaults."""

    kind = "rules"
    name = "problem"
    max_states = MAX_STATES
    has_ends = True  # False for a map or a network that has no start and goal yet
    has_one_end = False  # True if it has only one of the two, which is a mistake

    # `load` fills these in.
    read_seconds = 0.0
    read_as: Mapping[str, object] = {}  # what was assumed of the file, such as its encoding
    reload: Callable[..., "Problem"] | None = None  # reads the file again, with further options

    # The rules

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

    # The graphs

    def whole_graph(self) -> ProblemGraph:
        """Return the graph of every state that the start reaches, even by way of a goal."""
        return explore_states(self.state_space, self.max_states)

    def corridor(self) -> ProblemGraph:
        """Return any part of the whole graph that holds every shortest path."""
        return self.within(0)

    def within(self, slack: Exact) -> ProblemGraph:
        """Return any part of the whole graph that holds every way to a goal that is at most
        `slack` longer than the shortest, even a way that comes back on itself."""
        return explore_states(self.state_space, self.max_states, slack)

    # Places

    place_columns: tuple[str, ...] = ("state",)  # the names of what `place_cells` gives
    places_recur = True  # False promises that no path comes to a place twice, which is quicker

    def place(self, state: State) -> Hashable:
        """Return what a state stands on. `chokepoints` counts a path once for each place."""
        return state

    def place_cells(self, state: State) -> tuple[object, ...]:
        """Return the cells that name a state's place in a table."""
        return (self.state_name(state),)

    # Words and looks

    separator = " "  # between the moves of a written path

    def assumptions(self) -> Facts:
        """Return what a result rests on, such as the budget. Every report carries it."""
        return dict(self.read_as)

    def facts(self, graph: ProblemGraph) -> Facts:
        """Return the kind's own figures about one of its graphs, for `graph-stats`."""
        return {}

    def state_name(self, state: State) -> str:
        return str(state)

    def look(self, state: State) -> Look:
        """Return how a state is drawn."""
        return Named(self.state_name(state))

    def goal_look(self) -> Board | None:
        """Return the board to reach, where the start does not show it."""
        return None

    def write_moves(self, moves: Sequence[str]) -> str:
        return self.separator.join(moves)

    def tidy_answer(self, answer: str) -> str:
        """Turn an answer as people write it into the form that `write_moves` gives."""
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

    @property
    def state_space(self) -> StateSpace[State]:
        bound = self.lower_bound if self.has_lower_bound else None
        return StateSpace(self.start, self.moves, self.is_goal, bound)

    def successors(self, state: State) -> dict[str, State]:
        """Return the state that each legal move leads to, by the move's label."""
        return {move[0]: move[1] for move in self.moves(state)}

    def limited_to(self, states: int) -> Self:
        """Return the same problem with a lower limit, for a search that may be given up."""
        trial = copy(self)
        trial.max_states = min(self.max_states, states)
        return trial

    def changed(self, **attributes: object) -> Self:
        """Return a copy with other attributes, and with none of what this problem has cached."""
        other = copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(other, name)
        for name, value in attributes.items():
            setattr(other, name, value)
        return other

    def identity(self) -> Facts:
        """Return what every result begins with: the problem's name, and what was assumed."""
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
    problem: Problem = field(repr=False, compare=False)

    @property
    def states(self) -> list[Any]:
        """The start, and the state after each move."""
        states = [self.problem.start]
        for move in self.moves:
            states.append(self.problem.successors(states[-1])[move])
        return states

    def __str__(self) -> str:
        return self.problem.write_moves(self.moves)
