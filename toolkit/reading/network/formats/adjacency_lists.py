"""A line for each node with its neighbours, or for each edge with a dictionary of attributes."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from unicodedata import normalize

import numpy as np

from toolkit.model import Array
from toolkit.reading.network.dialects import BOTH, GENERAL
from toolkit.reading.network.edges import EdgeTable, GraphBuilder, Values
from toolkit.reading.source import Source

# Below a title, if there is one, all lines are like `a: b c`, `a -> b, c` or `a:`.
NEIGHBOURS = re.compile(r"([^,;|\t]+?)[ \t]*(:(?=\s|$)|->|→)(.*)")
WITH_COLONS = r"\A(.*\n)?((\s*#.*\n)*+\s*[^,;|\t:\n]+?(:(?=\s)|->|→)[^:\n]*(\n|\Z)){2,}+\s*.*\s*\Z"
WITH_ATTRIBUTES = re.compile(r"([^\s,]+|\S+)[ \t,]+(\S+?)(?:[ \t,]+\{(.*)\})?")
ATTRIBUTE = re.compile(
    r"""'([^']*)': (?:np\.\w+\(|Decimal\()?('[^']*'|"[^"]*"|\{[^}]*\}|\[[^\]]*\]|[^,)]*)"""
)
WITH_COST = re.compile(r"\w[(:=][0-9]|^\([^)]*$|[{}]|->")  # as in b(2), b:2 or (b, 2)
HEADER = re.compile(r"(?i)(node|vertex|id|source)\W+((neighbou?rs?|adjacent|adjacency)\W*\d*\W*)+")
COMMENT = re.compile(r"(?:^|(?<=[\s,;|]))#(\S?[^\s,;|:]*).*")
# A node, and then each neighbour with its cost, as in `1 2,5 3,20`.
WITH_COSTS = re.compile(r"([^\s,;:]+)(:?)((?:[ \t]+[^\s,;]+,[0-9]+(?:\.[0-9]+)?)*)")
# Unlike networkx's `.adjlist`, which has each link once.
TYPED_LISTS = GENERAL._replace(doubt="this link is listed under only one of its nodes")


def has_costs(source: Source) -> bool:
    """Return whether the lines are surely lists of `neighbour,cost`. With one pair to a line, they
    are sure only if the nodes are no numbers, and a neighbour has a line of its own."""
    found = _lines_with_pairs(source)
    if any(len(each[3].split()) > 1 for each in found):
        return True
    nodes = {each[1] for each in found if not each[1].isdecimal()}
    neighbours = {each[3].split(",")[0].strip() for each in found}
    return len(nodes) == len(found) and not nodes.isdisjoint(neighbours)


def _lines_with_pairs(source: Source) -> list[re.Match[str]]:
    """Return the first lines that could list neighbours and costs, if most with a comma could."""
    lines = [text.strip() for text in source.text[:20_000].split("\n")]
    lines = [text for text in lines if "," in text and not text.startswith("#")]
    found = [each for each in map(WITH_COSTS.fullmatch, lines) if each]
    return found if 2 * len(found) > len(lines) else []


def _require_no_costs(drawn: GraphBuilder, has_marks: bool, nodes: Collection[str]) -> None:
    """Refuse lists in which a neighbour could be a cost. `nodes` have lines of their own."""
    source = drawn.source
    remedy = "Give each node a line, with spaces between its neighbours, or give a table of edges."
    if not any(node[:1].isdecimal() for node in nodes):  # so a number stands out
        for (_, name), line in zip(drawn.ends, drawn.places, strict=True):
            if re.match(r"[0-9.]+( |$)", name):
                raise source.error(f"{name} could be a node or a cost. {remedy}", line)
    elif len(found := _lines_with_pairs(source)) == len({tail for tail, _ in drawn.ends}):
        is_symmetric = {*drawn.ends} == {(head, tail) for tail, head in drawn.ends}
        if found and not (has_marks and is_symmetric):
            fault = f"{found[0][3].strip()} could be two neighbours, or one with its cost"
            raise source.error(f"{fault}. {remedy}", drawn.places[0])


def read_with_costs(source: Source) -> GraphBuilder:
    drawn = GraphBuilder(source, dialect=TYPED_LISTS, lists_neighbours=True)
    for line, text in _uncommented(source):
        if found := WITH_COSTS.fullmatch(text):
            drawn.nodes.setdefault(found[1], {})
            for other, cost in (pair.split(",") for pair in found[3].split()):
                add_neighbours(drawn, found[1], {other: {"weight": cost}}, line)
        elif drawn.ends or re.search(",[0-9]", text):  # or else it is a title
            raise source.error("expected a node, and then each neighbour,cost. Correct it.", line)
    return drawn


