"""Any problem under a budget for one of its mechanics."""

from collections.abc import Hashable, Iterator

from toolkit.errors import InputError
from toolkit.model.capabilities import BudgetedProblem, HasPathColumns
from toolkit.model.problem import Path, Problem
from toolkit.model.variants import Variant
from toolkit.results.columns import Facts, Length
from toolkit.search.amounts import total_amount
from toolkit.search.budgets import toll_of, uses_of
from toolkit.search.costs import Cost, Exact, as_length, parse_budget
from toolkit.type_names import AnyMove, AnyState
from toolkit.wording import listed, readable

SpentState = tuple[AnyState, Exact]  # a state of the original, and what was spent on the way there
MOST_STATES_CHECKED = 50_000  # before giving up on finding a move that uses the mechanic


class Spending(BudgetedProblem[SpentState], Variant, HasPathColumns):
    """Another problem, whose states also count how much of one mechanic has been used."""

    path_columns = (Length("spent"),)

    def __init__(self, original: Problem, mechanic: str, budget: Exact | None) -> None:
        super().__init__(original)
        self.spends = mechanic
        self.budget = budget
        self.start = (original.start, 0)

    def original_state(self, state: SpentState) -> AnyState:
        return state[0]

    def unlimited_moves(self, state: SpentState) -> Iterator[AnyMove]:
        return ((move[0], (move[1], 0), *move[2:]) for move in self.original.moves(state[0]))

    def spent_by(self, state: SpentState) -> Exact:
        return state[1]

    def with_spent(self, state: SpentState, spent: Exact) -> SpentState:
        return state[0], spent

    def base(self, state: SpentState) -> Hashable:
        """Return a state without its spending, under this budget and any that the original has."""
        original = self.original
        return original.base(state[0]) if isinstance(original, BudgetedProblem) else state[0]

    def assumptions(self) -> Facts:
        return super().assumptions() | {"spend": self.spends} | self.budget_facts()

    def state_name(self, state: SpentState) -> str:
        spent = f" spent {readable(as_length(state[1]))}" if state[1] else ""
        return super().state_name(state) + spent

    def state_cell(self, state: SpentState) -> str:
        return self.state_name(state)

    def path_cells(self, path: Path) -> tuple[Cost]:
        """Return the total that a path spends, found by replaying its moves."""
        tolls = [
            next(toll_of(move, self.spends) for move in self.moves(state) if move[0] == label)
            for state, label in zip(path.replayed_states(), path.moves, strict=False)
        ]
        return (total_amount(tolls),)

    def why_unsolvable(self) -> str:
        return self.budget_needed() or self.original.why_unsolvable()

    def why_illegal(self, state: SpentState, move: str) -> str:
        if move in self.original.successors(state[0]):
            return "it passes the budget"
        return self.original.why_illegal(state[0], move)


def with_budget(problem: Problem, mechanic: str, budget: object) -> Problem:
    """Return a problem whose paths may use a mechanic, such as "push", only so much.

    None sets no limit. If the problem's own budget is for that mechanic, None sets it to the
    most that any shortest path needs.
    """
    most = None if budget is None else parse_budget(budget)
    problem.require_ends()
    if isinstance(problem, BudgetedProblem) and problem.spends == mechanic:
        search = problem.budget_search
        return problem.at_budget(
            search.last_useful_budget(problem.max_states) if most is None else most
        )
    return Spending(problem, mechanic, most)


def require_mechanic(problem: Problem) -> None:
    """Refuse a budget for something that no move uses, which is most likely misspelt."""
    if isinstance(problem, Spending):
        require_mechanic_in_play(problem.original, problem.spends, "spend")


def require_mechanic_in_play(problem: Problem, mechanic: str, option: str) -> None:
    """Refuse a mechanic that certainly no move uses. The message names it as this `option`."""
    if (used := mechanics_if_unused(problem, mechanic)) is not None:
        known = f"The mechanics in play are {listed(used)}." if used else "Leave it out."
        raise InputError(f"{problem.name}: `{option}={mechanic!r}`: no move uses that. {known}")


def mechanics_if_unused(problem: Problem, name: str) -> list[str] | None:
    """Return the mechanics that moves use, if `name` is certainly not among them.

    Return None if a move uses it, or if there are too many states to be sure.
    """
    used: set[str] = set()
    seen = {problem.start}
    states = [problem.start]
    for state in states:
        for move in problem.moves(state):
            used.update(uses_of(move))
            if move[1] not in seen:
                seen.add(move[1])
                states.append(move[1])
        if name in used or len(seen) > MOST_STATES_CHECKED:
            return None
    return sorted(used)
