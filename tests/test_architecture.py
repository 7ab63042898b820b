"""Data moves one way, generic code knows no kind, and only the command line prints or has flags."""

import ast
import re
import subprocess
import sys

import networkx as nx
import pytest

import toolkit
from tests.samples import ROOT
from toolkit.reading.kinds import KINDS, kind_names
from toolkit.reading.loading import load_options

BASICS = {"display", "errors", "files", "notes", "progress", "type_names", "wording"}
# Each may import those before it, and the basics.
LAYERS = ["results", "search", "model", "analysis", "problems", "reading", "writing", "batch"]
LAYERS += ["questions", "pictures", "generate", "contests"]
MAY_IMPORT = {
    **{name: {"errors"} for name in sorted(BASICS)},
    "suggestions": BASICS,
    **{layer: {*BASICS, *LAYERS[:at]} for at, layer in enumerate(LAYERS)},
}
MAY_IMPORT["problems"].remove("analysis")  # a kind only describes its graph
MODULES = [path.relative_to(ROOT / "toolkit") for path in sorted((ROOT / "toolkit").rglob("*.py"))]
GENERIC = [layer for layer in (*LAYERS, "cli") if layer not in ("problems", "generate", "contests")]
KIND_MODULES = [*(kind.read.__module__.rpartition(".")[2] for kind in KINDS), "own"]
OF_ONE_KIND = (
    "reading/kinds.py",
    "reading/recognising.py",
    *(f"reading/{name}{end}" for name in KIND_MODULES for end in ("/", ".py")),
    *(f"{layer}/org/" for layer in ("writing", "questions", "cli")),
    *(f"cli/{name}.py" for name in ("__init__", "generate", "scenarios")),
    *(f"cli/{name}.py" for name in ("prints", "spy", "compression", "tour")),
)
# Looks are the vocabulary in which kinds describe themselves, and JSON has trees of its own.
MAY_NAME_THINGS = (
    "pictures/",
    "model/looks.py",
    "reading/tables/formats/records.py",
    "reading/boards.py",
    "reading/kind.py",
    "reading/option_types.py",
)
WORDS = re.compile(
    r"(?i)maze|permeab|checksum|employee|(?<!context)manager|crossword|sokoban|\btiles\b"
)


def source(module):
    return (ROOT / "toolkit" / module).read_text(encoding="utf-8")


def nodes(text):
    """All but docstrings."""
    found = list(ast.walk(ast.parse(text)))
    docstrings = {id(node.value) for node in found if isinstance(node, ast.Expr)}
    return [n for n in found if id(n) not in docstrings or not isinstance(n, ast.Constant)]


def imports(text):
    for node in nodes(text):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def layer_of(module):
    return module.parts[0].removesuffix(".py")


def knowledge_of_kinds(text, by_word=True):
    layers = ("problems", "reading", "writing", "questions")
    homes = [["contests"], *([layer, name] for layer in layers for name in KIND_MODULES[:-1])]
    for name in imports(text):
        if any(name[: len(home) + 1] == ["toolkit", *home] for home in homes):
            yield ".".join(name)
    for node in nodes(text):
        if isinstance(node, ast.Compare | ast.Match):
            sides = (
                [node.subject] if isinstance(node, ast.Match) else [node.left, *node.comparators]
            )
            yield from (
                side for side in map(ast.unparse, sides) if re.search(r"(?<!dtype\.)kind$", side)
            )
        if isinstance(node, ast.keyword) and node.arg == "kind":
            yield from {getattr(node.value, "value", None)} & {*kind_names()}
        for field in ("id", "attr", "arg", "name", "value") if by_word else ():
            if isinstance(word := getattr(node, field, None), str) and WORDS.search(word):
                yield word


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way_and_nothing_prints_or_names_a_flag(layer):
    for module in (module for module in MODULES if layer_of(module) == layer):
        imported, found = list(imports(source(module))), nodes(source(module))
        own = {name[1] for name in imported if name[0] == "toolkit"}
        assert own <= {layer, *MAY_IMPORT[layer]}, module
        assert not {name[0] for name in imported} & {"typer", "rich"}, module
        called = {ast.unparse(node.func) for node in found if isinstance(node, ast.Call)}
        assert not called & {"print", "sys.exit", "exit"}, module
        sentences = [n.value for n in found if isinstance(n, ast.Constant) and " " in str(n.value)]
        assert not re.search(r"(?<![-\w])--[a-z]{2}| -k\b", " ".join(map(str, sentences))), module


def test_no_modules_import_each_other_in_a_circle():
    """Imports within functions, and those for type checkers alone, count too."""
    names = {".".join(["toolkit", *path.with_suffix("").parts]): path for path in MODULES}
    names = {name.removesuffix(".__init__"): path for name, path in names.items()}
    graph = nx.DiGraph()
    for name, path in names.items():
        for parts in imports(source(path)):
            longest_first = (".".join(parts[:end]) for end in range(len(parts), 0, -1))
            graph.add_edge(name, next((each for each in longest_first if each in names), ""))
    graph.remove_node("")
    assert [each for each in nx.strongly_connected_components(graph) if len(each) > 1] == []


def test_every_layer_has_a_rule():
    assert set(map(layer_of, MODULES)) == {*MAY_IMPORT, "cli", "__init__", "__main__"}


@pytest.mark.parametrize("layer", GENERIC)
def test_generic_code_knows_no_kind(layer):
    for module in (module.as_posix() for module in MODULES if layer_of(module) == layer):
        if not module.startswith(OF_ONE_KIND):
            by_word = not module.startswith(MAY_NAME_THINGS)
            assert not [*knowledge_of_kinds(source(module), by_word)], module


@pytest.mark.parametrize(
    "leak",
    [
        "from toolkit.problems.maze.rules import Maze",
        "from toolkit.problems import network",
        "def late():\n    import toolkit.reading.org.chart",
        "if 'graph' == problem.kind: pass",
        "match problem.kind:\n    case 'org': pass",
        "load(file, kind='graph')",
        "columns = ['permeability']",
        "budget = reading.permeability",
    ],
)
def test_such_a_leak_would_be_seen(leak):
    assert [*knowledge_of_kinds(leak)]


def test_solving_a_maze_imports_no_slow_library():
    script = (
        "import sys; from toolkit.cli import app\n"
        "app(['solve', 'examples/maze.txt'], standalone_mode=False)\n"
        "sys.exit(' '.join({'pandas', 'networkx', 'PIL', 'openpyxl'} & set(sys.modules)) or 0)"
    )
    ended = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_every_option_that_a_message_names_exists():
    known = {*load_options(), "goal", "source", "target", "all"}
    for module in MODULES:
        is_public = module.parts[0] == "cli"
        for node in nodes(source(module)):
            if isinstance(node, ast.FunctionDef) and (is_public or node.name in toolkit.__all__):
                known |= {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
            if isinstance(node, ast.AnnAssign) and is_public:
                known.add(ast.unparse(node.target))
    for module in MODULES:
        texts = [str(n.value) for n in nodes(source(module)) if isinstance(n, ast.Constant)]
        assert set(re.findall("`([a-z_]+)=", " ".join(texts))) <= known, module
    with pytest.raises(toolkit.InputError, match=r"no option 'starts'\. Did you mean 'start'"):
        toolkit.shortest_paths(toolkit.load("8-puzzle"), starts=[1, 2])
