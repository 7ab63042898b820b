"""A line for each node with its neighbours, or for each edge with a dictionary of attributes."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from unicodedata import normalize

import numpy as np

from toolkit.model import Array
from toolkit.reading.network.dialects import BOTH, GENERAL, NEITHER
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
WITH_COSTS = re.compile(r"(?P<node>[^\s,;:]+):?(?P<pairs>(?:[ \t]+[^\s,;]+,[0-9]+(?:\.[0-9]+)?)*)")
# Unlike networkx's `.adjlist`, which has each link once.
FULL_ADJACENCY = GENERAL._replace(one_way_reason="this link is listed under only one of its nodes")


def has_costs(source: Source) -> bool:
    """Return whether the lines are surely lists of `neighbour,cost`. With one pair to a line, they
    are sure only if the nodes are no numbers, and a neighbour has a line of its own."""
    matches = _lines_with_pairs(source)
    if any(len(match["pairs"].split()) > 1 for match in matches):
        return True
    nodes = {match["node"] for match in matches if not match["node"].isdecimal()}
    neighbours = {match["pairs"].split(",")[0].strip() for match in matches}
    return len(nodes) == len(matches) and not nodes.isdisjoint(neighbours)


def _lines_with_pairs(source: Source) -> list[re.Match[str]]:
    """Match the file's opening lines against the form `a b,5 c,2`. Return the matches if most of
    the lines that have a comma fit, and else an empty list."""
    lines = [text.strip() for text in source.text[:20_000].split("\n")]
    lines = [text for text in lines if "," in text and not text.startswith("#")]
    matches = [match for match in map(WITH_COSTS.fullmatch, lines) if match]
    return matches if 2 * len(matches) > len(lines) else []


def _require_no_costs(builder: GraphBuilder, has_colons: bool, nodes: Collection[str]) -> None:
    """Raise an error if what was read as a neighbour could be a cost: the 5 in `a b 5`, or in `1
    2,5`. `nodes` are those that begin a line, and `has_colons` means lines like `a: b c`."""
    source = builder.source
    remedy = "Give each node a line, with spaces between its neighbours, or give a table of edges."
    if not any(node[:1].isdecimal() for node in nodes):  # so a number stands out
        for (_, name), line in zip(builder.ends, builder.places, strict=True):
            if re.match(r"[0-9.]+( |$)", name):
                raise source.error(f"{name} could be a node or a cost. {remedy}", line)
    elif len(matches := _lines_with_pairs(source)) == len({tail for tail, _ in builder.ends}):
        # Every node's line fits `1 2,5`. Only colons and links listed both ways rule out costs.
        is_symmetric = {*builder.ends} == {(head, tail) for tail, head in builder.ends}
        if matches and not (has_colons and is_symmetric):
            fault = f"{matches[0]['pairs'].strip()} could be two neighbours, or one with its cost"
            raise source.error(f"{fault}. {remedy}", builder.places[0])


def read_with_costs(source: Source) -> GraphBuilder:
    """Read lines such as `a b,5 c,2`: a node, and then each neighbour with the cost to it."""
    builder = GraphBuilder(source, dialect=FULL_ADJACENCY, lists_neighbours=True)
    for line, text in _uncommented(source):
        if match := WITH_COSTS.fullmatch(text):
            builder.nodes.setdefault(match["node"], {})
            for neighbour, cost in (pair.split(",") for pair in match["pairs"].split()):
                add_neighbours(builder, match["node"], {neighbour: {"weight": cost}}, line)
        elif builder.ends or re.search(",[0-9]", text):  # or else it is a title
            raise source.error("expected a node, and then each neighbour,cost. Correct it.", line)
    return builder


def read_adjacency(source: Source) -> GraphBuilder:
    """Read lines such as `a: b c` or `a -> b, c`, or else lines such as `a b c`."""
    if has_costs(source):
        return read_with_costs(source)
    builder, lines = GraphBuilder(source, lists_neighbours=True), list(_uncommented(source))
    colon_lines = {line: match for line, text in lines if (match := NEIGHBOURS.fullmatch(text))}
    has_colons = bool(colon_lines) and all(line in colon_lines for line, _ in lines[1:])
    # First split the lines. `rows` maps a line's number to its node and then its neighbours.
    if has_colons:
        nodes = {match[1] for match in colon_lines.values()}
        rows = {}
        for line, match in colon_lines.items():
            neighbours = match[3].strip().removeprefix("[").removesuffix("]")
            names = (
                [neighbours]
                if neighbours in nodes
                else _split_names(neighbours, _separator(neighbours))
            )
            rows[line] = [match[1], *names]
    else:
        separator = _separator("".join(text for _, text in lines))
        rows = {line: names for line, text in lines if (names := _split_names(text, separator))}
    # Then add the edges, passing over a header such as `node neighbours`.
    all_neighbours = {name for _, *neighbours in rows.values() for name in neighbours}
    for line, (node, *neighbours) in rows.items():
        if (
            not builder.nodes
            and node not in all_neighbours
            and HEADER.fullmatch(" ".join(rows[line]))
        ):
            continue
        if any(WITH_COST.search(name) for name in neighbours):
            raise source.error(
                "expected a node's neighbours alone. Give costs in a table, or as in `a b,5 c,2`.",
                line,
            )
        add_neighbours(builder, node, dict.fromkeys(neighbours), line)
    _require_no_costs(builder, has_colons, [node for node, *_ in rows.values()])
    if has_colons:
        builder.dialect = FULL_ADJACENCY
    return builder


def _uncommented(source: Source) -> Iterator[tuple[int, str]]:
    """Yield each line's number, and its text up to any word that begins with `#`. Raise an error
    if the same `#word` occurs twice, since it may then be a node."""
    words = Counter[str]()
    for line, text in _numbered_lines(source):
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
    builder: GraphBuilder, node: str, neighbours: dict[str, Values | None], line: int
) -> None:
    """Add an edge from a node to each neighbour, with its attributes, and any node that is new."""
    for name in (node, *neighbours):
        builder.nodes.setdefault(name, {})
    for neighbour, values in neighbours.items():
        builder.add_edge(node, neighbour, values or {}, line, None)


def drop_mirrored_entries(
    edges: EdgeTable, directions: Array, is_listed_both_ways: bool
) -> tuple[Array, bool]:
    """Drop the second entry of each two-way link that is listed under both its nodes.

    Return the new directions and `is_listed_both_ways`. If every link is listed twice but the
    attributes of some differ, nothing changes, and each entry goes one way.
    """
    # Each entry's attributes and its ends in sorted order, so that a mirrored entry is a duplicate.
    entries = edges.sheet.cells.reset_index(drop=True).assign(
        lower=np.minimum(edges.tails, edges.heads), higher=np.maximum(edges.tails, edges.heads)
    )
    are_alike = (entries.duplicated(keep=False) | (edges.tails == edges.heads)).all()
    if (directions == BOTH).all() or (is_listed_both_ways and are_alike):
        return np.where(entries.duplicated(), NEITHER, BOTH), False
    return directions, is_listed_both_ways


def read_with_attributes(source: Source) -> GraphBuilder:
    """Read networkx's edge list, whose lines are like `a b {'weight': 2}`."""
    builder = GraphBuilder(source)
    for line, text in _numbered_lines(source):
        if not (match := WITH_ATTRIBUTES.fullmatch(text)):
            if text.startswith("#"):
                continue
            raise source.error("expected two nodes and then {...}. Correct the line.", line)
        values = {name: value.strip("'\"") for name, value in ATTRIBUTE.findall(match[3] or "")}
        add_neighbours(builder, match[1], {match[2]: values}, line)
    return builder


def _numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Yield the number and stripped text of each line that is not empty or plainly a comment."""
    for line, text in enumerate(normalize("NFC", source.text).split("\n"), 1):
        if text.strip() and not re.match(r"\s*#(\s|$|/|-)", text):
            yield line, text.strip()


def _separator(text: str) -> str | None:
    """Return what stands between a line's nodes, or None for spaces."""
    return next((mark for mark in "\t;|," if mark in text), None)


def _split_names(text: str, separator: str | None) -> list[str]:
    return [name for part in text.split(separator) if (name := part.strip(" '\""))]
