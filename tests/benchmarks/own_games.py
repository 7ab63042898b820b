"""The questions that a designer asks of their own rules."""

import io
import json
import runpy
import shlex
import shutil
from contextlib import redirect_stdout
from functools import partial as call
from pathlib import Path

import toolkit
from tests import samples
from tests.benchmarks.measure import measure
from tests.benchmarks.report import race, within
from toolkit.cli import app

RULES = samples.ROOT / "examples" / "lava" / "game.py"
VAULT = samples.CASES / "rules" / "levels" / "vault.txt"
LARGE = "##########\n#S...#.k.#\n#.$..~...#\n#..$.#.#D#\n#.$..~.#G#\n##########\n"
LARGER = """
###########
#S....#.k.#
#.$...~...#
#..$..#.#D#
#.$...~.#G#
#......####
#......####
###########
""".lstrip()


def ask(question, file):
    return len(getattr(toolkit, question)(file, rules=RULES))


def hints(file):
    table = toolkit.hints(file, rules=RULES)
    return len(table), int(table["remaining"].sum()), sum(map(len, table["next"]))


def rules_of(file):
    game = runpy.run_path(str(RULES))["problem"](Path(file).read_text())
    return game.start, game.user_moves, game.user_is_goal


def explored(file):
    """Every state of play, numbered, with the edges into each and the goals."""
    start, moves, is_goal = rules_of(file)
    states, numbers, entering, goals = [start], {start: 0}, [[]], []
    for number, state in enumerate(states):
        if is_goal(state):
            goals.append(number)
            continue
        for move in moves(state):
            after = numbers.setdefault(move[1], len(states))
            if after == len(states):
                states.append(move[1])
                entering.append([])
            entering[after].append(number)
    return states, entering, goals


def remaining_from(entering, goals):
    left, waiting = dict.fromkeys(goals, 0), list(goals)
    for state in waiting:
        for before in entering[state]:
            if before not in left:
                left[before] = left[state] + 1
                waiting.append(before)
    return left


def plain_hints(file):
    """A table of each state's name, what remains, and the states that the best moves lead to."""
    states, entering, goals = explored(file)
    left, best = remaining_from(entering, goals), [[] for _ in states]
    for state in left:
        for before in entering[state]:
            if left[before] == left[state] + 1:
                best[before].append(state)
    look = runpy.run_path(str(RULES))["problem"](Path(file).read_text()).user_look
    rows = [
        ("/".join(map("".join, look(state))), left.get(at), best[at])
        for at, state in enumerate(states)
    ]
    return len(rows), sum(left.values()), sum(map(len, best))


def plain_stuck(files):
    graphs = map(explored, files)
    return [len(entering) - len(remaining_from(entering, goals)) for _, entering, goals in graphs]


def plain_mechanics(files):
    """One search of all play for its mechanics, and one for a way without each."""

    def search(file, without, met):
        start, moves, is_goal = rules_of(file)
        layer, seen, length, shortest = [start], {start}, 0, None
        while layer and not (without and shortest is not None):
            before, layer = layer, []
            for state in before:
                if is_goal(state):
                    shortest = length if shortest is None else shortest
                    continue
                for move in moves(state):
                    if len(move) > 3:
                        uses = [move[3]] if isinstance(move[3], str) else move[3]
                        met.update(uses)
                        if without in uses:
                            continue
                    if move[1] not in seen:
                        seen.add(move[1])
                        layer.append(move[1])
            length += 1
        return shortest

    lengths = []
    for file in files:
        search(file, None, met := set())
        lengths += [search(file, name, set()) for name in sorted(met)]
    return lengths


def of_pack(command, folder, column, rules=("--rules", str(RULES))):
    out = Path(folder).with_suffix(".json")
    with redirect_stdout(io.StringIO()):
        app([command, folder, *rules, "-o", str(out)], standalone_mode=False)
    return [row[column] for row in json.loads(out.read_text())]


def ten_levels(seed):
    order = {"length": "12..30", "count": 10, "unique": True, "seed": seed}
    return len(toolkit.generate_like(VAULT, rules=RULES, **order))


def own_games(bench):
    file = bench.write("lava.txt", LARGE)
    stuck, mechanics = (measure(call(ask, name, file)) for name in ("stuck", "mechanics"))
    within("`mechanics` of a level with three crates", mechanics, "`stuck`", stuck, 2)
    rival = "plain Python, with a search backwards", call(plain_hints, file), None
    race("Its `hints`", call(hints, file), rival)
    (bench.folder / "pack").mkdir()
    files = [bench.write(f"pack/{number}.txt", text) for number, text in enumerate([LARGE, LARGER])]
    for command, column, script in (
        ("mechanics", "length_without", plain_mechanics),
        ("stuck", "stuck_states", plain_stuck),
    ):
        mine = call(of_pack, command, str(bench.folder / "pack"), column)
        rival = "a script on the same `moves`", call(script, files), round(1 / 1.2, 2)
        race(f"`{command}` of a pack with 300,000 states", mine, rival, megabytes=250, runs=2)
        if shutil.which("node"):
            node = "--rules-command", shlex.join(["node", str(RULES.with_suffix(".js"))])
            race("The same through Node", call(mine, node), ("in Python", mine, 0.5), runs=2)
    slowest = max(
        (measure(call(ten_levels, seed), runs=1) for seed in range(3)), key=lambda run: run.seconds
    )
    within(
        "Ten unique levels of 12 to 30 moves, the slowest of three seeds",
        slowest,
        bench.YARDSTICK,
        bench.yardstick,
        30,
    )
