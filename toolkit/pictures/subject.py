"""What is to be drawn, and the picture that its states' look calls for."""

from copy import copy
from decimal import Decimal
from functools import cached_property
from math import inf
from pathlib import PurePath
from typing import Any

import numpy as np

from toolkit.analysis.near import near_paths
from toolkit.analysis.paths import ShortestPaths
from toolkit.analysis.stuck import find_traps
from toolkit.errors import InputError, TooLargeError
from toolkit.files.cells import cell_text
from toolkit.model import Array, Cost, Problem
from toolkit.model.looks import Board, Cell, Member, Spot
from toolkit.pictures import boards, maps, networks
from toolkit.pictures.edits import RAMP, edit_keys
from toolkit.pictures.scene import Picture, Scene, clipped, framed
from toolkit.reports.solutions import summary_of
from toolkit.wording import counted, readable

MOST_STATES_FOR_TRAPS = 500_000


class Subject:
    """`root` and `depth` cut a tree: one member's team, and that many layers of it."""

    def __init__(
        self,
        problem: Problem[Any],
        root: object = None,
        depth: int | None = None,
        within: Cost | str | None = None,
        best: int | None = None,
        edits: bool = False,
    ) -> None:
        self.problem, self.root, self.depth = problem, root, depth
        is_near = within is not None or best is not None
        if edits and is_near:
            raise InputError(
                "`edits=True` is about the shortest paths. Drop `within=` and `best=`."
            )
        has_paths = problem.has_ends or is_near or edits
        self.paths = near_paths(problem, within=within, best=best) if has_paths else None
        self.edits = (
            edit_keys(self.paths) if edits and isinstance(self.paths, ShortestPaths) else None
        )
        self.look = problem.look(
            problem.start if problem.has_ends else problem.whole_graph().state(0)
        )
        if not isinstance(self.look, Member) and (root is not None or depth is not None):
            raise InputError(
                f"{problem.name}: `root=` and `depth=` cut only a chart. Leave them out."
            )
        if depth is not None and depth < 1:
            raise InputError(f"`depth=` is {depth}. Give the number of layers to show, 1 or more.")

    @cached_property
    def layers(self) -> Array:
        """For a tree: each member's layer within the cut, and `inf` outside it."""
        assert isinstance(self.look, Member)
        root = None if self.root is None else networks.member_number(self.problem, self.root)
        layers = networks.layers_below(self.look.parents, root)
        return np.where(layers <= (self.depth or inf), layers, inf)

    @cached_property
    def route(self) -> list[int]:
        states = self.paths[0].states if self.paths else []
        return [networks.member_number(self.problem, state) for state in states]

    @cached_property
    def traps(self) -> list[Cell] | None:
        """The cells of a map on which play first gets stuck; None if that takes too long to
        find."""
        if not self.paths or self.problem.can_always_return:
            return []
        trial = copy(self.problem)
        trial.max_states = min(trial.max_states, MOST_STATES_FOR_TRAPS)
        try:
            return sorted({maps.cell_of(trial, state) for state in find_traps(trial).entries})
        except TooLargeError:
            return None

    def picture(self, most_members: int | None = None) -> Picture:
        match self.look:
            case Spot() if self.edits is not None:
                cells: Any = {tuple(at - 1 for at in cell): key for cell, key in self.edits.items()}  # type: ignore[operator]
                return maps.draw_map(
                    self.problem,
                    self.look,
                    cells,
                    RAMP,
                    [],
                    "Shading: what one edit of each cell does.",
                )
            case Spot():
                shading = maps.shares(self.paths)
                note = (
                    "Shading: the share of all shortest paths that cross each cell."
                    if shading
                    else ""
                )
                if self.traps is None:
                    note += " The states are too many to look for traps."
                return maps.draw_map(
                    self.problem, self.look, shading, maps.HEAT, self.traps or [], note
                )
            case Board():
                return boards.draw_boards(self.problem, self.paths)
            case Member():
                ranked = np.append(np.sort(self.layers), inf)
                too_deep = max(2, ranked[min(most_members or len(ranked), len(ranked) - 1)])
                return networks.draw_tree(
                    self.problem, self.look, self.layers < too_deep, self.route
                )
        self.problem.require_ends()
        assert self.paths is not None
        return networks.draw_dag(self.problem, self.paths, self.edits or {})

    def framed(self, picture: Picture, subtitle: str | None = None) -> Scene:
        return framed(picture, self.title, subtitle or self.summary)

    @property
    def title(self) -> str:
        """Pictures get shared, so the folders on the way to the file stay out of them."""
        return clipped(PurePath(self.problem.name).name, 70)

    @property
    def assumptions(self) -> dict[str, str]:
        """One team's picture has none: they speak of the whole tree, and name others in it."""
        assumed = self.problem.assumptions() if self.root is None else {}
        return {name: cell_text(value) for name, value in assumed.items()}

    @property
    def summary(self) -> str:
        paths = self.paths
        parts = [f"{name} {text}" for name, text in self.assumptions.items()]
        if paths is not None and paths.length is not None:
            count = counted(paths.count, "shortest path")
            if paths.count >= 10**24:
                count = f"about {Decimal(paths.count):.3e} shortest paths"
            figures = [f"length {readable(paths.length)}", count]
            parts = [
                *(figures if isinstance(paths, ShortestPaths) else [summary_of(paths)]),
                *parts,
            ]
        elif paths is not None:
            parts = [paths.problem.why_unsolvable(), *parts]
        return clipped(" · ".join(parts), 160)
