"""The docs' examples are run, so they cannot go stale."""

import doctest
import inspect
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import ModuleType

import nbclient
import nbformat
import networkx as nx
import pandas as pd
import pytest

import toolkit
from tests.benchmarks import spaces
from tests.conftest import answer, load_text, run
from tests.samples import ROOT
from toolkit.cli import COMMANDS, HEADINGS
from toolkit.reading.kinds import KINDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize(
    "page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix()
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def output_of(command):
    program, *arguments = shlex.split(command)
    if program == "cat":
        return Path(*arguments).read_text()
    if program == "python":
        return subprocess.run([sys.executable, *arguments], capture_output=True, text=True).stdout
    outcome = run(*arguments)
    assert outcome.status < 2, outcome.err
    return outcome.out.replace("\\", "/")


@each_page
def test_examples_give_what_is_shown(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("LINES", "50")
    for command, shown in re.findall(
        r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.M
    ):
        printed = output_of(command)
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
    for command in re.findall("^toolkit .*", "".join(blocks(page, "sh")), re.M):
        output_of(command)
    for problem in blocks(page, "toml"):
        assert answer(load_text(problem))[1]
    session = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    assert not doctest.DocTestRunner().run(session).failed


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ("water_jugs", "6 moves: fill large, pour into small, empty small, pour into small, "),
        ("priced_jugs", "0.9 for the water: fill small, pour into large, fill small, "),
        ("turns", "2010 points, in 1 way, over 11 tiles\n"),
        ("hanoi", "13 moves, in 40 ways\n"),
        ("word_ladder", "4 ladders, all through:\ncold cord warm\n"),
    ],
)
def test_the_linked_examples_give_their_answers(script, shown, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert output_of(f"python examples/{script}.py").startswith(shown)


@pytest.mark.parametrize(("name", "expected"), [("top-spin", (29, 1)), ("loopover", (8, 1152))])
def test_the_linked_puzzles_agree_with_a_plain_search(name, expected):
    file = ROOT / "examples" / f"{name}.toml"
    plain = spaces.script(lambda: spaces.plain_rules(lambda: spaces.from_file(file)))
    assert answer(toolkit.load(file)) == plain == expected


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text(
            "utf-8"
        ).lower().replace("-", " ").replace("?", "").replace(".", "")


@pytest.mark.parametrize("name", toolkit.__all__)
def test_each_public_name_lists_its_parameters_and_has_an_example(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    public = getattr(toolkit, name)
    text, known = inspect.getdoc(public), {"toolkit": toolkit, "nx": nx, "pd": pd}
    if inspect.isfunction(public):
        listed = text[text.index("Parameters\n") : text.index("Returns\n")]
        names = {
            word
            for line in re.findall(r"(?m)^\S[^:\n]*", listed)
            for word in re.findall(r"\w+", line)
        }
        assert names >= set(inspect.signature(public).parameters)
    session = doctest.DocTestParser().get_doctest(text, known, name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert attempted and not failed


@pytest.mark.parametrize("module", ["", ".search.arrays", ".search.amounts"])
def test_the_examples_of_modules(module):
    failed, attempted = doctest.testmod(import_module(f"toolkit{module}"))
    assert attempted and not failed


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_docs(command):
    assert "Usage" in run(command, "--help").out
    assert f"`{command}`" in (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")


@pytest.fixture
def counter_kind():
    """The kind that the architecture's guide adds."""
    names = {}
    for code in blocks(ROOT / "docs" / "architecture.md", "python")[:2]:
        exec(code.replace("from toolkit.problems.counter import Counter", ""), names)
    KINDS.append(names["KIND"])
    yield
    KINDS.pop()


def test_the_guide_adds_a_kind_that_every_command_takes(write, counter_kind):
    file = write("ten.toml", 'kind = "counter"\ntarget = 10')
    assert run("solve", file, "--json").json["path_count"] == "2"
    assert run("solve", file, "--double-cost", 3, "--json").json["length"] == 7
    assert "What doubling costs" in run("help", "files").out
    plain = [[name] for name in ("graph-stats", "paths", "chokepoints", "distances", "compare")]
    for name, *rest in [
        *plain,
        ["check", "add double add double"],
        ["draw", "-o", "a.html"],
        ["export", "-o", "a.gexf"],
    ]:
        assert run(name, file, *rest).status == 0


def test_the_guide_adds_a_question_that_every_kind_answers(monkeypatch):
    question, command = blocks(ROOT / "docs" / "architecture.md", "python")[2:]
    for name, code in (("questions.forks", question), ("cli.forks", command)):
        monkeypatch.setitem(sys.modules, f"toolkit.{name}", module := ModuleType(name))
        exec(code, module.__dict__)
    monkeypatch.setitem(HEADINGS["More"], "forks", "forks")
    monkeypatch.setitem(COMMANDS, "forks", "More")
    forks = sys.modules["toolkit.questions.forks"].forks
    assert forks(nx.star_graph(3), start=1, goal=2).to_numpy().tolist() == [[0, 3]]
    assert run("forks", "8-puzzle", "--least", 5, "--csv", "-").out == "state,moves\n"
    assert "1 state" in run("forks", "-", input="S.G\n#.#\n").out


def test_the_walkthrough_runs_in_jupyter_and_each_cell_shows_a_picture_or_a_table():
    notebook = nbformat.read(ROOT / "examples" / "walkthrough.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=120).execute(cwd=ROOT / "examples")
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [len(cell.outputs) for cell in cells] == [1] * len(cells)
    shown = [re.search("<(svg|table)", cell.outputs[0].data["text/html"])[1] for cell in cells]
    assert (shown.count("svg"), shown.count("table")) == (4, 5)


def test_each_call_gives_what_the_networkx_call_beside_it_does():
    graph = nx.Graph((a, b, {"km": km}) for a, b, km in ["ab1", "bc2", "ac4", "cd1", "bd6"])
    nx.set_edge_attributes(
        graph, {edge: int(graph.edges[edge]["km"]) for edge in graph.edges}, "km"
    )
    names = {"nx": nx, "toolkit": toolkit, "islice": islice, "G": graph, "a": "a", "b": "d"}
    names["c"] = "c"
    text = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    calls = re.findall(r"(?m)^\| `(.*nx\..*)` \| `(.*)` \|$", text)
    assert len(calls) >= 7
    for both in calls:
        results = [eval(call, names) for call in both]
        theirs, ours = ([*each] if hasattr(each, "__next__") else each for each in results)
        assert ours == theirs, both
