"""The table of results. Sides must give the same answer before their times are compared."""

from functools import cached_property, partial
from pathlib import Path

from tests.benchmarks import peers, rules
from tests.benchmarks.measure import TIME_CAP, measure

HEADER = "| Work | toolkit | Against | Its figures | Ratio | Target |\n|---|---|---|---|---|---|"


def figures(result):
    return f"{result.seconds:.3g} s, {result.megabytes:,.0f} MB" if result else "over the cap"


def verdict(text, met):
    return f"{text}: {'met' if met else '**missed**'}"


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def needs(path):
    if not Path(path).exists():
        row(f"Skipped: {Path(path).name} is absent", "", "", "", "", "")
    return Path(path).exists()


def ratio(value):
    return f"{value:,.0f}×" if value >= 20 else f"{value:.2g}×" if value < 1 else f"{value:.1f}×"


def race(work, ours, *rivals, megabytes=None, runs=7, cap=TIME_CAP):
    """Each rival is (name, callable, the least ratio wanted or None)."""
    mine = measure(ours, seconds=300, runs=runs)
    assert mine, f"{work}: toolkit passed a cap"
    shown = figures(mine)
    for name, rival, target in rivals:
        theirs = measure(rival, cap, runs)
        assert not theirs or theirs.answer == mine.answer, (work, name, theirs.answer, mine.answer)
        times = theirs and theirs.seconds / mine.seconds
        goals = [verdict(f"{target}×", not theirs or times >= target)] if target else []
        if megabytes and shown:
            goals.append(verdict(f"{megabytes:,} MB", mine.megabytes < megabytes))
        row(work, shown, name, figures(theirs), ratio(times) if times else "", "; ".join(goals))
        work = shown = ""


def within(work, mine, name, theirs, most):
    """For a yardstick, which does other work: toolkit may take `most` times as long."""
    times = mine.seconds / theirs.seconds
    goal = verdict(f"at most {most}×", times <= most) if most else ""
    row(work, figures(mine), name, figures(theirs), f"takes {times:.2f}×", goal)


def scaling(work, small, large, name="a tenth of it", megabytes=None, answers=None):
    less, more = measure(small, seconds=300), measure(large, seconds=300)
    assert answers is None or (less.answer, more.answer) == answers, (
        work,
        less.answer,
        more.answer,
    )
    time, memory = more.seconds / less.seconds, more.megabytes / less.megabytes
    goals = [verdict("at most 13×", max(time, memory) <= 13)]
    if megabytes:
        goals.append(verdict(f"{megabytes:,} MB", more.megabytes < megabytes))
    row(
        work,
        figures(more),
        name,
        figures(less),
        f"takes {time:.1f}×, memory {memory:.1f}×",
        "; ".join(goals),
    )


class Bench:
    """A scratch folder for inputs, and the yardstick for work that has no peer."""

    YARDSTICK = "networkx on Euler 244"

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return str(self.folder / name)

    @cached_property
    def yardstick(self):
        return measure(partial(peers.with_networkx, rules.tiles, *rules.EULER))
