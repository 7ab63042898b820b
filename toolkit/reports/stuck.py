"""`stuck`: can the player lose for good?"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from toolkit.analysis.stuck import Traps, find_traps
from toolkit.files.table import Table
from toolkit.model import Facts, Problem

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Stuck:
    """How many states reach no goal, and the moves of the quickest way to one."""

    KEYS: ClassVar = ("can_get_stuck", "stuck_states", "moves")

    identity: Facts
    stuck_states: int
    moves: str | None

    @classmethod
    def of(cls, problem: Problem, traps: Traps) -> "Stuck":
        moves = None if traps.way is None else str(traps.way)
        return cls(problem.identity(), traps.stuck_states, moves)

    def record(self) -> Facts:
        values = self.stuck_states > 0, self.stuck_states, self.moves
        return self.identity | dict(zip(self.KEYS, values, strict=True))


def stuck(*problems: Problem) -> "pd.DataFrame":
    """A row for each problem: whether play can come to a state that reaches no goal, how many
    such states there are, and a way to one in the fewest moves."""
    return Table.of([Stuck.of(each, find_traps(each)).record() for each in problems]).frame()
