"""What only some kinds have. A kind's `Problem` also inherits from those that it offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

from toolkit.model.problem import Facts, Path, Problem


class Budgeted(ABC):
    """Some moves use up a budget."""

    budget_name = "budget"
    has_budget = True  # False where this problem has nothing to spend it on

    @abstractmethod
    def budgets(self) -> Iterator[Problem[Any]]:
        """This problem at each budget from 0 to the last that changes its shortest paths."""


class PathFigures(ABC):
    """Each path has figures of the kind's own, such as a checksum."""

    path_columns: tuple[str, ...]

    @abstractmethod
    def path_cells(self, path: Path) -> tuple[object, ...]: ...

    def totals(self, paths: Iterable[Path]) -> Facts:
        """Figures over all the shortest paths."""
        return {}


def has_budget(problem: Problem[Any]) -> bool:
    return isinstance(problem, Budgeted) and problem.has_budget
