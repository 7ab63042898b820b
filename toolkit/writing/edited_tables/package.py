"""An xlsx file is a zip of XML parts. Those that nothing asks for are copied byte for byte."""

import io
import posixpath
import zipfile
from typing import Any

from lxml import etree

Element = Any

WORKBOOK, CONTENT_TYPES = "xl/workbook.xml", "[Content_Types].xml"


class Package:
    """The parts of an xlsx file, by name. Changes to a parsed part are in what `saved` returns."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self.names = self._archive.namelist()
        self._parsed: dict[str, Element] = {}

    def xml(self, name: str) -> Element:
        """Return a part's root element. It is parsed once, so changes to it last."""
        if name not in self._parsed:
            # Excel's own drawings of notes are not always well-formed.
            parser = etree.XMLParser(resolve_entities=False, recover=name.endswith(".vml"))
            self._parsed[name] = etree.fromstring(self._archive.read(name), parser)
        return self._parsed[name]

    def related(self, name: str) -> dict[str, str]:
        """Return the parts that a part refers to, by the ids that it uses."""
        folder = posixpath.dirname(name)
        targets = {link.get("Id"): link.get("Target") for link in self._relationships(name)}
        paths = {
            id: posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            for id, target in targets.items()
        }
        return {id: path for id, path in paths.items() if path in self.names}

    def drop_unused_links(self, name: str) -> None:
        """Drop the addresses that no cell links to. A hyperlink's address, such as a person's
        email, is kept apart from its cell."""
        used = {id for link in self.xml(name).iter("{*}hyperlink") for id in link.values()}
        for link in self._relationships(name):
            if link.get("Type").endswith("/hyperlink") and link.get("Id") not in used:
                link.getparent().remove(link)

    def _relationships(self, name: str) -> list[Element]:
        """Return the entries of a part's `.rels` file, each of which links it to another part or
        a URL."""
        index = "{}/_rels/{}.rels".format(*posixpath.split(name))
        return list(self.xml(index)) if index in self.names else []

    def sheets(self) -> dict[str, str]:
        """Return each sheet's part, by its title."""
        parts = self.related(WORKBOOK)
        return {
            sheet.get("name"): parts[id]
            for sheet in self.xml(WORKBOOK).iter("{*}sheet")
            for attribute, id in sheet.items()
            if attribute.endswith("}id") and id in parts
        }

    def charts(self) -> list[str]:
        return [name for name in self.names if name.startswith("xl/charts/chart")]

    def remove(self, part: str) -> None:
        """Remove a part of the package or of the workbook, and the mentions of it."""
        self.names, file = [name for name in self.names if name != part], posixpath.basename(part)
        for index in (CONTENT_TYPES, "_rels/.rels", "xl/_rels/workbook.xml.rels"):
            for entry in list(self.xml(index)):
                if entry.get("PartName", entry.get("Target", "")).endswith(file):
                    self.xml(index).remove(entry)

    def saved(self) -> bytes:
        """Return the zip file's bytes. Parts that were parsed are written from their trees, and
        the rest are copied."""
        with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name in self.names:
                if (root := self._parsed.get(name)) is None:
                    archive.writestr(name, self._archive.read(name))
                else:
                    archive.writestr(name, etree.tostring(root, encoding="UTF-8", standalone=True))
        return data.getvalue()


def tag_of(element: Element) -> str:
    """Return an element's tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def add_child(parent: Element, name: str, **attributes: str) -> Element:
    """Return a new last child, in the parent's namespace."""
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), attributes)


def remove(element: Element) -> None:
    """Remove an element, and the list that it leaves empty, since Excel refuses some of those."""
    parent = element.getparent()
    parent.remove(element)
    if "count" in parent.attrib:
        parent.set("count", str(len(parent)))
    if not len(parent) and parent.getparent() is not None and not parent.tag.endswith("List"):
        remove(parent)
