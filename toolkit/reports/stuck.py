"""`stuck`: can the player lose for good?"""

from dataclasses import dataclass
from typing import ClassVar

from toolkit.analysis.stuck import Traps
from toolkit.model import Facts, Problem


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
