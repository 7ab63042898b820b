"""The benchmarks, by group. Each prints its rows of the table."""

import random
import sys
from functools import partial as call
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from tests import samples
from tests.benchmarks import (
    contests,
    finance,
    games,
    library,
    limits,
    near,
    networks,
    ours,
    own_games,
    pages,
    peers,
    questions,
    rules,
    solutions,
    spaces,
    streets,
)
from tests.benchmarks.measure import measure
from tests.benchmarks.report import figures, needs, race, ratio, row, scaling, verdict, within
from tests.samples import WORDS
from toolkit.generate.org import workload

CUBE = str(samples.CASES / "mazes" / "cube-25.txt")
KLOTSKI, LOOSE_KLOTSKI = "BAAC/BAAC/DEEF/DGHF/I..J", "BAAC/BAAC/DEE./DGH./I..."


def graph_peers(make, *args, targets=(None, None, None)):
    sides = {
        "networkx": peers.with_networkx,
        "rustworkx": peers.with_rustworkx,
        "igraph's own listing": peers.with_igraph_listing,
    }
    pairs = zip(sides.items(), targets, strict=True)
    return [(name, call(side, make, *args), target) for (name, side), target in pairs]


def tiles(bench):
    plain = ("plain Python, from both ends", call(peers.plain_from_both_ends, *rules.EULER), None)
    rivals = graph_peers(rules.tiles, *rules.EULER, targets=(20, 5, None))
    race("Euler 244", call(ours.solve, "euler244"), *rivals, plain)
    whole = call(ours.solve_on_whole_graph, "euler244")
    race("Euler 244, whole graph", whole, (*rivals[0][:2], 10), (*rivals[1][:2], None))
    start, goal = ".RRBB/RRBBB/RBBBB/RRBBB", ".BBRB/BRBBR/BBRBR/RBBRB"
    larger = graph_peers(rules.tiles, start, goal)[:2]
    race(
        "The same with 1,007,760 states",
        call(ours.solve, "euler244", start=start, goal=goal),
        *larger,
    )
    scaling("The same, whole graph", whole, call(whole, start=start, goal=goal), "Euler 244")
    eight = call(ours.solve_on_whole_graph, "8-puzzle")
    rivals = graph_peers(rules.tiles, "867/254/3.1", "123/456/78.", targets=(10, None, None))
    race("8-puzzle, whole graph", eight, *rivals)
    scaling("2×5 puzzle, whole graph", eight, call(eight, start=".5321/94876"), "the 8-puzzle")


def start_up(bench):
    script = (
        "from tests.benchmarks import peers, rules\npeers.with_networkx(rules.tiles, *rules.EULER)"
    )
    theirs = ("the networkx script", call(ours.process, sys.executable, "-c", script), 2)
    solve = call(ours.process, ours.TOOLKIT, "solve")
    race("`toolkit solve euler244`, whole process", call(solve, "euler244"), theirs, megabytes=200)
    sample = measure(call(solve, str(samples.ROOT / "examples" / "maze.txt")), runs=20)
    bare = "import igraph, numpy, typer\ndef main(k: int = 0): pass\ntyper.run(main)"
    empty = measure(call(ours.process, sys.executable, "-c", bare), runs=20)
    within(
        "`toolkit solve` on the sample maze",
        sample,
        "an empty typer command, with igraph and numpy",
        empty,
        1.25,
    )


def mazes(bench):
    def against_all(work, file, budget, networkx=1, pruned=1, megabytes=None):
        rivals = graph_peers(rules.maze, file, budget, targets=(networkx, 1, 1))
        rivals.append(("plain Python", call(peers.plain_count, rules.maze, file, budget), 1))
        counting = ("plain Python, pruned", call(peers.plain_maze, file, budget), pruned)
        race(
            work,
            call(ours.solve, file, permeability=budget),
            counting,
            *rivals,
            megabytes=megabytes,
        )

    against_all("cube-25, K = 0", CUBE, 0, pruned=None)
    for budget in (2, 10):
        against_all(f"cube-25, K = {budget}", CUBE, budget)
    against_all("cube-25, K = 30", CUBE, 30, networkx=40, pruned=6)
    against_all("cube-25, K = 3,000", CUBE, 3000, pruned=6, megabytes=500)
    tight = bench.write("tight.txt", samples.cube(25, 0.1, 0.75))
    against_all("25³, 75% permeable, K = 30 (tight)", tight, 30)


