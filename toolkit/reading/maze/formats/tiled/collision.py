"""What the classes and properties of a map's parts say of collision.

Tiled itself gives them no meaning. Each game has its own words, so the plain ones are understood,
and any other that speaks of collision is kept as a doubt, to be refused by its name.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

COLLIDES = re.compile(
    "(is|has|ge)?(collide[r]?|collision|collidable|solid|block(ed|ing)?|impassable|obstacle|wall)s?"
)
PASSES = re.compile("(is)?(walkable|passable|nocollision|nocollide)|can(walk|pass)")
SPEAKS_OF_COLLISION = re.compile("colli[sd]|solid|passable|walkable|obstacle")
MAY_SPEAK_OF_IT = re.compile("wall|block")  # as in `blocks_left`, which is true; not `wall_colour`
TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
ENUMERATED = object()  # in place of an enum's number, whose meaning the map does not hold


class Collision(NamedTuple):
    """Whether a part collides, if it says so; and what it says that is not understood."""

    collides: bool | None = None
    doubt: str | None = None

    def within(self, outer: "Collision") -> "Collision":
        """Combine what a part says with what its layer, group or tileset (`outer`) says. If the
        part itself says whether it collides, that wins."""
        if self.collides is not None:
            return self
        return Collision(outer.collides, self.doubt or outer.doubt)


def collision_of(part: dict[str, Any]) -> Collision:
    """Return whether a tile, tileset, object, layer or map collides, by its own class and
    properties. `solid = true` and `walkable = false` both say that it does. A name that is about
    collision but is not understood, such as `collision_mask`, is returned as the doubt."""
    # `said[True]` is a property that says it collides, and `said[False]` one that says it does not.
    said: dict[bool, str] = {}
    doubts = []
    for name, value in _values(part.get("properties") or ()):
        key, truth = _key(name), TRUTHS.get(str(value).lower())
        if value is ENUMERATED:
            if SPEAKS_OF_COLLISION.search(key) or COLLIDES.fullmatch(key) or PASSES.fullmatch(key):
                doubts.append(f"the enum {name!r}")
        elif truth is not None and (COLLIDES.fullmatch(key) or PASSES.fullmatch(key)):
            said[truth == bool(COLLIDES.fullmatch(key))] = name
        elif SPEAKS_OF_COLLISION.search(key) or (truth and MAY_SPEAK_OF_IT.search(key)):
            is_off = truth is False and not re.search("no|(?<!im)passable|walkable", key)
            if not is_off and value != "":
                doubts.append(f"the property {name!r}")
        elif COLLIDES.fullmatch(_key(str(value))) and key in ("type", "kind", "class"):
            said[True] = name
    if len(said) > 1:
        return Collision(None, f"both {said[True]!r} and {said[False]!r}")
    own_class = str(part.get("class") or part.get("type") or "")
    if not said and COLLIDES.fullmatch(_key(own_class)):
        said[True] = own_class
    elif not said and SPEAKS_OF_COLLISION.search(_key(own_class)):
        doubts.append(f"the class {own_class!r}")
    if not said and part.get("colliding_class"):
        doubts.append(part["colliding_class"])
    return Collision(next(iter(said), None), next(iter(doubts), None))


def _values(properties: Any) -> Iterator[tuple[str, object]]:
    """Yield each property's name and value. An enum's value is ENUMERATED. A property whose type
    is a class yields its members, and also its own name and its class's with None if they do not
    settle collision."""
    classes = {}
    if not isinstance(properties, dict):
        classes = {each["name"]: each.get("propertytype") for each in properties}
        properties = {each["name"]: each.get("value") for each in properties}
    for name, value in properties.items():
        if classes.get(name) and str(value).isdigit():
            yield name, ENUMERATED
            yield classes[name], ENUMERATED
            continue
        if not isinstance(value, dict | list):
            yield name, value
            continue
        members = list(_values(value if isinstance(value, dict) else ()))
        yield from members
        # A map does not store the members that have their class's default, which may be to collide.
        if collision_of({"properties": dict(members)}).collides is None:
            yield name, None
            yield classes.get(name) or name, None


def _key(name: str) -> str:
    """Return a name in lower case with only its letters and digits: `Is_Solid` becomes
    `issolid`."""
    return re.sub(r"[\W_]", "", name.lower())
