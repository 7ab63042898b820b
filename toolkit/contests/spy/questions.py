"""The score of a game, its next move, and matches between bots."""

import math
from pathlib import Path

import numpy as np
import pandas as pd

from toolkit import progress
from toolkit.contests.spy.bots import BOTS, play
from toolkit.contests.spy.position import Position
from toolkit.contests.spy.referee import COLUMNS, game_table, replay_game
from toolkit.contests.spy.rules import Rules
from toolkit.errors import InputError
from toolkit.files import FileName, make_folder, require_absent
from toolkit.model import Facts
from toolkit.results.table import Table
from toolkit.writing.tables import write_table

MAX_GAMES = 10_000
Game = FileName | pd.DataFrame


def spy_score(game: Game, *, rules: FileName | None = None) -> Facts:
    """Score a game of Spy World. An illegal move is an error.

    Parameters
    ----------
    game : file or DataFrame
        The moves so far.
    rules : str or path, optional
        A file of settings, such as the size of the board.

    Returns
    -------
    dict
        The points of `red` and `blue`, and what `earned` them.

    Examples
    --------
    >>> toolkit.spy_score("examples/spy.csv")["blue"]
    3
    """
    return score_report(replay_game(game, Rules.read(rules)))


def score_report(position: Position) -> Facts:
    """Return each player's points, the number of moves, whether the game is over, and a row for
    each thing that scores."""
    return {
        **position.points(),
        "moves": len(position.moves),
        "over": position.is_over,
        "earned": position.scoring_rows(),
    }


def spy_move(game: Game, *, seconds: float | None = None, rules: FileName | None = None) -> Facts:
    """Plan the next move in a game of Spy World.

    Parameters
    ----------
    game : file or DataFrame
        The moves so far.
    seconds : float, optional
        How long the planner may think about a move.
    rules : str or path, optional
        A file of settings, such as the size of the board.

    Returns
    -------
    dict
        With `player`, `role` and `cells`, which are all None once the game is over.

    Examples
    --------
    >>> toolkit.spy_move("examples/spy.csv")["player"]
    'blue'
    """
    _validate_seconds(seconds)
    position = replay_game(game, Rules.read(rules))
    if position.is_over:
        return dict.fromkeys(COLUMNS)
    after = play(position, "planner", np.random.default_rng(0), seconds)
    return list(game_table(after).records())[-1]


def spy_match(
    red: str,
    blue: str,
    *,
    games: int = 1,
    seed: int = 0,
    seconds: float | None = None,
    rules: FileName | None = None,
    folder: FileName | None = None,
) -> pd.DataFrame:
    """Let two bots play Spy World against each other.

    Parameters
    ----------
    red, blue : str
        Each is "random", "greedy" or "planner".
    games, seed : int
    seconds : float, optional
        How long the planner may think about a move.
    rules : str or path, optional
        A file of settings, such as the size of the board.
    folder : str or path, optional
        Where to write each game's table of moves.

    Returns
    -------
    DataFrame
        A row for each game, with the points of `red` and `blue`, and the `winner`.

    Examples
    --------
    >>> len(toolkit.spy_match("greedy", "random", games=2))
    2
    """
    return match_table((red, blue), games, seed, seconds, rules, folder).frame()


def match_table(
    bots: tuple[str, str],
    games: int,
    seed: int,
    seconds: float | None,
    rules: FileName | None,
    folder: FileName | None,
) -> Table:
    """Play `games` games between red's bot and blue's, and return a row of points for each. With
    a `folder`, also write each game's moves there."""
    _validate_seconds(seconds)
    for bot in bots:
        if bot.lower() not in BOTS:
            raise InputError(f"{bot!r} is no bot. Choose from {', '.join(BOTS)}.")
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"`games=` is {games}. Give 1 to {MAX_GAMES:,}.")
    empty = Position(Rules.read(rules))
    files = _game_files(folder, games) if folder else []
    rows: list[Facts] = []
    for game in range(games):
        progress.report("Playing", game, games)
        position = empty
        # numpy takes no negative seed, so the sign is passed apart.
        rng = np.random.default_rng([abs(seed), seed < 0, game])
        while not position.is_over:
            position = play(position, bots[position.turn].lower(), rng, seconds)
        if files:
            write_table(game_table(position), files[game])
        points = position.points()
        winner = max(points, key=points.__getitem__) if len(set(points.values())) > 1 else None
        rows.append({"game": game + 1, **points, "winner": winner})
    return Table.of(rows)


def _game_files(folder: FileName, games: int) -> list[Path]:
    """Make the folder, and return a file in it for each game. None may exist yet."""
    digits = len(str(games))
    files = [Path(folder, f"game-{game:0{digits}}.csv") for game in range(1, games + 1)]
    for file in files:
        require_absent(file)
    make_folder(folder)
    return files


def _validate_seconds(seconds: float | None) -> None:
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"`seconds=` is {seconds}. Give a time above 0.")
