"""The interface between a kind's rules and everything generic."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self, TypeVar, cast

from toolkit.display import Displayed
from toolkit.errors import InputError
from toolkit.model.level_text import LevelText
from toolkit.model.origin import Choices, Origin
from toolkit.model.presentation import Presentation
from toolkit.results.columns import Facts
from toolkit.search.costs import Cost
from toolkit.search.state_space import State
from toolkit.type_names import AnyState

Answer = TypeVar("Answer")


class Problem(Presentation[State], Displayed):
    """A maze, puzzle, game or network, as `load` and `explore` give it and questions take it.

    A new kind is a subclass that gives `start`, `is_goal` and `moves`. All else has a default:
    `StateRules` has what decides the answers, and `Presentation` what shows them.

    Attributes
    ----------
    name, kind : str
        What the problem is called, and its family, such as "maze" or "graph".
    start
        The state that play starts in.
    max_states : int
        The size of graph past which a question is refused.
    origin
        How it was read. `origin.options` has the options of `load` that read it with no guess.

    Examples
    --------
    >>> maze = toolkit.load(["S.", ".G"])
    >>> maze.kind, [move[0] for move in maze.moves(maze.start)]
    ('maze', ['S', 'E'])
    """

    kind = "rules"
    name = "problem"
    has_ends = True  # False for a map or a network that has no start and goal yet
    has_one_end = False  # True if it has only one of the two, which is a mistake

    origin = Origin()

    # The latest answer to each kind of question, for a problem that a user may ask about again.
    cache: dict[str, tuple[object, object]] | None = None

    def limited_to(self, states: int) -> Self:
        """Return the same problem with a lower limit, for a search that may be given up."""
        other = copy(self)
        other.max_states = min(self.max_states, states)
        other.cache = dict(self.cache) if self.cache else self.cache  # an empty cache stays shared
        return other

    def changed(self, **attributes: object) -> Self:
        """Return a copy with these attributes set, and with none of what this problem has
        cached.

        The copy also drops the level's text, which no longer describes it.
        """
        other = copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(other, name)
        resets = {"cache": None, "origin": self.origin._replace(level_text=None)}
        for name, value in (resets | attributes).items():
            setattr(other, name, value)
        return other

    def cached(self, question: str, details: object, compute: Callable[[], Answer]) -> Answer:
        """Return `compute()`, or the cached answer if the question last had these details."""
        if self.cache is None:
            return compute()
        if question not in self.cache or self.cache[question][0] != details:
            self.cache[question] = details, compute()
        return cast(Answer, self.cache[question][1])

    def assumptions(self) -> Facts:
        """Return what a result rests on, which its heading and its JSON state: the choices made in
        reading the problem, and any settings that a kind adds, such as the budget."""
        return dict(self.origin.choices.facts)

    def record(self, choices: Choices) -> None:
        """Add to the choices in this problem's origin."""
        self.origin = self.origin._replace(choices=self.origin.choices | choices)

    def set_level_text(self, text: LevelText | None) -> None:
        self.origin = self.origin._replace(level_text=text)

    def require_ends(self) -> None:
        """Refuse a problem that lacks its start or its goal, such as a bare network."""
        if not self.has_ends:
            raise InputError(
                f"{self.name}: this {self.kind} needs a start and a goal. Give `start=` and "
                "`goal=`, or `kind=` if the file holds something else. For the ways from a start "
                "to everywhere, use `distances`."
            )

    def __dir__(self) -> list[str]:
        """Offer only the rules on tab completion. All else is for the questions."""
        names = ["is_goal", "kind", "max_states", "moves", "name", "origin"]
        return [*names, "start"] if self.has_ends else names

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
    end: AnyState
    problem: Problem = field(repr=False, compare=False)

    @property
    def states(self) -> list[AnyState]:
        return [*map(self.problem.users_state, self.replayed_states())]

    def replayed_states(self) -> list[AnyState]:
        """Return the start and the state after each move, as the problem's rules have them."""
        states = [self.problem.start]
        for move in self.moves:
            states.append(self.problem.successors(states[-1])[move])
        return states

    def __iter__(self) -> Iterator[AnyState]:
        return iter(self.states)

    def __len__(self) -> int:
        return len(self.moves) + 1

    def __getitem__(self, index: int | slice) -> AnyState:
        return self.states[index]

    def __str__(self) -> str:
        return self.problem.write_moves(self.moves)

    def __dir__(self) -> list[str]:
        return ["length", "moves", "states"]
