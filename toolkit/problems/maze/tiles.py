"""What a cell of a maze can be."""

from enum import StrEnum
from typing import NamedTuple

from toolkit.model import Exact
from toolkit.model.looks import Terrain
from toolkit.search.costs import as_length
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
ROLES_WITH_RULES = {*ITEMS, Role.DOOR, Role.ONE_WAY, Role.ICE, Role.PORTAL}


class Tile(NamedTuple):
    role: Role
    name: str = ""  # of a key, door or portal, or the direction in which a one-way cell points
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
        return self.role not in ROLES_WITH_RULES and self.cost == 1
