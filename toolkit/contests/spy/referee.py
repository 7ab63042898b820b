"""Reads a game's table of moves, and checks each move against the rules."""

import re

import numpy as np
import pandas as pd

from toolkit.contests.spy.position import FREE, PASS, Position
from toolkit.contests.spy.rules import COMMAND, PLAYERS, ROLES, Rules
from toolkit.files import FileName
from toolkit.model import Array
from toolkit.reading.source import Source
from toolkit.reading.tables.keys import keys_of
from toolkit.reading.tables.layout.first_row import TableForm
from toolkit.reading.tables.reader import read_sheet
from toolkit.results.table import Table

COLUMNS = ("player", "role", "cells")
CELL = re.compile(r"r ?([0-9]{1,4}) ?c ?([0-9]{1,4})")  # such as `r1c2` or `r 1 c 2`


def replay_game(game: FileName | pd.DataFrame, rules: Rules) -> Position:
    """Play a game's moves again. The first illegal move is an error."""
    position = Position(rules)
    source = game if isinstance(game, pd.DataFrame) else Source.read(game)
    is_empty = source.empty if isinstance(source, pd.DataFrame) else not source.data.strip()
    if is_empty:
        return position
    sheet = read_sheet(source, TableForm(lambda names: set(COLUMNS) <= set(keys_of(names))))
    if sheet.header is None and sheet.width < 2:
        raise sheet.error(0, "expected the columns player, role and cells.")
    column_indices = (
        [sheet.keys.index(name) for name in COLUMNS] if sheet.header else range(sheet.width)
    )
    columns = [sheet.checked_cells(index).str.lower() for index in column_indices]
    for row, (player, role, *cells) in enumerate(zip(*columns, strict=True)):
        try:
            position = position.after(
                role, _validated_cells(position, player, role, " ".join(cells))
            )
        except ValueError as error:
            raise sheet.error(row, f"move {row + 1} is illegal: {error}.") from None
    return position


def game_table(position: Position) -> Table:
    rows = [
        (PLAYERS[player], role, position.rules.format_cells(cells))
        for player, role, cells in position.moves
    ]
    return Table(COLUMNS, rows, len(rows))


def _validated_cells(position: Position, player: str, role: str, text: str) -> Array:
    """Check one row of a game as the next move, and return the cell numbers that `text` names.
    Raise ValueError, with the reason, if the move is illegal."""
    turn = position.turn
    if player not in PLAYERS:
        raise ValueError(f"{player!r} is no player. Write red or blue")
    if role not in (*ROLES, PASS):
        raise ValueError(f"{role!r} is no role. Write {', '.join(ROLES)} or pass")
    if role != PASS and position.is_over:
        raise ValueError("the game is over, as neither player can place a piece. Remove it")
    if player != PLAYERS[turn]:
        remedy = "Players take turns" if position.can_move(turn) else "Add a row for that pass"
        raise ValueError(f"it is {PLAYERS[turn]}'s turn. {remedy}")
    if role == PASS:
        if position.can_move(turn):
            raise ValueError(f"{player} can still place a piece, and so may not pass")
        if text.strip(" -"):
            raise ValueError("a pass has no cells. Clear them")
        return np.empty(0, int)
    cells = _read_cells(text, position.rules)
    _require_legal_placement(position, role, cells)
    return cells


def _read_cells(text: str, rules: Rules) -> Array:
    """Parse five cells, such as "r1c2 r2c1 ...", into sorted cell numbers. Those run row by row
    from 0, so r1c2 is 1."""
    squares = {(int(row), int(column)) for row, column in CELL.findall(text)}
    if len(squares) != 5 or len(CELL.findall(text)) != 5 or CELL.sub("", text).strip(" ,;|"):
        raise ValueError(f"{text!r} is not five different cells. Write them as r1c2 r2c1 and so on")
    if not all(1 <= coordinate <= rules.size for square in squares for coordinate in square):
        raise ValueError(f"the piece is off the board. Rows and columns go from 1 to {rules.size}")
    return np.sort([(row - 1) * rules.size + column - 1 for row, column in squares])


def _require_legal_placement(position: Position, role: str, cells: Array) -> None:
    """Raise ValueError unless the player to move may lay this role's piece on these sorted
    cells."""
    rules, turn = position.rules, position.turn
    player = PLAYERS[turn]
    if not position.pieces_left(turn, role):
        raise ValueError(f"{player} has no {role} left, of {rules.pieces[role]}")
    if not (rules.placements[role] == cells).all(axis=1).any():
        raise ValueError(f"a {role} has the shape of the {rules.shapes[role].upper()} pentomino")
    taken = cells[position.owners[cells] != FREE]
    if len(taken):
        raise ValueError(f"{rules.format_cells(taken[:1])} is taken. Pieces go on empty cells")
    if role == COMMAND and not (position.legal_placements(turn, role) == cells).all(axis=1).any():
        raise ValueError(
            f"{player}'s command centres must stand at least {rules.command_distance} apart"
        )
