"""The labels and arrows that yEd and yEd Live draw in a GraphML file."""

import re
from xml.etree.ElementTree import Element

from toolkit.reading.network.edges import direction_of_arrows
from toolkit.reading.safe_xml import tag_of
from toolkit.reading.source import Source

LABELS = ("NodeLabel", "EdgeLabel", "Label")
PLAIN_STYLES = re.compile("(Polyline|Arc|Bezier|Bridge)EdgeStyle")  # others draw their own arrows
REFERENCE = re.compile(r"\{\w+:GraphMLReference\s+(\S+)\}")


class YedStyles:
    """Reads the labels and arrows of a drawing. yEd Live stores a style once, and refers to it
    from each edge that has it."""

    def __init__(self, source: Source, root: Element) -> None:
        self.source = source
        # Index the shared styles and arrows by their `x:Key` attributes.
        keyed = (element for data in root.iterfind("{*}data") for element in data.iter())
        self._shared = {
            key: element
            for element in keyed
            for name, key in element.items()
            if name.endswith("}Key")
        }
        self._defaults = root.findall("{*}key[@for='edge']/{*}default")

    def label(self, element: Element) -> str | None:
        """Return the first text that is drawn on a node or an edge, as one line, or None."""
        labels = (label for label in element.iterfind("{*}data//*") if tag_of(label) in LABELS)
        texts = (
            label.get("Text") or label.findtext("{*}Label.Text") or label.text for label in labels
        )
        return next((" ".join(text.split()) for text in texts if text and text.strip()), None)

    def direction(self, edge: Element) -> int | None:
        """Return the directions that an edge's arrows allow, or None if it is not drawn."""
        if (arrows := edge.find("{*}data//{*}Arrows")) is not None:
            return direction_of_arrows(arrows.get("source", "none"), arrows.get("target", "none"))
        contents = (
            element for holder in (*edge.iterfind("{*}data"), *self._defaults) for element in holder
        )
        styles = (
            element
            for element in map(self._resolve_reference, contents)
            if tag_of(element).endswith("EdgeStyle")
        )
        if (style := next(styles, None)) is None:
            return None
        if not PLAIN_STYLES.fullmatch(tag_of(style)):
            raise self.source.error(
                f"the arrows of a {tag_of(style)} are not read. Use plain lines."
            )
        return direction_of_arrows(
            self._arrow(style, "sourceArrow"), self._arrow(style, "targetArrow")
        )

    def _arrow(self, style: Element, end: str) -> str:
        """Return "drawn" if a style has an arrowhead at this end, and else "none". The arrow may
        be given as an attribute, as a child element, or as a reference to a shared one."""
        written = style.get(end, "none")
        holders = [child for child in style if child.tag.endswith(f".{end}") and len(child)]
        arrow = holders[0][0] if holders else None
        if reference := REFERENCE.fullmatch(written):
            arrow = self._shared.get(reference[1])
        if arrow is not None:
            arrow = self._resolve_reference(arrow)
            written = arrow.get("type") or arrow.get("Member") or "drawn"
        return "none" if "none" in written.lower() else "drawn"

    def _resolve_reference(self, element: Element) -> Element:
        """Return the shared element that this one refers to, or itself if it refers to none."""
        return self._shared.get(element.get("ResourceKey", ""), element)
