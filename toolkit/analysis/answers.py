"""Judging someone's answer: it is replayed by the rules, and compared with the shortest paths.

A *slack* is how much longer than the shortest an answer may be. A move is *right* if a path that is
short enough goes on by it.
"""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from typing import TypeVar

from toolkit.analysis.hints import hint_after
from toolkit.analysis.paths import Paths
from toolkit.analysis.without_counting import known_paths, solution_following
from toolkit.analysis.written_moves import MovesOf, moves_by_label, read_moves, state_and_cost
from toolkit.errors import InputError
from toolkit.model import Cost, Exact, Path, Problem, ProblemGraph
from toolkit.search.costs import as_length, parse_amount
from toolkit.type_names import AnyState
from toolkit.wording import counted, readable

Position = TypeVar("Position")


@dataclass(frozen=True)
class Verdict:
    """What `check` says of an answer.

    Attributes
    ----------
    legal, reaches_goal, optimal : bool
        Whether the rules allow every move, whether the moves end at a goal, and whether they are a
        shortest path.
    first_wrong_move : int or None
        The first move to leave every shortest path, counted from 1. Under a slack, a move is wrong
        once no goal can be reached within it.
    best_next : list of str
        The right moves at that point, or after the last move if none was wrong. Where the paths are
        too many to count, it has just one.
    reason : str
        The verdict as a sentence.
    accepted : bool
        Whether the answer is good enough, which with no slack means optimal.
    remaining, next
        If a hint was asked for: the cost to a goal from where the legal moves end, which is None
        if the game is lost; and the best moves from there.

    Examples
    --------
    >>> verdict = toolkit.check(["S.", ".G"], "EW")
    >>> verdict.first_wrong_move, verdict.best_next
    (2, ['S'])
    """

    legal: bool
    reaches_goal: bool
    optimal: bool
    first_wrong_move: int | None
    best_next: list[str] = field(hash=False)
    reason: str
    accepted: bool
    remaining: Cost | None = None
    next: list[str] | None = field(default=None, hash=False)


def judge(
    problem: Problem,
    answer: str | Path | Iterable[object],
    *,
    within: Cost | str | None = None,
    hint: bool = False,
) -> Verdict:
    """Judge a written answer, a path, or a list of moves. The text "none" claims that there is
    no solution.

    `within` also accepts an answer that is at most so much longer than the shortest. `hint` adds
    the cost that remains, and the best next moves, from where the legal moves end.
    """
    if isinstance(answer, bytes | Mapping | Set) or not isinstance(answer, Iterable | Path):
        raise InputError(f"a {type(answer).__name__} is no answer. Give text or a list of moves.")
    slack, paths = parse_amount(0 if within is None else within, "within"), known_paths(problem)
    moves_of = moves_by_label(problem)
    if isinstance(answer, str):
        labels: Iterable[str] = read_moves(problem, moves_of, answer)
    else:
        labels = answer.moves if isinstance(answer, Path) else problem.listed_moves([*answer])
    moves, state, illegal_move = _replay(problem, moves_of, labels)
    # "none" may also be the label of a move. It is read so if it is legal and a solution exists.
    says_none = isinstance(answer, str) and answer.strip().casefold() == "none"
    if says_none and (illegal_move or not paths):
        verdict = _judge_claim_of_no_solution(paths)
        return _with_hint(verdict, problem, moves=[]) if hint else verdict

    if not paths.is_counted:  # too many to hold, so compare with the one most like the answer
        paths = solution_following(paths, moves)
        slack = 0
    # `right_count` is the number of moves before the first wrong one.
    right_count, best_next = _follow_shortest(paths, moves)
    at_goal = not illegal_move and problem.is_goal(state)
    optimal = at_goal and right_count == len(moves)
    if at_goal and not optimal:
        _require_no_better(paths, moves)
    if slack and paths:  # more moves are right than those of the shortest paths
        near_graph = problem.cached("graph", slack, lambda: problem.within(slack).ending_at_goals())
        right_count, best_next = _follow_within(near_graph, slack, moves)
    verdict = Verdict(
        legal=not illegal_move,
        reaches_goal=at_goal,
        optimal=optimal,
        first_wrong_move=right_count + 1 if illegal_move or right_count < len(moves) else None,
        best_next=best_next,
        reason="",
        accepted=at_goal and right_count == len(moves),
    )
    verdict = replace(verdict, reason=_reason(verdict, paths, slack, moves, illegal_move))
    return _with_hint(verdict, problem, moves) if hint else verdict


