"""The labels and arrows that yEd and yEd Live draw in a GraphML file."""

import re
from xml.etree.ElementTree import Element

from toolkit.reading.network.edges import way_of_arrows
from toolkit.reading.safe_xml import tag_of
from toolkit.reading.source import Source

LABELS = ("NodeLabel", "EdgeLabel", "Label")
PLAIN_STYLES = re.compile("(Polyline|Arc|Bezier|Bridge)EdgeStyle")  # others draw their own arrows
REFERENCE = re.compile(r"\{\w+:GraphMLReference\s+(\S+)\}")


class YedStyles:
    """yEd Live stores a style once, and refers to it from each edge that has it."""

    def __init__(self, source: Source, root: Element) -> None:
        self.source = source
        keyed = (each for data in root.iterfind("{*}data") for each in data.iter())
        self._shared = {v: each for each in keyed for k, v in each.items() if k.endswith("}Key")}
        self._defaults = root.findall("{*}key[@for='edge']/{*}default")

    def label(self, element: Element) -> str | None:
        labels = (each for each in element.iterfind("{*}data//*") if tag_of(each) in LABELS)
        texts = (each.get("Text") or each.findtext("{*}Label.Text") or each.text for each in labels)
        return next((" ".join(text.split()) for text in texts if text and text.strip()), None)

    def way(self, edge: Element) -> int | None:
        """Return the ways that an edge's arrows point, or None where it is not drawn."""
        if (arrows := edge.find("{*}data//{*}Arrows")) is not None:
            return way_of_arrows(arrows.get("source", "none"), arrows.get("target", "none"))
        held = (each for holder in (*edge.iterfind("{*}data"), *self._defaults) for each in holder)
        styles = (each for each in map(self._meant, held) if tag_of(each).endswith("EdgeStyle"))
        if (style := next(styles, None)) is None:
            return None
        if not PLAIN_STYLES.fullmatch(tag_of(style)):
            raise self.source.error(
                f"the arrows of a {tag_of(style)} are not read. Use plain lines."
            )
        return way_of_arrows(self._arrow(style, "sourceArrow"), self._arrow(style, "targetArrow"))

    def _arrow(self, style: Element, end: str) -> str:
        """Return the name of an end's arrowhead: an attribute, a child, or a reference to one."""
        written = style.get(end, "none")
        holders = [child for child in style if child.tag.endswith(f".{end}") and len(child)]
        arrow = holders[0][0] if holders else None
        if reference := REFERENCE.fullmatch(written):
            arrow = self._shared.get(reference[1])
        if arrow is not None:
            arrow = self._meant(arrow)
            written = arrow.get("type") or arrow.get("Member") or "drawn"
        return "none" if "none" in written.lower() else "drawn"

    def _meant(self, element: Element) -> Element:
        return self._shared.get(element.get("ResourceKey", ""), element)
