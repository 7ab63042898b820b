import csv
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests import samples
from tests.conftest import run
from tests.samples import CASES, ROOT

SAMPLE = ROOT / "examples" / "maze.txt"
ROOM, HALL, SEALED = (CASES / "mazes" / f"{name}.txt" for name in ("room-3", "room-35", "sealed"))
TOOLKIT = [sys.executable, "-m", "toolkit"]


def table(text):
    return list(csv.DictReader(text.splitlines()))


def test_the_main_job_from_the_file_to_the_csv(write):
    assert run("paths", SAMPLE, "-k", 2, "--csv", "paths.csv").status == 0
    assert Path("paths.csv").read_bytes() == b"number,length,moves,permeability_used\n1,2,DD,1\n"


def test_graph_stats_as_json_and_csv():
    (row,) = run("graph-stats", SAMPLE, "--json").json
    expected = {
        "kind": "maze",
        "graph": "whole",
        "permeability": 0,
        "states": 14,
        "edges": 28,
        "length": 10,
        "path_count": "1",
    }
    assert expected.items() <= row.items()
    assert row["by_distance"] == [1, 2, 3, *[1] * 8]
    assert {"read", "build", "search", "count"} <= row["seconds"].keys()
    rows = table(run("graph-stats", SAMPLE, "rush-hour", "--csv", "-").out)
    assert [row["kind"] for row in rows] == ["maze", "blocks"]
    assert "by_distance" not in rows[0]


@pytest.mark.parametrize(
    ("command", "status"),
    [("solve", 1), ("paths", 1), ("chokepoints", 1), ("graph-stats", 0), ("tradeoff", 0)],
)
def test_an_unsolvable_problem(command, status):
    outcome = run(command, SEALED)
    assert (outcome.status, "sealed off" in outcome.out) == (status, True)
    assert run(command, SEALED, "--json").json is not None


def test_no_solution_in_json():
    row = run("solve", SEALED, "--json").json
    assert (row["solvable"], row["length"], row["path_count"], row["moves"]) == (
        False,
        None,
        "0",
        None,
    )


@pytest.mark.parametrize(
    ("options", "status"),
    [
        (["--expect-length", 4], 0),
        (["--expect-length", 5], 1),
        (["--expect-unique"], 1),
        (["--expect-length", "x"], 2),
    ],
)
def test_expectations(options, status):
    assert run("solve", ROOM, *options).status == status


@pytest.mark.parametrize(
    ("options", "numbers"),
    [
        ([], "123456"),
        (["--all"], "123456"),
        (["--limit", 2], "12"),
        (["--nth", 5], "5"),
        (["--sample", 9], "123456"),
    ],
)
def test_choosing_paths(options, numbers):
    everything = ["EESS", "ESES", "ESSE", "SEES", "SESE", "SSEE"]
    rows = table(run("paths", ROOM, "--csv", "-", *options).out)
    assert [(row["number"], row["moves"]) for row in rows] == [
        (n, everything[int(n) - 1]) for n in numbers
    ]


def test_steps_are_one_row_a_move():
    rows = table(run("paths", SAMPLE, "-k", 1, "--steps", "--csv", "-").out)
    assert [(row["move"], row["state"]) for row in rows] == [
        ("D", "3,2,2 used 1"),
        ("D", "4,2,2 used 1"),
    ]


def test_the_checksum_sum_is_given_only_for_all_the_paths():
    whole = run("paths", "8-puzzle", "--json").json
    assert whole["checksum_sum"] == sum(path["checksum"] for path in whole["paths"])
    assert f"Checksum sum: {whole['checksum_sum']}" in run("paths", "8-puzzle").out
    assert "checksum_sum" not in run("paths", "8-puzzle", "--limit", 3, "--json").json


