"""Rules in another language: the same answers as in Python, and one message for each failure."""

import gc
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import toolkit
from tests.conftest import answer, need, run
from tests.samples import ROOT
from toolkit.reading.own import program

LAVA = ROOT / "examples" / "lava"
LEVELS = LAVA / "levels"
LEVEL = LEVELS / "2.txt"
# Counts from the level's number to 10. Each test puts a fault where it says HERE.
COUNTER = """
import json, os, sys, time
open(f"pid-{os.getpid()}", "w").close()
for line in sys.stdin:
    request = json.loads(line)
    if "level" in request:
        answer = {"start": (request["level"] or "1").strip(), "goal": False}
    elif "look" in request:
        answer = None
    else:
        n = int(request["moves"])
        steps = [("add", n + 1), ("double", 2 * n)] * (n < 10)
        answer = [{"label": label, "state": str(m), "goal": m == 10} for label, m in steps]
        if n == 4:
            HERE
    print(json.dumps(answer), flush=True)
"""


@pytest.fixture
def node():
    return [need(shutil.which("node"), "Node"), str(LAVA / "game.js")]


@pytest.fixture
def counter(write):
    def command(fault="pass"):
        return [sys.executable, str(write("counter.txt", COUNTER.replace("HERE", fault)))]

    return command


def left_running():
    pids = [int(path.name[4:]) for path in Path().glob("pid-*")]
    _, alive = psutil.wait_procs([psutil.Process(p) for p in pids if psutil.pid_exists(p)], 2)
    return [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize(
    "arguments",
    [
        ["solve", LEVELS, "--distinct"],
        ["solve", LEVELS, "--jobs", 2],
        ["solve", "--manifest", LAVA / "manifest.csv"],
        ["solve", LEVEL, "--steps", "--within", 2],
        ["solve", LEVELS / "1.txt", "--spend", "push", "--budget", 1],
        ["paths", LEVELS / "3.txt", "--best", 40],
        ["chokepoints", LEVELS / "3.txt"],
        ["distances", LEVEL],
        ["tradeoff", LEVELS / "1.txt", "--spend", "push"],
        ["edits", LEVEL, "--jobs", 2],
        ["edits", LEVELS / "1.txt", "--needs", "fill"],
        ["stuck", LEVELS],
        ["mechanics", LEVELS],
        ["hints", LEVEL],
        ["check", LEVEL, "ES", "--hint"],
        ["growth", LEVEL],
        ["graph-stats", LEVEL],
        ["compare", LEVEL],
        ["export", LEVEL, "-o", "out/game.csv"],
        ["draw", LEVEL, "--view", "map", "-o", "out/map.svg"],
        ["draw", LEVEL, "-o", "out/level.html"],
        ["draw", LEVELS, "-o", "out/pack.html"],
        ["generate", "like", LEVEL, "--count", 2, "--needs", "fill", "--jobs", 2, "-o", "out"],
    ],
    ids=lambda arguments: " ".join(Path(str(each)).name for each in arguments),
)
def test_the_game_in_javascript_answers_as_that_in_python(arguments, node, tmp_path, monkeypatch):
    def untimed(value):
        if isinstance(value, dict):
            return {key: untimed(each) for key, each in value.items() if "seconds" not in key}
        return [*map(untimed, value)] if isinstance(value, list) else value

    results = []
    for rules in (["--rules", LAVA / "game.py"], ["--rules-command", shlex.join(node)]):
        (folder := tmp_path / str(len(results)) / "out").mkdir(parents=True)
        monkeypatch.chdir(folder.parent)
        outcome = run(*arguments, *rules, "--json")
        assert outcome.status < 2, outcome.err
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
        results.append((outcome.status, untimed(outcome.json), files))
    assert results[0] == results[1]


def test_levels_that_share_a_program_can_be_asked_in_turn(node):
    first = toolkit.load(LEVELS / "3.txt", rules_command=node)
    other = first.origin.level_text.problem_with({(1, 2): "#"})
    in_python = toolkit.load(LEVELS / "3.txt", rules=LAVA / "game.py")
    twin = in_python.origin.level_text.problem_with({(1, 2): "#"})
    for ask in (toolkit.paths_table, toolkit.hints):
        assert ask(first).equals(ask(in_python)) and ask(other).equals(ask(twin))


def test_with_no_level_and_no_look(counter):
    command = counter("answer[0] |= {'cost': 0.5, 'uses': {'fuel': 2}}; answer[1]['cost'] = None")
    assert answer(toolkit.load(rules_command=command)) == (3.5, 2)
    assert toolkit.mechanics(None, rules_command=command)["most"].tolist() == [2]
    assert run("check", "add double add double", "--rules-command", shlex.join(command)).status == 0
    page = run("draw", "--rules-command", shlex.join(command), "-o", "page.html")
    assert "no `look`" in page.err


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("sys.exit('out of cheese')", ["ended with status 1", '{"moves": "4"}', "out of cheese"]),
        ("print('slow', file=sys.stderr); time.sleep(99)", ["no answer", '"4"', "slow", "flush"]),
        ("print('thinking')", ["with thinking, which is no JSON", '{"moves": "4"}']),
        ("print()", ["an empty line"]),
        ("print('[' * 100_000)", ["no JSON"]),
        ("os.close(1); time.sleep(99)", ["closed its output"]),
        ("answer = None", ['Answer [{"label"']),
        ("answer[0]['state'] = 5", ['"state": TEXT']),
        ("answer[0]['costs'] = 5", ["nothing else"]),
        ("answer[0]['goal'] = 'no'", ['"goal": true']),
        ("answer[0] |= {'state': '2', 'goal': True}", ['another "goal"']),
        ("answer[0]['cost'] = -1", ["the cost -1"]),
        ("answer[0]['label'] = 'double'", ["two different moves"]),
        ("answer[0]['label'] = str(time.time())", ["answers differently"]),
        ("answer = {'error': 'bad luck'}", ['{"moves": "4"} with an error: bad luck']),
    ],
)
def test_a_failure_gets_one_message_and_leaves_no_process(fault, words, counter, monkeypatch):
    if "slow" in fault:
        monkeypatch.setattr(program, "SILENT_SECONDS", 2)
    assert run("solve", "--rules-command", shlex.join(counter(fault))).is_refusal(*words)
    gc.collect()
    assert not left_running()


