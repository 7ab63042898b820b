"""A line for each node with its neighbours, or for each edge with a dictionary of attributes."""

import re
from collections.abc import Iterator

from toolkit.files.source import Source
from toolkit.problems.graph.edges import Drawn, Values

# Below a title, if there is one, all lines are like `a: b c`, `a -> b, c` or `a:`.
NEIGHBOURS = re.compile(r"([^,;|\t]+?)[ \t]*(:(?=\s|$)|->|→)(.*)")
WITH_COLONS = r"\A(.*\n)?\s*((#.*|[^,;|\t:\n]+?(:(?=\s)|->|→)[^:\n]*)(\n\s*|\Z)){2,}+(.*)\Z"
WITH_ATTRIBUTES = re.compile(r"([^\s,]+|\S+)[ \t,]+(\S+?)(?:[ \t,]+\{(.*)\})?")
ATTRIBUTE = re.compile(
    r"""'([^']*)': (?:np\.\w+\(|Decimal\()?('[^']*'|"[^"]*"|\{[^}]*\}|\[[^\]]*\]|[^,)]*)"""
)
WITH_COST = re.compile(r"\w[(:=][0-9]|^\([^)]*$|[{}]|->")  # as in b(2), b:2 or (b, 2)
ONE_SIDED = "some links are listed under one of their nodes only"


def read_adjacency(source: Source) -> Drawn:
    drawn, lines = Drawn(source), list(_lines(source))
    marked = [NEIGHBOURS.fullmatch(text) for _, text in lines]
    has_marks = all(marked[1:]) and any(marked)
    for (line, text), found in zip(lines, marked, strict=True):
        if has_marks and not found:
            continue  # a title
        node, *others = (
            [found[1], *_names(found[3])] if found and has_marks else _names(text) or [""]
        )
        if any(WITH_COST.search(name) for name in others):
            raise source.error("expected a node's neighbours alone. Give costs in a table.", line)
        add_neighbours(drawn, node, dict.fromkeys(others), line)
    if has_marks:
        doubt_if_one_sided(drawn)
    return drawn


def add_neighbours(drawn: Drawn, node: str, others: dict[str, Values | None], line: int) -> None:
    for name in (node, *others):
        drawn.nodes.setdefault(name, {})
    for other, values in others.items():
        drawn.add_edge(node, other, values or {}, line, None)


def doubt_if_one_sided(drawn: Drawn) -> None:
    links = dict(zip(drawn.ends, drawn.values, strict=True))
    if any(links.get((head, tail)) != values for (tail, head), values in links.items()):
        drawn.direction_doubt = ONE_SIDED


def read_with_attributes(source: Source) -> Drawn:
    """networkx's edge list: `a b {'weight': 2}`."""
    drawn = Drawn(source)
    for line, text in _lines(source):
        if not (found := WITH_ATTRIBUTES.fullmatch(text)):
            raise source.error("expected two nodes and then {...}. Correct the line.", line)
        values = {name: value.strip("'\"") for name, value in ATTRIBUTE.findall(found[3] or "")}
        add_neighbours(drawn, found[1], {found[2]: values}, line)
    return drawn


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    for line, text in enumerate(source.text.split("\n"), 1):
        if text.strip() and not re.match(r"\s*#(\s|$|/|-)", text):
            yield line, text.strip()


def _names(text: str) -> list[str]:
    """Split at commas and their like, or else at spaces."""
    text = text.strip().removeprefix("[").removesuffix("]")
    names = text.split(next((mark for mark in "\t;|," if mark in text), None))
    return [name for each in names if (name := each.strip(" '\""))]
