"""`check`: is someone's answer right? `analysis/answers.py` follows it on the DAG."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Self

from toolkit.analysis.answers import Verdict, judge
from toolkit.model import Cost, Facts, Path, Problem
from toolkit.questions.arguments import problem_of
from toolkit.questions.report import Report
from toolkit.questions.screen import Figures, Heading, Screen
from toolkit.reading.options import Options
from toolkit.results.table import Table


@dataclass(frozen=True)
class CheckReport(Report):
    """The verdict on someone's answer. `facts` has those of its fields that were asked for."""

    problem: Problem
    verdict: Verdict
    facts: Facts

    @classmethod
    def of(
        cls,
        problem: Problem,
        answer: str | Path | Iterable[object],
        within: Cost | str | None,
        hint: bool,
    ) -> Self:
        """Judge the answer, and leave out of `facts` the fields that only `hint` or `within`
        asks for."""
        verdict = judge(problem, answer, within=within, hint=hint)
        facts = asdict(verdict)
        if not hint:
            del facts["remaining"], facts["next"]
        if within is None:
            del facts["accepted"]
        return cls(problem, verdict, facts)

    @property
    def succeeded(self) -> bool:
        return self.verdict.accepted

    def json_value(self) -> Facts:
        return Heading.of(self.problem).facts | self.facts

    def table(self) -> Table:
        return Table.of([self.json_value()])

    def screen(self) -> Screen:
        yield Heading.of(self.problem)
        yield Figures(self.facts)
        if "remaining" in self.facts and self.verdict.remaining is None:
            yield "  From there, the game is lost."


def check(
    problem: object,
    answer: str | Path | Iterable[object],
    *,
    start: object = None,
    goal: object = None,
    within: Cost | str | None = None,
    hint: bool = False,
    **options: Any,
) -> Verdict:
    """Judge someone's answer. Many answers to one loaded problem cost about one solve.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.
    answer : str, Path or list
        The moves, or a graph's nodes. "none" claims that there is no solution.
    within : number, optional
        Also accept an answer that is at most this much longer than the shortest.
    hint : bool
        Also find what remains, and the best moves, from where the answer ends.

    Returns
    -------
    Verdict

    Examples
    --------
    >>> G = nx.cycle_graph(5)
    >>> toolkit.check(G, [0, 1, 2], start=0, goal=2).optimal
    True
    >>> toolkit.check(G, [0, 4, 3, 2], start=0, goal=2).reason
    'Move 1, 4, leaves every shortest path.'
    """
    loaded = problem_of(problem, Options.of(options, start, goal))
    return judge(loaded, answer, within=within, hint=hint)