def test_commands_that_cannot_start(write):
    assert run("solve", LEVELS, "--rules-command", "no-such-program x").is_refusal("be started")
    assert run("solve", LEVEL, "--rules-command", "node 'x").is_refusal("open quote")
    assert run("solve", LEVEL, "--rules-command", " ").is_refusal("Name a program")
    assert run("solve", LEVEL, "--rules-command", "a", "--rules", "a.py").is_refusal("Give one")
    shell = f"{shlex.quote(sys.executable)} -c pass > made.txt"
    assert run("solve", LEVELS, "--rules-command", shell).is_refusal("ended with status 0")
    assert not Path("made.txt").exists()


def test_a_crash_costs_one_level_but_ends_edits(counter, write):
    command = shlex.join(counter("sys.exit(3)"))
    rows = run("solve", write("a", "2"), write("b", "5"), "--rules-command", command, "--json").json
    assert "status 3" in rows[0]["error"] and rows[1]["length"] == 1
    crashing = write(
        "game.js", (LAVA / "game.js").read_text().replace("return { error:", "throw {e:")
    )
    level = write("level.txt", "#####\n#S.G#\n#####")
    arguments = "--rules-command", f"{need(shutil.which('node'), 'Node')} {crashing}"
    assert run("edits", level, *arguments, "--legend", "S=floor").is_refusal(
        "status 1", "with the edit open (1, 1)"
    )


def test_an_error_that_no_search_asks_for_does_not_count(counter):
    command = counter("answer = {'error': 'never asked'}")
    assert answer(toolkit.loads("5", rules_command=command)) == (1, 1)


def test_only_the_user_names_code(counter, write):
    command = shlex.join(counter())
    manifest = write("pack.csv", f"problem,rules_command\n{write('a', '1')},{command}\n")
    assert run("solve", "--manifest", manifest).is_refusal("cannot name code")
    toml = write("a.toml", f'kind = "maze"\nfile = "a"\nrules_command = {command!r}')
    assert run("solve", toml).is_refusal("rules_command")
    assert not [*Path().glob("pid-*")]
    for arguments in (["solve", LEVELS], ["generate", "like", LEVEL, "-o", "more"]):
        outcome = run(*arguments, "--rules-command", command, "--cluster", "localhost:1")
        assert outcome.is_refusal("not sent")


def test_a_loop_over_levels_piles_up_no_programs(counter):
    command = counter()
    for start in range(1, 10):
        problem = toolkit.loads(str(start), rules_command=command)
        assert toolkit.shortest_paths(problem).count
    assert len(psutil.Process().children()) < 9
    del problem
    gc.collect()
    assert not left_running()


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("send", ["kill", "killpg"])
def test_no_process_outlives_an_interruption(counter, write, jobs, stop, send):
    fault = "os.fork(); open(f'pid-{os.getpid()}', 'w'); open('busy', 'w'); time.sleep(99)"
    arguments = [write("a", "1"), write("b", "2"), "--rules-command", shlex.join(counter(fault))]
    command = [sys.executable, "-m", "toolkit", "solve", *arguments, "--jobs", str(jobs)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        while not Path("busy").exists():
            assert process.poll() is None
            time.sleep(0.05)
        getattr(os, send)(process.pid, stop)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 128 + stop
    assert not left_running()


def test_chokepoints_names_states_as_hints_does():
    def moves(state):
        return [("E", (state[0] + 1,))]

    line = toolkit.explore((0,), moves, goal=(1,), look=lambda state: ["@.", ".@"][state[0]])
    assert toolkit.chokepoints(line)["state"].tolist() == ["@.", ".@"]
    assert toolkit.hints(line)["state"].tolist() == ["@.", ".@"]
