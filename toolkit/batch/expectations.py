"""What a manifest or the command line expects of a level, and how that is missed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from toolkit.analysis.mechanics import way_without
from toolkit.analysis.stuck import find_traps
from toolkit.errors import suggest
from toolkit.model import Problem
from toolkit.model.spending import mechanics_instead_of
from toolkit.reports.solutions import Answer
from toolkit.search.costs import is_same_length
from toolkit.wording import counted, readable


@dataclass(frozen=True)
class Expected:
    """None expects nothing. Unless it is expected to have none, a level must have a solution."""

    length: Decimal | None = None
    path_count: int | None = None
    solvable: bool | None = None
    unique: bool | None = None
    can_get_stuck: bool | None = None
    needs: Sequence[str] | None = None  # mechanics, without any one of which there is no solution

    @property
    def allows_no_solution(self) -> bool:
        return self.solvable is False or self.path_count == 0

    def missed(self, problem: Problem, answer: Answer) -> Iterator[str]:
        """Yield a sentence for each expectation that is not met."""
        length, count = answer.length, answer.path_count
        if self.length is not None and not is_same_length(length, self.length):
            found = "there is no solution" if length is None else f"it is {readable(length)}"
            yield f"Expected length {readable(self.length)}, but {found}."
        for wanted in {self.path_count, 1 if self.unique else None} - {None}:
            if wanted is not None and (count != wanted or not answer.is_counted):
                found = readable(count)
                if not answer.is_counted:
                    found += " or more" if count > wanted else ", and could not count them all"
                yield f"Expected {counted(wanted, 'shortest path')}, but found {found}."
        if self.unique is False and count == 1 and answer.is_counted:
            yield "Expected several shortest paths, but found 1."
        if self.solvable is not None and self.solvable != (count > 0):
            wanted_one, found = ("a", "none") if self.solvable else ("no", "one")
            yield f"Expected {wanted_one} solution, but there is {found}."
        if self.can_get_stuck is not None:
            way = find_traps(problem).way
            if self.can_get_stuck and way is None:
                yield "Expected that the player can get stuck, but they cannot."
            elif not self.can_get_stuck and way is not None:
                how = f"after {way}" if way.moves else "from the start"
                yield f"Expected that the player cannot get stuck, but they are {how}."
        for mechanic in (self.needs or ()) if count else ():
            if skipping := way_without(problem, mechanic):
                others = mechanics_instead_of(problem, mechanic)
                hint = "" if others is None else f" No move uses it.{suggest(mechanic, others)}"
                yield f"Expected that {mechanic} is needed, but {skipping} does without it.{hint}"
