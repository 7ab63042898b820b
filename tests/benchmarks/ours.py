"""toolkit's side of each benchmark, from the input to the answer."""

import csv
import io
import os
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from time import perf_counter

import toolkit
from tests.benchmarks.measure import Timed

TOOLKIT = str(Path(sys.executable).with_name("toolkit"))
BYTECODE = str(Path(sys.prefix) / "bytecode")


def solve(name, **options):
    paths = toolkit.shortest_paths(toolkit.load(name, **options))
    return paths.length, paths.count


def solve_on_whole_graph(name, **options):
    problem = toolkit.load(name, **options)
    paths = toolkit.ShortestPaths(problem, problem.whole_graph())
    return paths.length, paths.count


def process(*command):
    """With bytecode cached, as it is in an install."""
    settings = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": BYTECODE}
    subprocess.run(command, check=True, capture_output=True, env=os.environ | settings)


def paths_to_csv(maze, rows, file):
    from toolkit.cli import app

    with redirect_stdout(io.StringIO()):
        app(["paths", maze, "--limit", str(rows), "--csv", file], standalone_mode=False)
    with Path(file).open("rb") as stream:
        stream.seek(-200, io.SEEK_END)
        return int(stream.read().split()[-1].split(b",")[0])


def company(file, questions, removals, later):
    staff = toolkit.Company(file)
    before = staff.separations(questions)["separation"].sum()
    staff.remove_employees(removals)
    return int(before), int(staff.separations(later)["separation"].sum())


def single_questions(file, steps):
    staff = toolkit.Company(file)
    total, began = 0, perf_counter()
    for person, a, b in steps:
        staff.remove_employee(person)
        total += staff.degrees_of_separation(a, b)
    return Timed(total, perf_counter() - began)


def separation(file, a, b):
    return toolkit.Company(file).degrees_of_separation(a, b)


def scenarios(file):
    return [round(length, 3) for length in toolkit.scenarios(file)["length"]]


def korf_board(board):
    return solve("15-puzzle", start=board, goal=" ".join(map(str, range(16))))


def korf_boards(file):
    """Each board's row, its length and count, and its time. The tables are cached first."""
    solve("15-puzzle")
    results = []
    for row in csv.DictReader(Path(file).read_text().splitlines()):
        began = perf_counter()
        results.append((row, *korf_board(row["tiles"]), perf_counter() - began))
    return results


def tour(file):
    route = toolkit.plan_tour(file, seconds=20)
    return route.visited, route.distance


def explore(make, *args):
    paths = toolkit.shortest_paths(toolkit.explore(*make(*args)))
    return paths.length, paths.count


def open_cells(name):
    return int((toolkit.load(name).grid.terrain > 0).sum())
