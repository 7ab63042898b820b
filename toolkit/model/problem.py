"""The interface between a kind's rules and everything generic."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Generic

from toolkit.errors import InputError
from toolkit.model.exploration import State, explore_states
from toolkit.model.graph import MAX_STATES, ProblemGraph
from toolkit.model.looks import Look, Named
from toolkit.wording import listed

Facts = dict[str, Any]
Length = int | Decimal | float


class Problem(ABC, Generic[State]):
    """A kind gives `start`, `is_goal` and `moves`. Everything else has a default."""

    kind = "rules"
    name = "problem"
    max_states = MAX_STATES
    read_seconds = 0.0
    read_as: Mapping[str, str] = {}  # what was assumed of the file, such as its encoding
    separator = " "  # between the moves of a written path
    path_columns: tuple[str, ...] = ()  # the names of what `columns` gives
    place_columns: tuple[str, ...] = ("state",)  # the names of what `place_cells` gives
    has_budget = False
    has_ends = True  # a graph file, chart or map may have no start or goal yet

    # The rules

    start: State

    @abstractmethod
    def is_goal(self, state: State) -> bool: ...

    @abstractmethod
    def moves(self, state: State) -> Iterable[tuple[str, State]]:
        """Each legal move's label and the state that it leads to. No label comes twice."""

    # The graphs

    def whole_graph(self) -> ProblemGraph:
        """Every state that the start reaches, goals passed through like any other."""
        return explore_states(self.start, self.moves, self.is_goal, self.max_states)

    def corridor(self) -> ProblemGraph:
        """Any subgraph that holds every shortest path."""
        return explore_states(
            self.start, self.moves, self.is_goal, self.max_states, stop_at_goal=True
        )

    def length(self, cost: int) -> Length:
        """What a sum of the graph's integer costs means to the user."""
        return cost

    def budgets(self) -> "Iterator[Problem[State]]":
        """This problem at each budget from 0 to the last that changes its shortest paths."""
        raise InputError(f"{self.name}: only a maze has a budget to trade; this is {self.kind}.")

    # What reports need

    def assumptions(self) -> Facts:
        """What a result rests on, such as the budget. Every report carries it."""
        return {}

    def identity(self) -> Facts:
        """What every result begins with."""
        return {"problem": self.name, **self.assumptions(), **self.read_as}

    def facts(self, graph: ProblemGraph) -> Facts:
        """The kind's own figures about one of its graphs."""
        return {}

    def columns(self, path: "Path") -> tuple[object, ...]:
        return ()

    def totals(self, paths: "Iterable[Path]") -> Facts:
        """Figures over all the shortest paths."""
        return {}

    def state_name(self, state: State) -> str:
        return str(state)

    def place(self, state: State) -> Hashable:
        """What a state stands on. No shortest path comes to a place twice."""
        return state

    def place_cells(self, state: State) -> tuple[object, ...]:
        return (self.state_name(state),)

    def look(self, state: State) -> Look:
        return Named(self.state_name(state))

    def write_moves(self, moves: Sequence[str]) -> str:
        return self.separator.join(moves)

    def tidy_answer(self, answer: str) -> str:
        """An answer as people write it, in the form that `write_moves` gives."""
        return answer

    def why_unsolvable(self) -> str:
        return "No sequence of moves leads from the start to a goal."

    def why_illegal(self, state: State, move: str) -> str:
        legal = sorted(label for label, _ in self.moves(state))
        return f"the moves there are {listed(legal)}" if legal else "no move is possible there"

    def require_ends(self) -> None:
        if not self.has_ends:
            raise InputError(
                f"{self.name}: this {self.kind} needs a start and a goal. Give --from and --to, "
                "or --kind if the file holds something else."
            )


@dataclass(slots=True, unsafe_hash=True)  # not frozen: that slows the listing of paths by a third
class Path:
    """A sequence of moves from the start. `str(path)` writes it as the reports do."""

    moves: tuple[str, ...]
    length: Length
    end: Any
    problem: Problem[Any] = field(repr=False, compare=False)

    @property
    def states(self) -> list[Any]:
        """The start, and the state after each move."""
        states = [self.problem.start]
        for move in self.moves:
            states.append(dict(self.problem.moves(states[-1]))[move])
        return states

    def __str__(self) -> str:
        return self.problem.write_moves(self.moves)
