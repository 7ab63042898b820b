"""The contest's company, with its questions and removals."""

import random
from functools import partial
from typing import NamedTuple

from toolkit.batch.workers import Workers
from toolkit.errors import InputError
from toolkit.generate.levels import Level, require_count

MOST_EMPLOYEES = 1_000_000


class Workload(NamedTuple):
    """A company as (employee, manager) pairs, with -1 above the top; pairs of employees to ask
    about; employees to remove; and pairs to ask about after that."""

    managers: list[tuple[int, int]]
    questions: list[tuple[int, int]]
    removals: list[int]
    later_questions: list[tuple[int, int]]


def workload(employees: int, seed: int | str) -> Workload:
    """Make the contest's company. Employee i reports to i - 1 - int(r**16 * i), where r is
    random between 0 and 1, so the chart is deep. For each three employees there are two
    questions, two draws for removal, and six more questions about those who are left."""
    rng = random.Random(seed)
    ids = rng.sample(range(max(100_000, employees * 10 // 3)), employees)
    managers = [(ids[0], -1)]
    managers += [(ids[i], ids[i - 1 - int(rng.random() ** 16 * i)]) for i in range(1, employees)]
    rng.shuffle(managers)

    def pairs(people: list[int], count: int) -> list[tuple[int, int]]:
        return [(rng.choice(people), rng.choice(people)) for _ in range(count)]

    questions = pairs(ids, employees * 2 // 3)
    removals = rng.choices(ids, k=employees * 2 // 3)
    remaining = sorted(set(ids) - set(removals))
    return Workload(managers, questions, removals, pairs(remaining, employees * 2))


def generate_orgs(
    employees: int = 30_000, *, count: int | None = None, seed: int = 0, jobs: int | Workers = 1
) -> list[Level]:
    """Make companies, each with its lists of questions and removals.

    Parameters
    ----------
    employees : int
        The headcount.
    count, seed, jobs
        As for `generate_mazes`.

    Returns
    -------
    list of Level

    Examples
    --------
    >>> len(toolkit.generate_orgs(50)[0].text.splitlines())
    50
    """
    require_count(count := 1 if count is None else count)
    if not 2 <= employees <= MOST_EMPLOYEES or employees * count > 10 * MOST_EMPLOYEES:
        raise InputError(
            f"`employees=` is {employees}. Give 2 to {MOST_EMPLOYEES:,}, and at most "
            f"{10 * MOST_EMPLOYEES:,} over all the charts."
        )
    seeds = [f"{seed}/{number}" for number in range(count)]
    return Workers.of(jobs).map(partial(_make_company, employees), seeds, "Making charts")


def _make_company(employees: int, seed: str) -> Level:
    """Return a random chart as a level, with its questions and removals as extra files. Its
    start and goal are the two employees of the first question."""
    work = workload(employees, seed)

    def lines(pairs: list[tuple[int, int]]) -> str:
        return "".join(f"{a}\t{b}\n" for a, b in pairs)

    extras = {
        "questions.txt": lines(work.questions),
        "removals.txt": "".join(f"{id}\n" for id in work.removals),
        "later-questions.txt": lines(work.later_questions),
    }
    start, goal = work.questions[0]
    return Level(
        "org", ".txt", lines(work.managers), {"start": str(start), "goal": str(goal)}, extras
    )
