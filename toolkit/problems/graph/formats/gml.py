"""GML: keys and values, in nested brackets."""

import html
import re
from collections.abc import Iterator

from toolkit.files.source import Source
from toolkit.problems.graph.edges import BOTH, FORWARD, Drawn, way_of_arrows


def read_gml(source: Source) -> Drawn:
    drawn, graphs = Drawn(source, named_by_label=True), 0
    from_yed, way = "yFiles" in source.text[:200], None
    for path, values, line in _blocks(source):
        if graphs and path[0] == "graph":
            raise source.error("a second graph has begun. Keep one graph in a file.", line)
        if path == ["graph"]:
            graphs += 1
            usual = FORWARD if values.get("directed") == "1" else BOTH
            drawn.ways = [own or usual for own in drawn.ways]
        elif from_yed and path == ["graph", "edge", "graphics"]:
            way = way_of_arrows(
                *(values.get(f"{end}arrow", "none") for end in ("source", "target"))
            )
        elif path == ["graph", "node"]:
            drawn.add_node(values.get("id"), values, line)
        elif path == ["graph", "edge"]:
            drawn.add_edge(values.pop("source", ""), values.pop("target", ""), values, line, way)
            way = None
    return drawn


def _blocks(source: Source) -> Iterator[tuple[list[str], dict[str, str], int]]:
    """Each `key [ ... ]` as it closes: the keys that lead to it, its plain values, its line."""
    blocks: list[tuple[str, dict[str, str], int]] = [("", {}, 1)]
    key, line = None, 1
    for token in re.findall(r'"[^"]*"|#.*|[\[\]\n"]|[^\s\[\]"]+', source.text):
        if token == "\n" or token[0] == "#":
            pass
        elif key is None and token == "]" and len(blocks) > 1:
            yield [name for name, _, _ in blocks[1:5]], *blocks.pop()[1:]
        elif key is None and token[0].isalpha():
            key = token.lower()
        elif key is None or token in ("]", '"'):
            raise source.error(f"GML has no place for {token[:20]!r} here. Correct it.", line)
        elif token == "[":
            blocks.append((key, {}, line))
            key = None
        else:
            blocks[-1][1][key], key = html.unescape(token.strip('"')), None
        line += token.count("\n")
    if len(blocks) > 1:
        raise source.error("this [ is never closed. Add its ].", blocks[-1][2])