def read_adjacency(source: Source) -> GraphBuilder:
    if has_costs(source):
        return read_with_costs(source)
    drawn, lines = GraphBuilder(source, lists_neighbours=True), list(_uncommented(source))
    marked = {line: found for line, text in lines if (found := NEIGHBOURS.fullmatch(text))}
    has_marks = bool(marked) and all(line in marked for line, _ in lines[1:])
    if has_marks:
        nodes = {found[1] for found in marked.values()}
        rows = {}
        for line, found in marked.items():
            others = found[3].strip().removeprefix("[").removesuffix("]")
            names = [others] if others in nodes else _names(others, _separator(others))
            rows[line] = [found[1], *names]
    else:
        mark = _separator("".join(text for _, text in lines))
        rows = {line: names for line, text in lines if (names := _names(text, mark))}
    named = {name for _, *others in rows.values() for name in others}
    for line, (node, *others) in rows.items():
        if not drawn.nodes and node not in named and HEADER.fullmatch(" ".join(rows[line])):
            continue
        if any(WITH_COST.search(name) for name in others):
            raise source.error(
                "expected a node's neighbours alone. Give costs in a table, or as in `a b,5 c,2`.",
                line,
            )
        add_neighbours(drawn, node, dict.fromkeys(others), line)
    _require_no_costs(drawn, has_marks, [node for node, *_ in rows.values()])
    if has_marks:
        drawn.dialect = TYPED_LISTS
    return drawn


def _uncommented(source: Source) -> Iterator[tuple[int, str]]:
    """Yield each line up to its comment, which begins with a `#` that begins a word."""
    words = Counter[str]()
    for line, text in _lines(source):
        if comment := COMMENT.search(text):
            words[comment[1]] += 1
            if comment[1][:1].isalnum() and words[comment[1]] > 1:
                raise source.error(
                    f"#{comment[1]} could be a node, or begin a comment. Put quotes around a "
                    "node, or a space after the # of a comment.",
                    line,
                )
        if kept := COMMENT.sub("", text).strip():
            yield line, kept


def add_neighbours(
    drawn: GraphBuilder, node: str, others: dict[str, Values | None], line: int
) -> None:
    for name in (node, *others):
        drawn.nodes.setdefault(name, {})
    for other, values in others.items():
        drawn.add_edge(node, other, values or {}, line, None)


def each_link_once(edges: EdgeTable, ways: Array, is_listed_both_ways: bool) -> tuple[Array, bool]:
    """Keep once a two-way link that stands alike under both its nodes. Where all stand under both
    and some differ, each entry still goes one way."""
    entries = edges.sheet.cells.reset_index(drop=True).assign(
        lower=np.minimum(edges.tails, edges.heads), higher=np.maximum(edges.tails, edges.heads)
    )
    are_alike = (entries.duplicated(keep=False) | (edges.tails == edges.heads)).all()
    if (ways == BOTH).all() or (is_listed_both_ways and are_alike):
        return np.where(entries.duplicated(), 0, BOTH), False
    return ways, is_listed_both_ways


def read_with_attributes(source: Source) -> GraphBuilder:
    """Read networkx's edge list, whose lines are like `a b {'weight': 2}`."""
    drawn = GraphBuilder(source)
    for line, text in _lines(source):
        if not (found := WITH_ATTRIBUTES.fullmatch(text)):
            if text.startswith("#"):
                continue
            raise source.error("expected two nodes and then {...}. Correct the line.", line)
        values = {name: value.strip("'\"") for name, value in ATTRIBUTE.findall(found[3] or "")}
        add_neighbours(drawn, found[1], {found[2]: values}, line)
    return drawn


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    for line, text in enumerate(normalize("NFC", source.text).split("\n"), 1):
        if text.strip() and not re.match(r"\s*#(\s|$|/|-)", text):
            yield line, text.strip()


def _separator(text: str) -> str | None:
    """Return what stands between a line's nodes, or None for spaces."""
    return next((mark for mark in "\t;|," if mark in text), None)


def _names(text: str, separator: str | None) -> list[str]:
    return [name for each in text.split(separator) if (name := each.strip(" '\""))]
