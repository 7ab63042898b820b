"""The interface between a kind's rules and everything generic."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from toolkit.display import Displayed
from toolkit.errors import InputError
from toolkit.model.level_text import LevelText
from toolkit.model.looks import Board, Cell, Look, Named
from toolkit.search.costs import Cost, Exact
from toolkit.search.exploration import Move, State, StateSpace, explore_states
from toolkit.search.graph import MAX_STATES, ProblemGraph
from toolkit.wording import listed

Facts = dict[str, Any]  # named values, on their way to a table or to JSON
Answer = TypeVar("Answer")


class Problem(ABC, Generic[State], Displayed):
    """A maze, puzzle, game or network, as `load` and `explore` give it and questions take it.

    A new kind is a subclass that gives `start`, `is_goal` and `moves`. All else has a default.

    Attributes
    ----------
    name, kind : str
        What the problem is called, and its family, such as "maze" or "graph".
    start
        The state that play starts in.
    max_states : int
        The size of graph past which a question is refused.

    Examples
    --------
    >>> maze = toolkit.load(["S.", ".G"])
    >>> maze.kind, [move[0] for move in maze.moves(maze.start)]
    ('maze', ['S', 'E'])
    """

    kind = "rules"
    name = "problem"
    max_states = MAX_STATES
    has_ends = True  # False for a map or a network that has no start and goal yet
    has_one_end = False  # True if it has only one of the two, which is a mistake

    # `load` fills these in.
    read_seconds = 0.0
    read_as: Mapping[str, object] = {}  # what was assumed of the file, such as its encoding
    encoding: str | None = None  # as given, which holds for the tables that come beside it too
    decimal: str | None = None
    reload: Callable[..., "Problem"] | None = None  # reads the file again, with further options
    level_text: LevelText | None = None  # for a level that was read from rows of characters
    # The latest answer to each kind of question, for a problem that a user may ask about again.
    memory: dict[str, tuple[object, Any]] | None = None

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

    has_passing_moves = False  # True if `passes` can give any cells
    look_depends_on_move = False  # True if one state looks different by the move that reached it
    separator = " "  # between the moves of a written path

    def assumptions(self) -> Facts:
        """Return what a result rests on, such as the budget. Every report carries it."""
        return dict(self.read_as)

    def facts(self, graph: ProblemGraph) -> Facts:
        """Return the kind's own figures about one of its graphs, for `graph-stats`."""
        return {}

    def state_name(self, state: State) -> str:
        return str(state)

    def state_cell(self, state: State) -> object:
        """Return what stands for a state in a table."""
        return self.state_name(state)

    def users_state(self, state: State) -> Any:
        """Return a state as a path gives it to the user."""
        return state

    def look(self, state: State) -> Look:
        """Return how a state is drawn."""
        return Named(self.state_name(state))

    def passes(self, state: State, move: str) -> Sequence[Cell]:
        """Return the cells of a map that a move passes over without stopping, in order."""
        return ()

    def goal_look(self) -> Board | None:
        """Return the board to reach, where the start does not show it."""
        return None

    def write_moves(self, moves: Sequence[str]) -> str:
        return self.separator.join(moves)

    def write_route(self, written_moves: str) -> str:
        """Return a path as a screen or a picture shows it, which may begin with the start."""
        return written_moves

    def tidy_answer(self, answer: str) -> str:
        """Turn an answer as people write it into the form that `write_moves` gives."""
        return answer

    def listed_moves(self, answer: Sequence[object]) -> list[str]:
        """Return the labels of an answer that is given as a list."""
        return [*map(str, answer)]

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
        trial.memory = self.memory and dict(self.memory)
        return trial

    def changed(self, **attributes: object) -> Self:
        """Return a copy with other attributes, and with none of what this problem has cached."""
        other = copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(other, name)
        for name, value in ({"memory": None, "level_text": None} | attributes).items():
            setattr(other, name, value)
        return other

    def remembered(self, question: str, details: object, work: Callable[[], Answer]) -> Answer:
        """Return what `work` gives, unless this question was last asked with the same details."""
        if self.memory is None:
            return work()
        if question not in self.memory or self.memory[question][0] != details:
            self.memory[question] = details, work()
        answer: Answer = self.memory[question][1]
        return answer

    def identity(self) -> Facts:
        """Return what every result begins with: the problem's name, and what was assumed."""
        return {"problem": self.name, **self.assumptions(), **self.read_as}

    def require_ends(self) -> None:
        if not self.has_ends:
            raise InputError(
                f"{self.name}: this {self.kind} needs a start and a goal. Give `start=` and "
                "`goal=`, or `kind=` if the file holds something else."
            )

    def __dir__(self) -> list[str]:
        """Offer only the rules on tab completion. All else is for the questions."""
        return ["is_goal", "kind", "max_states", "moves", "name", *["start"] * self.has_ends]

    def __repr__(self) -> str:
        return f"<{self.kind} problem {self.name!r}>"


@dataclass(slots=True, unsafe_hash=True)  # not frozen: that slows the listing of paths by a third
class Path(Displayed):
    """One way from the start. It is a sequence of its states, and `str` writes its moves.

    Attributes
    ----------
    moves : tuple of str
        The label of each move.
    length : int, float, Decimal or Fraction
        The sum of their costs.
    states : list
        The start, and the state after each move. For a graph, these are its nodes.

    Examples
    --------
    >>> path = toolkit.shortest_paths(nx.path_graph(3), 0, 2)[0]
    >>> list(path), path.length, str(path)
    ([0, 1, 2], 2, '1 > 2')
    """

    moves: tuple[str, ...]
    length: Cost
    end: Any
    problem: Problem = field(repr=False, compare=False)

    @property
    def states(self) -> list[Any]:
        return [*map(self.problem.users_state, self.replayed())]

    def replayed(self) -> list[Any]:
        """Return the start and the state after each move, as the problem's rules have them."""
        states = [self.problem.start]
        for move in self.moves:
            states.append(self.problem.successors(states[-1])[move])
        return states

    def __iter__(self) -> Iterator[Any]:
        return iter(self.states)

    def __len__(self) -> int:
        return len(self.moves) + 1

    def __getitem__(self, index: int | slice) -> Any:
        return self.states[index]

    def __str__(self) -> str:
        return self.problem.write_moves(self.moves)

    def __dir__(self) -> list[str]:
        return ["length", "moves", "states"]