def large_mazes(bench):
    def cube(side, budget, walls, permeable, target=None):
        file = bench.write(f"cube-{side}.txt", samples.cube(side, walls, permeable, seed=2))
        return call(ours.solve, file, permeability=budget), (
            "plain Python, pruned",
            call(peers.plain_maze, file, budget),
            target,
        )

    race("54³, K = 30", *cube(54, 30, 0.3, 0.3))
    race("101³, K = 5", *cube(101, 5, 0.3, 0.1, 6))
    scaling("The same", cube(47, 5, 0.3, 0.1)[0], cube(101, 5, 0.3, 0.1)[0], "47³")
    short, long = (
        call(ours.solve, bench.write(f"{n}.txt", samples.snake(n, 999))) for n in (50, 500)
    )
    scaling("A corridor of 500,000 cells", short, long, answers=((49_998, 1), (499_998, 1)))
    rows = samples.snake(1000, 1999).translate(str.maketrans("0-SG", "* AB")).split("\n")
    ringed = ["*" * 2001, *(f"*{row}*" for row in rows if row), "*" * 2001]
    typed = bench.write("typed.txt", "\n".join(ringed))
    rival = ("a set of cells, told the wall", call(peers.open_cells, typed, "*"), 1)
    race("Reading a 2,001×2,001 maze of stars", call(ours.open_cells, typed), rival)


def own_rules(bench):
    for work, *rule in (
        ("Own rules: a 300×300 grid of digits", rules.digit_grid, 300),
        ("Own rules: a 141×141 maze with turn costs", rules.turning_maze, 141),
    ):
        plain = "a counting Dijkstra with `heapq`", call(peers.counting_dijkstra, *rule), None
        race(
            work,
            call(ours.explore, *rule),
            plain,
            ("networkx", call(peers.weighted_networkx, *rule), 1),
        )
    rival = (
        "a counting Dijkstra with `heapq`",
        call(peers.counting_dijkstra, rules.crucible, 141),
        1,
    )
    work = "Own rules: a 141×141 grid, at most three moves straight on"
    race(work, call(ours.explore, rules.crucible, 141), rival)


def listing(bench):
    room, file = str(samples.CASES / "mazes" / "room-35.txt"), str(bench.folder / "paths.csv")
    rival = ("networkx and csv", call(peers.paths_to_csv, 35, 10**6, file), 3)
    race("1,000,000 paths to CSV", call(ours.paths_to_csv, room, 10**6, file), rival)
    scaling("The same", *(call(ours.paths_to_csv, room, n, file) for n in (10**5, 10**6)))


def companies(bench):
    def made(employees):
        work = workload(employees, 1)
        text = "".join(f"{person}\t{boss}\n" for person, boss in work.managers)
        return bench.write(f"company-{employees}.txt", text), *work[1:]

    contest, larger = made(30_000), made(300_000)
    race(
        "The company workload",
        call(ours.company, *contest),
        ("a dict of managers", call(peers.plain_company, *contest), None),
        ("networkx", call(peers.company, *contest), 12),
    )
    race(
        "The same, 300,000 employees",
        call(ours.company, *larger),
        ("a dict of managers", call(peers.plain_company, *larger), None),
        ("networkx", call(peers.company, *larger), None),
    )
    file, _, removals, later = contest
    steps = [(person, *pair) for person, pair in zip(removals[:500], later, strict=False)]
    rival = ("a dict of managers", call(peers.plain_single_questions, file, steps), None)
    race("Single questions between removals", call(ours.single_questions, file, steps), rival)
    charts = [made(employees) for employees in (100_000, 1_000_000)]
    asks = [call(ours.separation, chart[0], *chart[1][0]) for chart in charts]
    scaling("1,000,000 employees, read and indexed", *asks, megabytes=1000)
    chains = [
        call(
            ours.separation,
            bench.write(f"chain-{n}.txt", "".join(f"{i}\t{i - 1}\n" for i in range(n))),
            0,
            n - 1,
        )
        for n in (10_000, 100_000)
    ]
    scaling("A chain 100,000 deep", *chains, megabytes=1000, answers=(9_998, 99_998))


