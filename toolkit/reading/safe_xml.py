"""XML that can pull in no other file, and cannot expand without bound."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from toolkit.reading.source import Source


def parse_xml(source: Source) -> Element:
    try:
        return ElementTree.fromstring(source.text.lstrip())
    except ParseError as error:
        raise source.error(f"this is not well-formed XML: {error}. Export it again.") from None
    except DefusedXmlException:
        raise source.error("XML entities are not read. Remove the <!ENTITY> lines.") from None


def tag_of(element: Element) -> str:
    """Return an element's tag without its namespace."""
    return element.tag.rpartition("}")[2]


def require_known_tags(source: Source, root: Element, known: str, opaque: str = "") -> None:
    """Refuse any element whose tag is in neither `known` nor `opaque`, which are tags joined by
    spaces. The children of an opaque element are not checked."""
    queue = [root]
    known_tags = set(known.split())
    allowed = {*known.split(), *opaque.split()}
    for element in queue:
        for child in element:
            if (tag := tag_of(child)) not in allowed:
                raise source.error(
                    f"<{tag}> is not read, and could change the answer. Save the file without it."
                )
            if len(child) and tag in known_tags:
                queue.append(child)
