"""DIMACS and Pajek, whose nodes are numbered from 1."""

import re
from collections.abc import Iterator

from toolkit.model import MAX_STATES
from toolkit.reading.network.dialects import BOTH, FORWARD
from toolkit.reading.network.edges import GraphBuilder
from toolkit.reading.source import Source

PAJEK_DIRECTIONS = {"*arcs": FORWARD, "*arcslist": FORWARD, "*edges": BOTH, "*edgeslist": BOTH}
DRAWING = re.compile("(?i)[cpwsal]|ap|l[prca]|lphi|fos|font|[hak][12]")
TIMES = re.compile(r"\[[-0-9*, ]+\]")
RELATION = re.compile(r"^\s*(?:\*\w+\s*:\s*|(?=[0-9]+:))([0-9]+)")  # `*Arcs :1`, or `1: 2 3`
PAJEK_SECTIONS = ("*network", "*vertices", "*matrix", *PAJEK_DIRECTIONS)


def read_dimacs(source: Source) -> GraphBuilder:
    """Read a DIMACS shortest-path file: a line `p sp NODES ARCS`, and then `a FROM TO COST` for
    each one-way arc. Lines that begin with `c` are comments."""
    builder = GraphBuilder(source)
    arc_count = None
    for line, text in enumerate(source.text.lower().split("\n"), 1):
        match text.split():
            case ["a", tail, head, cost] if arc_count is not None:
                builder.add_edge(tail, head, {"weight": cost}, line, FORWARD)
            case ["p", "sp", nodes, count] if re.fullmatch("[0-9]{1,16}", nodes + count):
                number_nodes(builder, nodes, line)
                arc_count = int(count)
            case [first, *_] if not first.startswith("c"):
                expected = "p sp NODES ARCS" if arc_count is None else "a FROM TO COST"
                raise source.error(f"expected `{expected}`, or a comment after `c`.", line)
    if arc_count is not None and arc_count != len(builder.ends):
        raise source.error(
            f"the `p` line promises {arc_count} arcs, and the file has {len(builder.ends)}. "
            "Get the whole file, or correct that line."
        )
    return builder


def read_pajek(source: Source) -> GraphBuilder:
    """Read a Pajek file. A line such as `*Vertices 5`, `*Arcs`, `*Edges` or `*Matrix` begins a
    section, and says how to read the lines below it. If any edge has a weight, the others get 1."""
    builder = GraphBuilder(source)
    section = ""
    row = 0
    for line, words in _pajek_lines(source):
        if words[0].startswith("*"):
            section = words[0].lower()
            row = 0
            if section not in PAJEK_SECTIONS:
                raise source.error(f"{words[0]} is not read. Save the network alone.", line)
            if section == "*vertices":
                number_nodes(builder, "".join(words[1:2]), line)
        elif section == "*vertices" and words[0] in builder.nodes:
            position = dict(zip("xy", words[2:], strict=False))
            builder.nodes[words[0]] = {"label": "".join(words[1:2]), **position}
        elif section == "*matrix" and len(words) == len(builder.nodes):
            row += 1
            for column, cost in enumerate(words, 1):
                if cost.strip("0."):  # a zero is no edge
                    builder.add_edge(str(row), str(column), {"weight": cost}, line, FORWARD)
        elif section.endswith("list"):
            for head in words[1:]:
                builder.add_edge(words[0], head, {}, line, PAJEK_DIRECTIONS[section])
        elif section in PAJEK_DIRECTIONS and len(words) > 1:
            builder.add_edge(
                words[0], words[1], _pajek_values(words[2:]), line, PAJEK_DIRECTIONS[section]
            )
        elif section:
            raise source.error(f"this line does not fit under {section}. Correct it.", line)
    if section == "*matrix" and row != len(builder.nodes):
        raise source.error(
            f"the matrix has {row} rows for {len(builder.nodes)} nodes. Complete it."
        )
    if any("weight" in values for values in builder.values):
        builder.values = [{"weight": "1"} | values for values in builder.values]
    return builder


def _pajek_lines(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and words of each line that is no comment. Refuse a file with time
    intervals or with several relations (sets of edges), since it holds more than one network."""
    relations: set[str] = set()
    for line, text in enumerate(source.text.split("\n"), 1):
        if text.lstrip().startswith("%"):
            continue
        if times := TIMES.search(re.sub('"[^"]*"', "", text)):
            raise source.error(
                f"{times[0]} says when this exists, and times are not read. Save one moment.", line
            )
        relations.update(RELATION.findall(text))
        if len(relations) > 1:
            raise source.error("a second relation begins. Save the one that is meant.", line)
        words = [word.strip('"') for word in re.findall(r'"[^"]*"|\S+', text)]
        if words and re.fullmatch("[0-9]+:", words[0]):
            del words[0]  # the relation's number
        if words:
            yield line, words


def _pajek_values(words: list[str]) -> dict[str, str]:
    """Read what follows an edge's ends: a cost, if there is one, and then names with values. Those
    that say how the edge is drawn, as `c Blue` does, are left out."""
    values = {}
    if words and not words[0].isalpha():
        values["weight"] = words[0]
        words = words[1:]
    pairs = zip(words[::2], words[1::2], strict=False)
    return values | {name: value for name, value in pairs if not DRAWING.fullmatch(name)}


def number_nodes(builder: GraphBuilder, count: str, line: int) -> None:
    """Give the graph the nodes "1" to `count`, which is the text that the file has on `line`.
    Refuse an absurd count, or a graph that has nodes already."""
    if builder.nodes:
        raise builder.source.error("a second graph begins. Keep one graph in a file.", line)
    most = max(MAX_STATES, len(builder.source.data))
    if not re.fullmatch("[0-9]{1,16}", count) or int(count) > most:
        raise builder.source.error(f"there cannot be {count!r} nodes. Correct the number.", line)
    builder.nodes = {str(number): {} for number in range(1, int(count) + 1)}