def _reason(
    verdict: Verdict, paths: Paths, slack: Exact, moves: list[str], illegal_move: str | None
) -> str:
    """Put a verdict into sentences. `moves` are the legal moves that the answer begins with, and
    `illegal_move` says what is wrong with the next one, if there is one."""
    reasons = []
    wrong = verdict.first_wrong_move
    if not paths:
        reasons.append(f"There is no solution, so the right answer is 'none'. {paths.reason}")
    elif wrong is not None and wrong <= len(moves):
        standard = (
            f"path within {readable(as_length(slack))} of the shortest"
            if slack
            else "shortest path"
        )
        why = (
            f"leaves every {standard}" if verdict.best_next else "comes after the goal was reached"
        )
        reasons.append(f"Move {wrong}, {moves[wrong - 1]}, {why}.")
    elif verdict.optimal:
        count = readable(paths.count) if paths.is_counted else "too many to count"
        reasons.append(f"This is a shortest path; the problem has {count}.")
    elif verdict.accepted and paths.length is not None:
        reasons.append(
            f"This is good enough, though the shortest length is {readable(paths.length)}."
        )
    elif not illegal_move:
        reasons.append(
            f"Right so far, but the goal is not reached in {counted(len(moves), 'move')}."
        )
    if illegal_move:
        reasons.append(f"Move {len(moves) + 1}, {illegal_move}.")
    return " ".join(reasons)


def _require_no_better(paths: Paths, solution: list[str]) -> None:
    """Raise if a solution is shorter than what the search found. A search from both ends trusts
    what the user declared about undoing moves (`is_promised`), so that must then be wrong."""
    is_better = paths.length is None or len(solution) < paths.length
    if is_better and (rules := paths.problem.packed_rules) and rules.is_promised:
        keyword = "reversible=True" if rules.is_reversible else "moves_back"
        raise InputError(
            f"{paths.problem.name}: this answer is better than the search from both ends found, "
            f"so {keyword} is wrong about one of its moves. Correct that, or leave it out."
        )


def _with_hint(verdict: Verdict, problem: Problem, moves: list[str]) -> Verdict:
    """Add to a verdict the cost that remains after these legal moves, and the best next moves."""
    cost: Exact = 0
    state, moves_of = problem.start, moves_by_label(problem)
    for label in moves:
        state, move_cost = state_and_cost(moves_of(state)[label])
        cost += move_cost
    remaining, best = hint_after(problem, moves, cost)
    return replace(verdict, remaining=remaining, next=best)


def _judge_claim_of_no_solution(paths: Paths) -> Verdict:
    """Judge the answer "none". If it is wrong, `best_next` has the right first moves."""
    is_right = paths.length is None
    return Verdict(
        legal=True,
        reaches_goal=False,
        optimal=is_right,
        first_wrong_move=None,
        best_next=[] if is_right else _follow_shortest(paths, moves=[])[1],
        reason=(
            f"Right: there is no solution. {paths.reason}"
            if paths.length is None
            else f"There is a solution, of length {readable(paths.length)}."
        ),
        accepted=is_right,
    )


def _follow(
    moves: list[str], start: Position, right_steps: Callable[[Position], dict[str, Position]]
) -> tuple[int, list[str]]:
    """Return how many moves are right before the first wrong one, and the right moves there.
    `right_steps` gives the position that each right move leads to."""
    steps = right_steps(start)
    for index, move in enumerate(moves):
        if move not in steps:
            return index, sorted(steps)
        steps = right_steps(steps[move])
    return len(moves), sorted(steps)


def _follow_shortest(paths: Paths, moves: list[str]) -> tuple[int, list[str]]:
    """Return how many of the moves keep to a shortest path, and the right moves after those."""
    return _follow(moves, paths.counted.dag.start, lambda vertex: dict(paths.counted.steps(vertex)))


def _follow_within(graph: ProblemGraph, slack: Exact, moves: list[str]) -> tuple[int, list[str]]:
    """Return how many of the moves leave a goal in reach within the slack, and the right moves
    after those. They may repeat a state. A position is a vertex, and the cost that may still be
    spent."""
    leaving, costs = graph.leaving, graph.edge_costs

    def right_steps(position: tuple[int, float]) -> dict[str, tuple[int, float]]:
        """Return, by label, the position after each move from which a goal is still affordable."""
        vertex, allowance = position
        after = {e: (graph.heads.item(e), allowance - costs.item(e)) for e in leaving(vertex)}
        affordable = (e for e, (head, rest) in after.items() if graph.remaining[head] <= rest)
        return {graph.labels[graph.moves[edge]]: after[edge] for edge in affordable}

    longest = graph.unit.highest_tie((graph.least_cost or 0) + graph.unit.cost(slack))
    return _follow(moves, (graph.start or 0, longest), right_steps)


def _replay(
    problem: Problem, moves_of: MovesOf, labels: Iterable[str]
) -> tuple[list[str], AnyState, str | None]:
    """Return the legal moves that an answer begins with, where they lead, and what is wrong with
    the next one."""
    moves: list[str] = []
    state = problem.start
    for move in labels:
        if move not in (legal := moves_of(state)):
            return moves, state, f"{move!r}, is not legal: {problem.why_illegal(state, move)}"
        moves.append(move)
        state = legal[move][1]
    return moves, state, None
