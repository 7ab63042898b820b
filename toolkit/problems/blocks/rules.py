"""One piece moves at a time: a step, a straight slide or any travel, as the metric counts it.

A state has each piece's *anchor*, which is its first cell in reading order. Pieces that are
interchangeable form a *family*, within which the anchors are kept sorted.
"""

from collections.abc import Iterator
from functools import cached_property

from toolkit.model import MAX_STATES, Facts
from toolkit.model.looks import Board, Square, write_board
from toolkit.model.packed import PackedProblem
from toolkit.problems.blocks.bitboards import PackedBlocks
from toolkit.problems.blocks.layout import Anchors, Layout

WORDS_PER_STATE = 7  # a box that needs more takes longer for each board, so it may have fewer


class LetteredAnchors(Anchors):
    """Anchors that remember which piece is which, so that letters last along a path.

    They are equal to the plain anchors: it is the same state.
    """

    letters: tuple[str, ...]


class Blocks(PackedProblem[Anchors]):
    kind = "blocks"
    can_always_return = True

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.start = tuple(piece.start for piece in layout.pieces)

    def is_goal(self, state: Anchors) -> bool:
        goals = self.layout.goals
        return any(all(state[piece] == anchor for piece, anchor in goal.items()) for goal in goals)

    def moves(self, state: Anchors) -> Iterator[tuple[str, Anchors]]:
        """Yield each move of one piece to another anchor. The anchors are then sorted within
        each family, and the pieces' letters go with them."""
        layout, owners = self.layout, self._piece_by_cell(state)
        for piece, source in enumerate(state):
            occupied = layout.walls | {cell for cell, owner in owners.items() if owner != piece}
            for target in self._reachable_anchors(piece, source, occupied):
                anchors = (*state[:piece], target, *state[piece + 1 :])
                ranked = sorted(zip(layout.families, anchors, self._letters(state), strict=True))
                after = LetteredAnchors(anchor for _, anchor, _ in ranked)
                after.letters = tuple(letter for _, _, letter in ranked)
                yield layout.move_name(source, target), after

    def _reachable_anchors(self, piece: int, anchor: int, occupied: frozenset[int]) -> list[int]:
        """Return the other anchors to which one move can take a piece, clear of the `occupied`
        cells. By the metric, a move is one "step", a straight "slide", or any travel of the
        "piece"."""
        layout = self.layout
        seen = [anchor]
        pending = [(anchor, step) for step in layout.steps[piece]]
        for cell, step in pending:
            row, column = cell // layout.width + step[0], cell % layout.width + step[1]
            cover, there = layout.cover(piece, row, column), row * layout.width + column
            if cover and not cover & occupied and there not in seen:
                seen.append(there)
                next_steps = {"step": [], "slide": [step], "piece": layout.steps[piece]}
                pending += [(there, turn) for turn in next_steps[layout.metric]]
        return seen[1:]

    @cached_property
    def packed_rules(self) -> PackedBlocks:
        return PackedBlocks(self.layout)

    @property
    def most_states(self) -> int:
        """The limit on states. It is lower for a box so large that each state takes longer."""
        affordable = max(self.max_states, MAX_STATES) * WORDS_PER_STATE // self.packed_rules.words
        return min(self.max_states, affordable)

    def assumptions(self) -> Facts:
        named = [piece.name for piece in self.layout.pieces if piece.is_named]
        return {
            "metric": self.layout.metric,
            "goal_pieces": " ".join(named),
        } | super().assumptions()

    def state_name(self, state: Anchors) -> str:
        cells = [square.text or "." for row in self.look(state).rows for square in row]
        return write_board(cells, self.layout.width)

    def look(self, state: Anchors) -> Board:
        return self._board(self._piece_by_cell(state), self._letters(state))

    def goal_look(self) -> Board:
        """Return the box with only the pieces that the first goal names, where it wants them."""
        piece_by_cell = {
            cell: piece
            for piece, anchor in self.layout.goals[0].items()
            for cell in self.layout.cover(piece, *divmod(anchor, self.layout.width)) or ()
        }
        return self._board(piece_by_cell, self._letters(self.start))

    def _board(self, piece_by_cell: dict[int, int], letters: tuple[str, ...]) -> Board:
        """Return the box to draw, with each piece lettered, and coloured by its family."""
        layout = self.layout
        squares = [Square()] * (layout.height * layout.width)
        for cell in layout.walls:
            squares[cell] = Square("#", is_wall=True)
        for cell, piece in piece_by_cell.items():
            squares[cell] = Square(letters[piece], layout.families[piece], piece)
        return Board.of(squares, layout.width)._replace(exits=self._exits)

    @cached_property
    def _exits(self) -> list[int]:
        """The row that is open to the right, if the goal is for one car to drive to that edge."""
        layout, ((piece, anchor), *others) = self.layout, self.layout.goals[0].items()
        drives_across = layout.steps[piece] == [(0, -1), (0, 1)]
        at_edge = (anchor + len(layout.pieces[piece].shape)) % layout.width == 0
        return [anchor // layout.width] if drives_across and at_edge and not others else []

    def _letters(self, state: Anchors) -> tuple[str, ...]:
        if isinstance(state, LetteredAnchors):
            return state.letters
        return tuple(piece.name for piece in self.layout.pieces)

    def _piece_by_cell(self, state: Anchors) -> dict[int, int]:
        return {
            anchor + down * self.layout.width + right: piece
            for piece, anchor in enumerate(state)
            for down, right in self.layout.pieces[piece].shape
        }
