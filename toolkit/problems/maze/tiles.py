"""What a cell of a maze can be."""

from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from toolkit.model import Exact
from toolkit.model.looks import Terrain
from toolkit.search.costs import as_length, exact
from toolkit.wording import readable


class Role(StrEnum):
    WALL = "wall"
    FLOOR = "floor"
    PERMEABLE = "permeable"
    START = "start"
    GOAL = "goal"
    KEY = "key"
    DOOR = "door"
    COIN = "coin"
    ONE_WAY = "one-way"
    ICE = "ice"
    PORTAL = "portal"
    COST = "cost"
    DECORATION = "decoration"  # of an editor's map, where the layer below decides


ITEMS = {Role.KEY, Role.COIN}  # are picked up, and then held
COMPASS = {"north": "N", "south": "S", "east": "E", "west": "W"}
MEANINGS = (
    "wall, floor, permeable, start, goal, key NAME, door NAME, coin, one-way N, ice, portal NAME, "
    "cost N and decoration"
)


class Tile(NamedTuple):
    role: Role
    name: str = ""  # of a key, door or portal, or the way that a one-way cell points
    cost: Exact = 1

    @property
    def ground(self) -> Terrain:
        special = {Role.WALL: Terrain.WALL, Role.PERMEABLE: Terrain.PERMEABLE}
        return special.get(self.role, Terrain.FLOOR)

    @property
    def mechanic(self) -> str | None:
        """The name of what a move into this tile uses, as a legend writes it. Floor has none."""
        if self.is_plain and self.role != Role.PERMEABLE:
            return None
        detail = readable(as_length(self.cost)) if self.role == Role.COST else self.name
        return f"{self.role} {detail}".strip()

    @property
    def is_plain(self) -> bool:
        """Whether the tile has no rule or cost beyond those of its ground."""
        has_rule = self.role in (
            Role.KEY,
            Role.DOOR,
            Role.COIN,
            Role.ONE_WAY,
            Role.ICE,
            Role.PORTAL,
        )
        return not has_rule and self.cost == 1


def tile_of(meaning: object) -> Tile:
    """Read a meaning from a legend, such as `door red`, or raise ValueError with a remedy."""
    words = str(meaning).lower().replace("oneway", "one-way").replace("one way", "one-way").split()
    role, name = "".join(words[:1]).replace("_", "-"), " ".join(words[1:])
    if role in (Role.KEY, Role.DOOR, Role.PORTAL):
        return Tile(Role(role), name)
    if role == Role.ONE_WAY:
        if (way := compass_point(name)) is None:
            raise ValueError("Give it a way: N, S, E or W")
        return Tile(Role.ONE_WAY, way)
    if role == Role.COST:
        try:
            cost = exact(Decimal(name.replace(",", ".") if len(name.split(",")[-1]) != 3 else name))
        except (ArithmeticError, TypeError):
            cost = None
        if cost is None:
            raise ValueError("A cost cannot be negative" if "-" in name[:1] else "Give it a number")
        return Tile(Role.COST, cost=cost)
    if name or role not in list(Role):
        raise ValueError(f"The meanings are {MEANINGS}")
    return Tile(Role(role))


def compass_point(written: object) -> str | None:
    letter = COMPASS.get(str(written).lower(), str(written).upper())
    return letter if letter in COMPASS.values() else None
