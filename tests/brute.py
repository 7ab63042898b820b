"""Random small problems beside their plain rules, and answers by trying every path."""

from collections import Counter
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import pandas as pd
from hypothesis import strategies as st

import toolkit
from tests import strategies
from tests.oracles import Level


class Roads:
    """Rows of (source, target, time, toll, line). A state is (node, spent, last line)."""

    def __init__(self, rows, directed, spend, budget, start="a", goals=("e",)):
        self.rows, self.directed, self.spend, self.budget = rows, directed, spend, budget
        self.start, self.goals = (start, 0, None), goals

    def __repr__(self):
        return f"Roads({vars(self)})"

    def but(self, **changes):
        own = {**vars(self), "start": self.start[0]}
        return Roads(**own | changes)

    def load(self):
        frame = pd.DataFrame(self.rows, columns=["source", "target", "time", "toll", "line"])
        spending = {"toll": {"spend": "toll"}, "line": {"spend_changes": "line"}}.get(
            self.spend, {}
        )
        ways = {"directed" if self.directed else "undirected": True}
        ends = {"start": self.start[0], "goals": list(self.goals)}
        return toolkit.load(frame, weight="time", budget=self.budget, **ends, **ways, **spending)

    def is_goal(self, state):
        return state[0] in self.goals

    def base(self, state):
        return state[0]

    place = base

    def moves(self, state):
        node, spent, last = state
        cheapest = {}
        for one, other, time, toll, line in self.rows:
            for tail, head in [(one, other)] if self.directed else [(one, other), (other, one)]:
                key = head, {"toll": toll, "line": line}.get(self.spend)
                if tail == node != head:
                    cheapest[key] = min(time, cheapest.get(key, time))
        for (head, value), time in cheapest.items():
            more = value if self.spend == "toll" else last not in (None, value)
            is_parallel = sum(other == head for other, _ in cheapest) > 1
            if self.budget is None or spent + more <= self.budget:
                yield (
                    f"{head} ({value})" if is_parallel else head,
                    (head, spent + more, value),
                    time,
                )


class Maze(Level):
    def __init__(self, *level):
        super().__init__(*level)
        self.level = level

    def load(self):
        text, budget, turn_cost, facing = self.level
        options = {"budget": budget, "turn_cost": turn_cost, "facing": facing or None}
        return toolkit.loads(text, legend=self.LEGEND, **options)

    def __repr__(self):
        return f"Maze{self.level}"

    def with_cells(self, marks):
        """By slice, row and column, from 1."""
        slices = [[list(row) for row in each.split()] for each in self.level[0].split("\n\n")]
        for (level, row, column), mark in marks.items():
            slices[level - 1][row - 1][column - 1] = mark
        text = "\n".join("".join("".join(row) + "\n" for row in each) for each in slices)
        return Maze(text, *self.level[1:])

    def base(self, state):
        return state[:3]

    def place(self, state):
        return tuple(at + 1 for at in state[0])


@st.composite
def roads(draw):
    dice = draw(st.randoms(use_true_random=True))
    times = dice.choice(
        [[1], [0, 1], [0, 0, 1, 2], [1, 2, 3], [Decimal("0.1"), Decimal("0.2"), Decimal("0.3")]]
    )
    ends = [dice.choices("abcdef", k=2) for _ in range(dice.randint(5, 13))] + ["ab", "ef", "cd"]
    tolls = [0, 0, 1, 2, Decimal("0.5")]
    rows = [(*pair, dice.choice(times), dice.choice(tolls), dice.choice("xyz")) for pair in ends]
    spend = dice.choice([None, "toll", "line"])
    budget = spend and dice.choice([None, 0, 1, 2, Decimal("2.5")])
    return Roads(rows, dice.random() < 0.3, spend, budget, goals=dice.choice(["e", "e", "ef"]))


@st.composite
def plain_mazes(draw):
    text, budget, *_ = draw(strategies.levels(4, 4, "......##PP", extras=["G", "G"]))
    return Maze(text, budget, 0, "")


mazes = plain_mazes() | strategies.levels(3, 4, "........##PP_~>v").map(lambda level: Maze(*level))
problems = mazes | roads()


class Found(NamedTuple):
    length: Fraction
    moves: tuple
    places: frozenset


def paths(rules, slack):
    """All that repeat no state and are within the slack, in order."""
    best, waiting = {rules.start: 0}, [rules.start]
    for state in waiting:
        for _, after, cost in () if rules.is_goal(state) else rules.moves(state):
            cost = best[state] + Fraction(cost)
            # Without a limit, what is spent would rise for ever.
            after = (after[0], 0, after[2]) if rules.budget is None else after
            if after not in best or cost < best[after]:
                best[after] = cost
                waiting.append(after)
    least = min((best[state] for state in best if rules.is_goal(state)), default=None)

    def extend(states, moves, length):
        if rules.is_goal(states[-1]):
            yield Found(length, moves, frozenset(map(rules.place, states)))
            return
        passed = set(map(rules.base, states))
        for label, after, cost in rules.moves(states[-1]):
            if rules.base(after) not in passed and length + Fraction(cost) <= least + slack:
                yield from extend([*states, after], (*moves, label), length + Fraction(cost))

    return [] if least is None else sorted(extend([rules.start], (), 0))


def outcome(rules):
    found = paths(rules, 0)
    return (found[0].length if found else None), len(found)


def crossings(found):
    return Counter(place for path in found for place in path.places)


def places_of(frame):
    if "state" in frame:
        return frame["state"].tolist()
    return list(zip(frame["slice"], frame["row"], frame["column"], strict=True))
