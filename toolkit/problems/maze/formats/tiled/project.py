"""A Tiled project, which holds the defaults of the classes that its maps use."""

import json
import os
from pathlib import Path
from typing import Any

from toolkit.files.source import Source
from toolkit.problems.maze.formats.tiled.collision import collision_of

ENDING = ".tiled-project"
INNER_PARTS = ("layers", "objects", "tilesets", "tiles")


def project_files(source: Source) -> list[str]:
    """Return the projects in a map's folder, or in the nearest above it that has any."""
    if attached := [name for name in source.attached if name.endswith(ENDING)]:
        return attached
    file = Path(source.name).absolute()
    for folder in file.parents if file.is_file() else ():
        if found := sorted(folder.glob(f"*{ENDING}")):
            return [os.path.relpath(each, file.parent) for each in found]
    return []


def colliding_classes(source: Source) -> dict[str, str]:
    """Return the classes that collide by default, or may, each with the name of its project."""
    classes = {}
    for name in project_files(source):
        for each in json.loads(source.beside(name).text).get("propertyTypes", ()):
            # A project spells this key otherwise than a map does.
            members = [m | {"propertytype": m.get("propertyType")} for m in each.get("members", ())]
            if any(collision_of({"properties": members})):
                classes[each["name"]] = Path(name).name
    return classes


def mark_classes(part: dict[str, Any], classes: dict[str, str]) -> None:
    """Note on a part, and on all within it, whether it is of one of these classes."""
    if (own := part.get("class") or part.get("type")) in classes:
        part["colliding_class"] = classes[own]
    inner = [each for key in INNER_PARTS for each in part.get(key, ())]
    for each in [*inner, part.get("object")]:
        if isinstance(each, dict):
            mark_classes(each, classes)