def blocks(bench):
    for work, board, target in (
        ("Klotski, whole graph", KLOTSKI, 3),
        ("The same with two pieces fewer", LOOSE_KLOTSKI, None),
    ):
        rivals = graph_peers(rules.klotski, board, targets=(target, None, None))[:2]
        rivals.append(
            ("plain Python, up to the goal", call(peers.plain_count, rules.klotski, board), None)
        )
        race(work, call(ours.solve_on_whole_graph, "klotski", start=board), *rivals)


def korf(bench):
    if not needs(file := samples.DATA / "puzzles" / "korf100.csv"):
        return
    run = measure(call(ours.korf_boards, file), seconds=3600, runs=1)
    assert all(int(board["optimal_length"]) == length for board, length, _, _ in run.answer)
    times = [seconds for *_, seconds in run.answer]
    counts = sorted(count for _, _, count, _ in run.answer)
    spread = f"slowest {max(times):.0f} s; {counts[0]} to {counts[-1]} solutions a board"
    row(
        "Korf's 100 boards, all",
        figures(run),
        "",
        spread,
        "",
        verdict("4 GB", run.megabytes < 4000),
    )
    within("The same", run, bench.YARDSTICK, bench.yardstick, 60)
    within(
        "The median board", run._replace(seconds=median(times)), bench.YARDSTICK, bench.yardstick, 3
    )
    if not find_spec("slidingpuzzle"):
        row("Skipped: slidingpuzzle is not installed", "", "", "", "", "")
        return
    # From our easiest board up, until it has failed to finish three in a row.
    ratios, tried, failures = [], 0, 0
    for board, length, _, seconds in sorted(run.answer, key=lambda result: result[-1]):
        theirs = measure(call(peers.sliding_puzzle, board["tiles"]), runs=1)
        tried, failures = tried + 1, 0 if theirs else failures + 1
        if theirs:
            assert theirs.answer == length
            ratios.append(theirs.seconds / seconds)
        if failures == 3:
            break
    finished = f"finished {len(ratios)} within a minute"
    outcome = (
        (f"{ratio(min(ratios))} at least", verdict("20×", min(ratios) >= 20))
        if ratios
        else ("", "")
    )
    row(f"The {tried} easiest boards", "", "slidingpuzzle", finished, *outcome)


def graphs(bench):
    if needs(file := samples.DATA / "movingai" / "maze512-1-0.map.scen"):
        race(
            "100 scenarios of maze512-1-0",
            call(ours.scenarios, file),
            ("networkx", call(peers.scenarios, file), 10),
        )

    def table(edges):
        draw, nodes = random.Random(1), edges // 5
        pairs = dict.fromkeys(tuple(sorted(draw.sample(range(nodes), 2))) for _ in range(edges))
        rows = "".join(f"{a},{b},{draw.randint(1, 100)}\n" for a, b in pairs)
        return bench.write(f"edges-{edges}.csv", "source,target,weight\n" + rows)

    small, large = (call(ours.solve, table(n), start="0", goal="1") for n in (10**5, 10**6))
    rival = ("networkx", call(peers.edge_table, large.args[0], "0", "1"), 7)
    race("1,000,000 weighted edges, read and solved", large, rival, megabytes=1000)
    scaling("The same", small, large)


