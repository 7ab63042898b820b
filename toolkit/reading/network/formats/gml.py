"""GML: keys and values, in nested brackets."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from toolkit.reading.network.dialects import BOTH, FORWARD
from toolkit.reading.network.edges import GraphBuilder, direction_of_arrows
from toolkit.reading.source import Source

DIRECTIONS = {"0": BOTH, "false": BOTH, "1": FORWARD, "true": FORWARD}
DRAWING = ("graphics", "labelgraphics", "edgeanchor")  # these cannot change an answer


def read_gml(source: Source) -> GraphBuilder:
    """Read `graph [ node [ id 1 ] edge [ source 1 target 2 ] ]`.

    Blocks arrive as they close, so an inner one comes before the node or edge that holds it, and
    its values wait for that. The graph comes last, and gives its direction to the edges that
    have none.
    """
    builder = GraphBuilder(source)
    graphs = 0
    from_yed = "yFiles" in source.text[:200]
    by_arrows = None  # the directions that yEd's arrowheads give the present edge
    nested_values: dict[str, str] = {}  # the values of the blocks within the present edge
    position: dict[str, str] = {}  # of the present node
    for path, values, line in _blocks(source):
        if graphs and path[0] == "graph":
            raise source.error("a second graph has begun. Keep one graph in a file.", line)
        if path == ["graph"]:
            graphs += 1
            if (default := DIRECTIONS.get(values.get("directed", "0").lower())) is None:
                raise source.error(f"directed is {values['directed']!r}. Write 0 or 1.", line)
            builder.directions = [stated or default for stated in builder.directions]
        elif from_yed and path == ["graph", "edge", "graphics"]:
            by_arrows = direction_of_arrows(
                *(values.get(f"{end}arrow", "none") for end in ("source", "target"))
            )
        elif path[:2] == ["graph", "edge"] and path[2:] and path[2] not in DRAWING:
            nested_values |= {" ".join([*path[2:], key]): value for key, value in values.items()}
        elif path[0] == "graph" and path[1:] and path[-1] in ("graph", "hyperedge"):
            raise source.error(f"a {path[-1]} within a graph is not read. Flatten it.", line)
        elif path == ["graph", "node", "graphics"]:
            position = {axis: values[axis] for axis in "xy" if axis in values}
        elif path == ["graph", "node"]:
            builder.add_node(values.get("id"), position | values, line)
            position = {}
        elif path == ["graph", "edge"]:
            ends = values.pop("source", ""), values.pop("target", "")
            stated = DIRECTIONS.get(values.pop("directed", "").lower())
            builder.add_edge(*ends, values | nested_values, line, by_arrows or stated)
            by_arrows = None
            nested_values = {}
    return builder


def _blocks(source: Source) -> Iterator[tuple[list[str], dict[str, str], int]]:
    """Yield each `key [ ... ]` as it closes: the keys that lead to it, its plain values, and its
    line."""
    # A stack of the open blocks: the key, the values so far and the first line of each.
    blocks: list[tuple[str, dict[str, str], int]] = [("", {}, 1)]
    key, line = None, 1  # `key` has been read, and waits for its value
    for token in re.findall(r'"[^"]*"|#.*|[\[\]\n"]|[^\s\[\]"]+', source.text):
        if token == "\n" or token[0] == "#":
            pass
        elif key is None and token == "]" and len(blocks) > 1:
            path = [name for name, _, _ in blocks[1:5]]  # at most four keys, below the root
            _, values, first_line = blocks.pop()
            yield path, values, first_line
        elif key is None and token[0].isalpha():
            key = token.lower()
        elif key is None or token in ("]", '"'):
            raise source.error(f"GML has no place for {token[:20]!r} here. Correct it.", line)
        elif token == "[":
            blocks.append((key, {}, line))
            key = None
        else:
            # A key that stands twice holds a list, which is then no cost and no id.
            values, text = blocks[-1][1], re.sub(r"&#?\w+;", _decode_entity, token.strip('"'))
            values[key], key = f"{values[key]}; {text}" if key in values else text, None
        line += token.count("\n")
    if len(blocks) > 1:
        raise source.error("this [ is never closed. Add its ].", blocks[-1][2])


def _decode_entity(entity: re.Match[str]) -> str:
    """Return the character of an entity such as `&reg;`. HTML's own rules would also find one in
    `Sales&reg` and in `&regional;`."""
    is_known = entity[0][1] == "#" or entity[0][1:] in html5
    return html.unescape(entity[0]) if is_known else entity[0]
