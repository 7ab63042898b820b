import csv
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests import samples
from tests.cli.test_commands import TOOLKIT
from tests.conftest import run
from toolkit.batch.workers import Workers


@pytest.fixture
def levels(write):
    for number in range(1, 41):
        write(f"levels/{number:02}.txt", "S" + "-" * (number - 1) + "G")
    return "levels"


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("command", ["solve", "graph-stats"])
def test_rows_keep_their_order_and_a_bad_file_costs_only_its_own(write, levels, command, jobs):
    write("levels/07.txt", "S-\n-")
    outcome = run(command, levels, "--jobs", jobs, "--json")
    assert [row["length"] for row in outcome.json] == [None if n == 7 else n for n in range(1, 41)]
    assert [row["passed"] for row in outcome.json] == [n != 7 for n in range(1, 41)]
    assert "line 2" in outcome.json[6]["error"]
    assert outcome.status == 2


def test_a_manifest_gives_each_level_its_budget_and_expectations(write):
    write("in/a.txt", "SPG")
    rows = "Level;K;Length;Path count\na.txt;1;2,0;1\na.txt;1;3;\n"
    rows += "a.txt;0;;0\na.txt;;;\neuler244;;32;1\n"
    outcome = run("solve", "--manifest", write("in/mine.csv", rows), "--json")
    assert [row["passed"] for row in outcome.json] == [True, False, True, False, True]
    assert "Expected length 3" in outcome.json[1]["missed"]
    assert outcome.status == 1
    assert run("solve", "--manifest", write("bad.csv", "problem,k\na.txt,x\n")).is_refusal("line 2")


def test_only_levels_in_a_folder_are_levels(write):
    write("in/answers.csv", "problem,permeability,length\na.txt,1,2\n")
    write("in/a.txt", "SPG")
    write("in/b.toml", 'kind = "crossword"\ngrid = ".."\nwords = "words.txt"')
    for name in ("words.txt", "README.md", ".hidden"):
        write(f"in/{name}", "hi")
    for _ in range(2):  # the second time, the first's results lie there too
        outcome = run("solve", "in", "--json", "--csv", "in/results.csv")
        assert [Path(row["problem"]).name for row in outcome.json] == ["a.txt", "b.toml"]
        assert outcome.status == 0
    assert run("solve", "in", "--csv", "in/answers.csv").is_refusal("is an input")
    write("empty/README.md", "hi")
    assert run("solve", "empty").is_refusal("no levels")


def die_on_13(number):
    if number == 13:
        os._exit(1)
    return -number


def test_a_worker_that_dies_costs_only_its_own_row():
    results = dict(Workers(2).run(die_on_13, range(200), "Testing"))
    assert "worker died" in str(results.pop(13))
    assert results == {number: -number for number in range(200) if number != 13}


@pytest.mark.skipif(os.name != "posix", reason="needs signals and named pipes")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_keeps_the_finished_rows_and_the_earlier_file(write, levels, jobs):
    write("out.csv", "earlier")
    os.mkfifo("last.txt")
    arguments = [*TOOLKIT, "solve", levels, "last.txt", "--jobs", jobs, "--csv", "out.csv"]
    process = subprocess.Popen(arguments, stderr=subprocess.PIPE, start_new_session=True)
    with Path("last.txt").open("w"):  # returns once the run has come to this file
        os.killpg(process.pid, signal.SIGINT)
        complaints = process.communicate(timeout=60)[1]
    assert (process.returncode, complaints.count(b"\n")) == (130, 1)
    rows = list(csv.DictReader(Path("out.partial.csv").read_text().splitlines()))
    assert len(rows) >= 30
    assert all(row["length"] == Path(row["problem"]).stem.lstrip("0") for row in rows)
    assert Path("out.csv").read_text() == "earlier"


