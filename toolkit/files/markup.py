"""XML that can pull in no other file, and cannot expand without bound."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from toolkit.files.source import Source


def parse_xml(source: Source) -> Element:
    try:
        return ElementTree.fromstring(source.text.lstrip())
    except ParseError as error:
        raise source.error(f"this is not well-formed XML: {error}. Export it again.") from None
    except DefusedXmlException:
        raise source.error("XML entities are not read. Remove the <!ENTITY> lines.") from None
