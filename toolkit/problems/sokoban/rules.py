"""The player pushes one crate at a time, and never pulls. Play ends with a crate on every goal."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import floor

import numpy as np

from toolkit.errors import TooLargeError
from toolkit.model import Exact, Facts, Move, Problem, ProblemGraph
from toolkit.model.looks import Board, Square
from toolkit.problems.sokoban import graphs
from toolkit.problems.sokoban.run_lengths import decode_run_lengths
from toolkit.problems.sokoban.warehouse import STEPS, SokobanState, Warehouse
from toolkit.search.amounts import Amount

PUSH = "push"  # the one mechanic
SQUARES = {
    "#": Square("#", is_wall=True),
    " ": Square(" "),
    ".": Square(".", 3, meaning="goal", moves=False),
    "$": Square("$", 5, meaning="crate"),
    "*": Square("*", 2, meaning="crate on a goal"),
    "@": Square("@", 1, meaning="player"),
    "+": Square("+", 4, meaning="player on a goal"),
}


class Sokoban(Problem[SokobanState]):
    """What both ways of counting share. `metric` is "move" or "push". The floor's cells are
    numbered, a set of crates or goals has a bit for each cell, and `warehouse.wall` is the
    number that stands for any wall."""

    kind = "sokoban"
    metric: str

    def __init__(self, warehouse: Warehouse, level: int | None) -> None:
        self.warehouse, self.level = warehouse, level
        self.start = self.make_state(warehouse.crates, warehouse.player)

    def make_state(self, crates: int, player: int) -> SokobanState:
        return SokobanState(crates, player)

    def is_goal(self, state: SokobanState) -> bool:
        return state.crates == self.warehouse.goals

    def whole_graph(self) -> ProblemGraph:
        """Return every reachable state, with each edge marked by whether it pushes a crate."""
        graph = graphs.whole_graph(self.warehouse, self.metric == "push", self.max_states)
        is_push = np.array([label not in [*STEPS] for label in graph.labels], np.int8)
        return replace(graph, amounts={PUSH: Amount(is_push[graph.moves])})

    def within(self, slack: Exact) -> ProblemGraph:
        graph = graphs.corridor(
            self.warehouse, self.metric == "push", self.max_states, floor(slack)
        )
        return graph or ProblemGraph.unsolvable(self.start)

    def assumptions(self) -> Facts:
        level = {} if self.level is None else {"level": self.level}
        return level | {"metric": self.metric} | super().assumptions()

    def state_name(self, state: SokobanState) -> str:
        return "|".join(self._rows(state)).replace(" ", "-")

    def look(self, state: SokobanState) -> Board:
        rows = self._rows(state)
        width = max(map(len, rows))
        squares = [[SQUARES[mark] for mark in row.ljust(width)] for row in rows]
        # By pushes, a state does not say where the player stands.
        player = self.warehouse.squares[state.player] if self.metric == "move" else None
        return Board(squares, player=player)

    def why_unsolvable(self) -> str:
        """Name a crate or a goal that is hopeless even with no other crates in the way, if there
        is one. The cells of those are numbered from `live_count` up."""
        warehouse = self.warehouse
        for cell in range(warehouse.live_count, warehouse.wall):
            if warehouse.crates >> cell & 1:
                return f"The crate at {warehouse.names[cell]} can never reach a goal."
            if warehouse.goals >> cell & 1:
                return f"No crate can ever reach the goal at {warehouse.names[cell]}."
        return "No sequence of pushes brings every crate to a goal."

    def _rows(self, state: SokobanState) -> list[str]:
        """Return a state as rows of text in the usual notation, whose marks are those of
        SQUARES."""
        warehouse, player = self.warehouse, getattr(state, "actual_player", state.player)
        rows = [["#" if mark == "#" else " " for mark in row] for row in warehouse.rows]
        for cell, (row, column) in enumerate(warehouse.squares):
            # Each pair is the mark off a goal, and the mark on one.
            marks = "@+" if cell == player else " ."
            if state.crates >> cell & 1:
                marks = "$*"
            rows[row][column] = marks[warehouse.goals >> cell & 1]
        return ["".join(row) for row in rows]

    def _crates_after_push(self, crates: int, crate: int, beyond: int) -> int | None:
        """Return the crates once the one on the cell `crate` has moved to `beyond`, or None if a
        wall or a crate is there."""
        if beyond == self.warehouse.wall or crates >> beyond & 1:
            return None
        return crates ^ 1 << crate ^ 1 << beyond


class ByMoves(Sokoban):
    """Moves are l, u, r and d, and capitals where they push."""

    metric, separator = "move", ""

    def moves(self, state: SokobanState) -> Iterator[Move[SokobanState]]:
        """Yield each step onto a free cell, and each step that pushes a crate onto one."""
        for label, neighbours in zip(STEPS, self.warehouse.neighbours, strict=True):
            there = neighbours[state.player]
            if state.crates >> there & 1:
                if crates := self._crates_after_push(state.crates, there, neighbours[there]):
                    yield label.upper(), SokobanState(crates, there), 1, PUSH
            elif there != self.warehouse.wall:
                yield label, SokobanState(state.crates, there)

    def tidy_answer(self, answer: str) -> str:
        """Drop the spaces and spell out run lengths, so that "3r U" becomes "rrrU"."""
        try:
            return decode_run_lengths(re.sub(r"\s", "", answer))
        except TooLargeError:
            return answer

    def why_illegal(self, state: SokobanState, move: str) -> str:
        if move.lower() not in STEPS:
            return "a move is one of l, u, r and d"
        there = self.warehouse.neighbours[[*STEPS].index(move.lower())][state.player]
        return "a wall is in the way" if there == self.warehouse.wall else "the crate cannot move"


class StateWithPlayer(SokobanState):
    """A state that also remembers where the player really is, for pictures. That cell plays no part
    in equality."""

    actual_player: int


class ByPushes(Sokoban):
    """Walks are free, so a state has the player on the lowest cell that they can walk to."""

    metric = "push"
    look_depends_on_move = True

    def make_state(self, crates: int, player: int) -> SokobanState:
        state = StateWithPlayer(crates, min(self.warehouse.walkable_cells(crates, player)))
        state.actual_player = player
        return state

    def moves(self, state: SokobanState) -> Iterator[Move[SokobanState]]:
        """Yield each push that the player can walk to, labelled by the crate's two cells, as in
        "r2c3-r2c4"."""
        warehouse = self.warehouse
        for cell in warehouse.walkable_cells(*state):
            for neighbours in warehouse.neighbours:
                crate = neighbours[cell]
                if state.crates >> crate & 1 and (
                    crates := self._crates_after_push(state.crates, crate, neighbours[crate])
                ):
                    yield (
                        f"{warehouse.names[crate]}-{warehouse.names[neighbours[crate]]}",
                        self.make_state(crates, crate),
                        1,
                        PUSH,
                    )

    def tidy_answer(self, answer: str) -> str:
        """Turn a solution in LURD into its pushes, as far as it is legal."""
        walking, warehouse = ByMoves(self.warehouse, self.level), self.warehouse
        if not re.fullmatch("(?i)[lurd]+", steps := walking.tidy_answer(answer)):
            return answer
        state = walking.start
        pushes = []
        for step in steps.lower():
            legal = walking.successors(state)
            if step.upper() in legal:
                state, neighbours = legal[step.upper()], warehouse.neighbours[[*STEPS].index(step)]
                pushes.append(
                    f"{warehouse.names[state.player]}-{warehouse.names[neighbours[state.player]]}"
                )
            elif step in legal:
                state = legal[step]
            else:
                return " ".join([*pushes, step])
        return " ".join(pushes)
