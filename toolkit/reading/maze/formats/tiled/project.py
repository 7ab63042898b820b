"""A Tiled project, which holds the defaults of the classes that its maps use."""

import json
import os
from pathlib import Path
from typing import Any

from toolkit.reading.maze.formats.tiled.collision import collision_of
from toolkit.reading.source import Source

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
    """Return the project's classes whose members say, or may say, that a thing collides, each
    with the name of its project file. A class that has such a class as a member counts too."""
    classes: dict[str, str] = {}
    for name in project_files(source):
        members = _members_by_class(source.beside(name))
        found = {each for each in members if any(collision_of({"properties": members[each]}))}
        while outer := {each for each in members if _classes_of(members[each]) & found} - found:
            found |= outer
        classes |= dict.fromkeys(found, Path(name).name)
    return classes


def _members_by_class(project: Source) -> dict[str, list[dict[str, Any]]]:
    """Return the members of each class that a project defines, in the form of a map's
    properties."""
    try:
        types = json.loads(project.text).get("propertyTypes", ())
        # A project spells this key otherwise than a map does.
        return {
            each["name"]: [m | {"propertytype": m.get("propertyType")} for m in each["members"]]
            for each in types
            if "members" in each
        }
    except (json.JSONDecodeError, AttributeError, KeyError, TypeError) as error:
        raise project.error(
            f"this is not a sound Tiled project ({error}). Save it again."
        ) from None


def _classes_of(properties: Any) -> set[str]:
    """Return the names of the custom types that these properties have."""
    return {each.get("propertytype", "") for each in properties if isinstance(each, dict)}


def mark_classes(part: dict[str, Any], classes: dict[str, str]) -> None:
    """Set the key `colliding_class` on a part of a map, and on each part within it, if the part
    or one of its properties is of one of `classes`. Those map a class's name to its project
    file."""
    own = {part.get("class"), part.get("type"), *_classes_of(part.get("properties") or ())}
    for name in classes.keys() & own:
        part["colliding_class"] = f"the class {name!r} in {classes[name]}"
    inner = [each for key in INNER_PARTS for each in part.get(key, ())]
    for each in [*inner, part.get("object")]:
        if isinstance(each, dict):
            mark_classes(each, classes)