def many(bench):
    folder = str(bench.folder / "levels")
    generate = [
        ours.TOOLKIT,
        "generate",
        "maze",
        "--size",
        "9",
        "-k",
        "2",
        "--length",
        "20",
        "--unique",
    ]
    twenty = measure(call(ours.process, *generate, "--count", "20", "-o", folder + "-20"), runs=1)
    within("Generate 20 mazes to order", twenty, bench.YARDSTICK, bench.yardstick, 30)
    ours.process(*generate, "--count", "1000", "-o", folder, "--jobs", "2")
    Path(folder, "answers.csv").unlink()
    solve = call(ours.process, ours.TOOLKIT, "solve", folder, "-k", "2", "--jobs")
    race("1,000 mazes of 9×9, `--jobs 2`", call(solve, "2"), ("`--jobs 1`", call(solve, "1"), 1.6))
    for seed in range(1000):
        Path(folder, f"maze-{seed + 1:04}.txt").write_text(samples.cube(9, 0.05, 0.1, seed))
    race("1,000 mazes of 9³, `--jobs 2`", call(solve, "2"), ("`--jobs 1`", call(solve, "1"), 1.6))


def words(bench):
    grid = measure(call(ours.solve, bench.write("grid.toml", samples.crossword()[0])))
    assert grid.answer[1] == 1
    within(
        f"A 15×15 crossword of {grid.answer[0]} words", grid, bench.YARDSTICK, bench.yardstick, 3
    )
    if not needs(WORDS):
        return
    plain = [
        word for word in WORDS.read_text().lower().split() if word.isascii() and word.isalpha()
    ]
    code = "\n".join(f'{chr(96 + n)} = "{n}"' for n in range(1, 27))
    reading = measure(call(peers.read_and_encode, WORDS))
    for size, most in ((1000, 3), (10_000, None)):
        chosen = random.Random(1).choices(plain, k=size)
        message = " ".join("".join(str(ord(letter) - 96) for letter in word) for word in chosen)
        text = f'kind = "decode"\nmessage = "{message}"\nwords = "{WORDS}"\n'
        text += f'[code]\n"-" = "27"\n{code}\n'
        decoded = measure(call(ours.solve, bench.write("message.toml", text)))
        assert decoded.answer[0] == size
        within(f"Decode {size:,} words", decoded, "reading and encoding the list", reading, most)


def tours(bench):
    for hours in (72, 24):
        file = samples.tour(bench.folder, 5000, 1000, hours=hours)
        mine = measure(call(ours.tour, file), runs=1)
        (visits, length), (their_visits, their_length) = (
            mine.answer,
            peers.nearest_neighbour_tour(file, hours * 1000, 1000),
        )
        goal = verdict("5% more", visits >= 1.05 * their_visits)
        if hours == 72:
            goal = verdict("all, under 58,000 km", visits == 5000 and length < 58_000)
        row(
            f"Tour of 5,000 places, {hours} h",
            f"{visits:,} in {length:,.0f} km; {figures(mine)}",
            "nearest neighbour",
            f"{their_visits:,} in {their_length:,.0f} km",
            f"{visits / their_visits:.2f}× the visits",
            f"{goal}; {verdict('20 s', mine.seconds <= 20)}",
        )


GROUPS = [
    tiles,
    start_up,
    mazes,
    large_mazes,
    limits.tradeoffs,
    limits.long_maze,
    own_rules,
    own_games.own_games,
    spaces.both_ends,
    spaces.growth,
    solutions.distinct,
    listing,
    companies,
    finance.sums,
    blocks,
    limits.boxes,
    korf,
    games.game_levels,
    games.sokoban,
    graphs,
    questions.near,
    questions.edits,
    questions.pairs,
    questions.tolls,
    networks.networks,
    library.library,
    streets.streets,
    near.everyday,
    pages.pages,
    many,
    words,
    contests.fills,
    tours,
    contests.prints,
    contests.views,
    contests.spy,
    limits.stray_cell,
    limits.refusals,
]