def test_an_export_is_never_cut_short_silently(write):
    assert run("paths", HALL, "--csv", "paths.csv").is_refusal(
        "28,453,041,475,240,576,740", "--limit"
    )
    assert not Path("paths.csv").exists()
    assert "28,453,041,475,240,576,730 more" in run("paths", HALL).out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["solve", "euler244", "-k", 0], ["-k does not apply"]),
        (["tradeoff", "euler244"], ["no budget"]),
        (["paths", ROOM, "--nth", 7], ["6 shortest paths"]),
        (["paths", ROOM, "--nth", 1, "--limit", 1], ["Give one"]),
        (["paths", ROOM, "--seed", 1], ["--sample"]),
        (["paths", ROOM, "--json", "--csv", "-"], ["standard output"]),
        (["solve", HALL, "--max-states", 100], ["100 states", "--max-states"]),
        (["solve", ROOM, "--kind", "chess"], ["maze"]),
        (["solve"], ["Give a problem"]),
    ],
)
def test_bad_usage(arguments, words):
    assert run(*arguments).is_refusal(*words)


def test_standard_input():
    assert run("solve", "-", "--json", input="S-G").json["moves"] == "EE"


def test_solve_draws_only_a_maze_that_fits(write):
    assert "0S--0     0@000     0G--0" in run("solve", SAMPLE, "-k", 1).out
    assert "*" not in run("solve", write("wide.txt", samples.snake(3, 500))).out


def test_solving_a_maze_imports_no_heavy_library():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "toolkit", "solve", SAMPLE],
        capture_output=True,
        text=True,
    )
    imported = {line.split("|")[-1].strip() for line in ran.stderr.splitlines()}
    assert "igraph" in imported
    assert not imported & {"pandas", "networkx", "PIL.Image", "jinja2", "pyarrow", "rich"}


def test_a_closed_pipe_ends_quietly():
    arguments = [*TOOLKIT, "paths", HALL, "--all", "--csv", "-"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"number")
        process.stdout.close()
        assert process.stderr.read() == b""


def on_terminal(*arguments, **environment):
    pty = pytest.importorskip("pty", reason="needs a POSIX terminal")
    ours, theirs = pty.openpty()
    environment = (
        {key: os.environ[key] for key in os.environ if key != "NO_COLOR"}
        | {"TERM": "xterm"}
        | environment
    )
    with subprocess.Popen([*TOOLKIT, *arguments], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown


def test_colour_only_on_a_terminal_that_wants_it():
    assert b"\x1b[" in on_terminal("solve", SAMPLE)
    assert b"\x1b" not in on_terminal("solve", SAMPLE, NO_COLOR="1")
    assert "\x1b" not in run("graph-stats", SAMPLE).out


def test_long_work_shows_a_progress_bar_on_a_terminal(tmp_path):
    assert b"Writing rows" in on_terminal(
        "paths", HALL, "--limit", "1000000", "--csv", tmp_path / "paths.csv"
    )


def test_commands_that_write_files_also_answer_scripts(write):
    assert run("draw", ROOM, "-o", "a.svg", "--json").json["file"] == "a.svg"
    assert run("export", ROOM, "-o", "a.dot", "--json").json["edges"] == 24
    assert (
        table(run("generate", "maze", "--length", 7, "-o", "out", "--csv", "-").out)[0]["length"]
        == "7"
    )


def test_the_help_is_grouped_and_shows_no_python_types():
    commands, options = run("--help").out, run("help", "files").out
    assert commands.index("solve") < commands.index("draw") < commands.index("Contest problems")
    assert options.index("Mazes") < options.index("--diagonal") < options.index("Graphs and")
    assert (
        "<" not in commands + options + run("org", "--help").out + run("org", "diff", "--help").out
    )


def test_a_plain_flat_maze_shows_no_budget_or_slice_but_its_files_keep_them(write):
    plain, permeable = write("plain.txt", "S.\n.G"), write("permeable.txt", "SP\n.G")
    for command in ("solve", "paths", "chokepoints", "edits"):
        shown = run(command, plain).out
        assert "permeability" not in shown and "slice" not in shown
        assert "permeability 0" in run(command, permeable).out
    assert run("chokepoints", plain, "--csv", "-").out.startswith("slice,row,column,")
    assert run("solve", plain, "--json").json["permeability"] == 0


def test_the_help_keeps_the_readers_options_behind_one_pointer():
    own = run("graph-stats", "--help").out
    assert "toolkit help files" in own and "--from" in own and "--layout" not in own
    assert "--layout" in run("help", "files").out
    assert run("help", "solve").is_refusal("toolkit solve --help")
