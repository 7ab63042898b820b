"""What only some kinds have. A kind's `Problem` also inherits from those that it offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from toolkit.model.costs import WHOLE, Exact, Unit
from toolkit.model.graph import Array, ProblemGraph
from toolkit.model.looks import Totals, Tree
from toolkit.model.problem import Facts, Path, Problem


class Budgeted(ABC):
    """Some moves use up a budget. Give `front`, and `last_useful_budget` if every one is listed."""

    budget_name = "budget"
    has_budget = True  # False where this problem has nothing to spend it on
    budget_unit: Unit = WHOLE  # of a graph's `spent`
    lists_every_budget = True  # False: a trade-off has only those that change something

    @abstractmethod
    def at_budget(self, budget: Exact) -> Problem[Any]: ...

    def front(self, up_to: Exact | None) -> ProblemGraph | None:
        """One graph that holds the shortest paths at every budget."""
        return None

    @property
    def last_useful_budget(self) -> int:
        """The last that changes the shortest paths."""
        raise NotImplementedError


class PathFigures(ABC):
    """Each path has figures of the kind's own, such as a checksum."""

    path_columns: tuple[str, ...]

    @abstractmethod
    def path_cells(self, path: Path) -> tuple[object, ...]: ...

    def totals(self, paths: Iterable[Path]) -> Facts:
        """Figures over all the shortest paths."""
        return {}


class StepFigures(ABC):
    """Each move of a path has figures of the kind's own, such as the line that it takes."""

    @property
    @abstractmethod
    def step_columns(self) -> tuple[str, ...]: ...

    @abstractmethod
    def step_cells(self, path: Path) -> Iterator[tuple[object, ...]]: ...


class Hierarchy(ABC):
    """The states are the members of a tree, and are drawn as that."""

    @property
    @abstractmethod
    def tree(self) -> Tree: ...

    @abstractmethod
    def member(self, name: object) -> int: ...

    @abstractmethod
    def column(self, name: str, option: str) -> Sequence[str]:
        """Each member's value in a column of the file."""

    @abstractmethod
    def totals(self, names: str | Sequence[str] | None, min_group: int) -> list[Totals]: ...


class Spread(NamedTuple):
    """A graph with the shortest paths from one end to all others, and each state's end."""

    graph: ProblemGraph
    ends: Array


class Paired(ABC):
    """Any place can be the start or the goal. Such *ends* are numbered."""

    @abstractmethod
    def end(self, name: object, hint: bool) -> int:
        """The end that the user names, or an `InputError`. A hint at other names takes time."""

    @abstractmethod
    def end_cells(self, end: int) -> tuple[object, ...]:
        """As `place_cells`."""

    @abstractmethod
    def all_ends(self) -> Sequence[int]: ...

    @property
    @abstractmethod
    def is_symmetric(self) -> bool:
        """Whether each pair has the same paths both ways."""

    @abstractmethod
    def between(self, start: int, goal: int) -> Problem[Any]: ...

    @abstractmethod
    def spread(self, start: int) -> Spread | None:
        """None where each pair is better solved on its own."""


class Edit(NamedTuple):
    """`target` is the kind's own number for what is changed."""

    action: str
    target: int


class Cuts(NamedTuple):
    """Edits that only take edges away. `targets` has the one for each edge of a graph, or -1."""

    targets: Callable[[ProblemGraph], Array]
    outline: ProblemGraph  # has a way wherever the problem has, whatever is held or spent
    outline_targets: Array


class Gates(NamedTuple):
    """Edits that each add a place, which no shortest path crosses twice.

    `graph` has the problem's moves, before any budget. `opened` has those into and out of the new
    places, which are its vertices from `graph.size` on, and `targets` has each one's edit.
    """

    action: str
    graph: ProblemGraph
    tolls: Array
    budget: int
    opened: ProblemGraph
    opened_tolls: Array
    targets: Array


class Editable(ABC):
    """Single edits. `cuts` and `gates` describe those that need no search of their own."""

    edit_columns: tuple[str, ...]
    removal: str  # the action that takes something away

    @property
    @abstractmethod
    def size(self) -> int:
        """About how many states one search handles."""

    @abstractmethod
    def edit_cells(self, edit: Edit) -> tuple[object, ...]: ...

    @abstractmethod
    def edited(self, edits: Sequence[Edit]) -> Problem[Any]: ...

    def cuts(self) -> Cuts | None:
        return None

    def gates(self) -> Gates | None:
        return None

    def other_edits(self, on_paths: list[Any]) -> list[Edit]:
        """Those that could matter and must be solved anew. `on_paths` has a state for each place
        that a shortest path crosses."""
        return []

    def with_node_edits(self) -> "Editable | None":
        """This problem, with edits that remove its places and not its links."""
        return None

    def written(self, removals: Sequence[Edit], name: str) -> bytes | None:
        """For a file of this name: the edited problem in the form that it came in."""
        return None


def has_budget(problem: Problem[Any]) -> bool:
    return isinstance(problem, Budgeted) and problem.has_budget


class Completable(ABC):
    """All solutions are equally long, so one can be given where they are too many to count."""

    @abstractmethod
    def completions(self, state: Any, most: int) -> Iterator[list[tuple[str, Any]]]:
        """Up to `most` different ways from here to a goal, as moves and the states after them.
        Fewer means that there are no more: a search that gives up raises `TooLargeError`."""