@pytest.fixture
def dask(write, tmp_path_factory):
    """Starts a scheduler or a worker, in a folder where the levels' names mean nothing."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = str(free.getsockname()[1])
    started = []

    def start(role, folder=None):
        own = ["--port", port, "--dashboard-address", "127.0.0.1:0"]
        if role == "worker":
            own = [start.address, "--nthreads", "1", "--no-nanny"]
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *own]
        command += ["--no-dashboard", "--host", "127.0.0.1"]
        folder = folder or tmp_path_factory.mktemp(role)
        started.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
        return started[-1]

    start.address = f"tcp://127.0.0.1:{port}"
    for number in range(120):
        write(f"levels/{number:03}.txt", samples.cube(16, 0.05, 0.3, number))
    yield start
    for process in started:
        process.kill()
        process.wait()


SOLVE = ["solve", "levels", "-k", "8", "--csv"]


def under_way(address, workers):
    """A run on the cluster that has finished some levels, and has more on every worker."""
    from distributed import Client

    with Client(address, timeout=60) as client:
        client.wait_for_workers(workers, timeout=60)
        command = [*TOOLKIT, *SOLVE, "far.csv", "--cluster", address]
        solving = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        while solving.poll() is None and not (
            client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > 4 * workers
            and all(client.processing().values())
        ):
            time.sleep(0.01)
    assert solving.poll() is None
    return solving


def test_a_cluster_needs_no_shared_disk_and_outlives_a_killed_worker(write, dask):
    _, worker, _ = map(dask, ["scheduler", "worker", "worker"])
    solving = under_way(dask.address, 2)
    worker.kill()
    solving.communicate(timeout=120)
    assert solving.returncode == run(*SOLVE, "near.csv").status
    assert Path("far.csv").read_text() == Path("near.csv").read_text()
    write("words.txt", "hi\nho\n")
    grid = write("grid.toml", 'kind = "crossword"\ngrid = ".."\nwords = "words.txt"')
    assert run("solve", grid, "--cluster", dask.address, "--json").json["path_count"] == "2"


@pytest.mark.parametrize("victim", ["scheduler", "worker"])
def test_a_lost_cluster_ends_with_a_message_and_the_finished_rows(dask, victim):
    processes = {role: dask(role) for role in ("scheduler", "worker")}
    solving = under_way(dask.address, 1)
    processes[victim].kill()
    said = solving.communicate(timeout=120)[1]
    assert (solving.returncode, said.count("\n")) == (2, 2), said
    assert f"{victim} is gone" in said
    rows = list(csv.DictReader(Path("far.partial.csv").read_text().splitlines()))
    assert 0 < len(rows) < 120
    assert not any(row["error"] for row in rows)


@pytest.mark.parametrize("lacking", ["scheduler", "worker"])
def test_a_cluster_that_lacks_toolkit_is_named(write, dask, lacking):
    write("bare/toolkit.py", "raise ImportError('not installed')")
    for role in ("scheduler", "worker"):
        dask(role, "bare" if role == lacking else None)
    outcome = run(*SOLVE, "far.csv", "--cluster", dask.address)
    assert outcome.is_refusal(f"the {lacking}", "cannot import toolkit")


@pytest.mark.skipif(os.name != "posix", reason="needs ulimit")
def test_more_jobs_than_open_files_allow(levels):
    limited = ["sh", "-c", 'ulimit -n 256 && exec "$@"', "sh", *TOOLKIT]
    ended = subprocess.run([*limited, "solve", levels, "--jobs", "32"], capture_output=True)
    assert (ended.returncode, ended.stderr) == (0, b"")


@pytest.mark.parametrize("header", ["problem,lenght", "problem,answer"])
def test_a_manifest_whose_expectations_would_go_unread_is_refused(write, header):
    write("a.txt", "S-G")
    assert run("solve", "--manifest", write("m.csv", f"{header}\na.txt,9\n")).is_refusal(
        "not understood"
    )


def test_every_manifest_in_a_folder_applies_and_none_twice(write):
    write("in/a.txt", "S-G")
    write("in/answers.csv", "problem,length\na.txt,2\n")
    assert len(run("solve", "in", "--manifest", "in/answers.csv", "--json").json) == 1
    write("in/expected.tsv", "problem\tlength\na.txt\t3\n")
    assert [row["passed"] for row in run("solve", "in", "--json").json] == [True, False]


def test_a_column_called_level_does_not_make_a_manifest(write):
    write("in/roads.csv", "from,to,length,level\na,b,1,2\n")
    assert run("graph-stats", "in", "--json").json[0]["kind"] == "graph"
    write("a.txt", "S-G")
    assert (
        run("solve", "--manifest", write("m.csv", "problem,level,length\na.txt,easy,2\n")).status
        == 0
    )


def test_a_folder_is_taken_in_counting_order(write):
    for number in (10, 2, 1):
        write(f"pack/level{number}.txt", "S" + "-" * (number - 1) + "G")
    rows = csv.DictReader(run("solve", "pack", "--csv", "-").out.splitlines())
    assert [row["length"] for row in rows] == ["1", "2", "10"]


UNGUARDED = """
import multiprocessing
import toolkit

multiprocessing.set_start_method("spawn")
print("begun")

def problem(text):
    row = text.strip()

    def moves(at):
        return [("E", at + 1)] if row[at + 1 : at + 2] in (".", "G") else []

    return toolkit.explore(0, moves, lambda at: row[at] == "G")

print(len(toolkit.edits(toolkit.loads("S...G", rules=problem), jobs=2)))
print(len(toolkit.generate_mazes(size=7, count=3, jobs=2)))
"""


def test_workers_need_no_fork_and_no_guard(write):
    for script in ([write("script.py", UNGUARDED)], ["-c", UNGUARDED]):
        ended = subprocess.run([sys.executable, *script], capture_output=True, text=True)
        assert (ended.stdout.split(), ended.stderr) == (["begun", "3", "3"], "")


def test_workers_run_no_file_of_the_working_folder(write):
    write("random.py", "raise SystemExit('this was run')")
    ended = subprocess.run([sys.executable, write("own/a.py", UNGUARDED)], capture_output=True)
    assert (ended.returncode, ended.stderr) == (0, b"")
