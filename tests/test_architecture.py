"""Data moves one way, and only the command line prints."""

import ast

import pytest

import toolkit
from tests.samples import ROOT

BASICS = {"errors", "notes", "progress", "wording"}
MAY_IMPORT = {
    **{name: set() for name in sorted(BASICS)},
    "files": BASICS,
    "model": BASICS,
    "problems": {*BASICS, "files", "model", "reports"},
    "analysis": {*BASICS, "model"},
    "contests": {*BASICS, "files", "problems", "analysis"},
    "tour": {*BASICS, "files", "model"},
    "reports": {*BASICS, "files", "model", "problems", "analysis", "tour"},
    "batch": {*BASICS, "files", "model", "problems", "analysis", "reports"},
    "generate": {*BASICS, "files", "model", "problems", "analysis", "reports", "batch"},
}
MODULES = [path.relative_to(ROOT / "toolkit") for path in sorted((ROOT / "toolkit").rglob("*.py"))]


def nodes(module):
    return ast.walk(ast.parse((ROOT / "toolkit" / module).read_text(encoding="utf-8")))


def imports(module):
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def layer_of(module):
    return module.parts[0].removesuffix(".py")


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way_and_nothing_prints(layer):
    for module in (module for module in MODULES if layer_of(module) == layer):
        imported = list(imports(module))
        assert {name[1] for name in imported if name[0] == "toolkit"} <= {
            layer,
            *MAY_IMPORT[layer],
        }, module
        assert not {name[0] for name in imported} & {"typer", "rich"}, module
        called = {ast.unparse(node.func) for node in nodes(module) if isinstance(node, ast.Call)}
        assert not called & {"print", "sys.exit", "exit"}, module


def test_every_layer_has_a_rule():
    assert set(map(layer_of, MODULES)) == {*MAY_IMPORT, "cli", "__init__", "__main__"}


def test_no_code_outside_problems_asks_for_the_kind():
    for module in (module for module in MODULES if layer_of(module) != "problems"):
        compared = [
            ast.unparse(node.left) for node in nodes(module) if isinstance(node, ast.Compare)
        ]
        assert not any(left.endswith("kind") for left in compared), module


@pytest.mark.parametrize("name", toolkit.__all__)
def test_each_public_name_is_there_and_explained(name):
    assert getattr(toolkit, name).__doc__
