"""`spy score`, `spy move` and `spy match`."""

from typing import Annotated

from typer import Argument

from toolkit.cli import terminal
from toolkit.cli.declaring import ANSWERED, command, group
from toolkit.cli.options import Csv, DrawOption, Json, Output, option
from toolkit.contests.spy.picture import board_scene
from toolkit.contests.spy.questions import match_table, score_report, spy_move
from toolkit.contests.spy.referee import replay_game
from toolkit.contests.spy.rules import PLAYERS, Rules
from toolkit.results.table import Table
from toolkit.wording import counted

spy = group("spy", "Referee and play the board game Spy World.")

Game = Annotated[str, Argument(metavar="GAME", help="A table of moves: player, role, cells.")]
RulesFile = Annotated[str | None, option(help="Other figures and shapes, in TOML.", metavar="FILE")]
Seconds = Annotated[float | None, option(help="The planner's time for a move.", metavar="N")]
Bot = Annotated[str, option(help="random, greedy or planner.", metavar="BOT")]


@command(spy)
def score(game: Game, out: Output, draw_option: DrawOption, rules: RulesFile = None) -> int:
    """Replay a game, and give each player's points or the first illegal move."""
    position = replay_game(game, Rules.read(rules))
    if draw_option.is_requested(out):
        draw_option.save(board_scene(position))
    scores = score_report(position)
    rows = [tuple(row.values()) for row in scores["earned"]]
    earned = Table(("player", "for", "centres", "points"), rows, len(rows))

    def show() -> None:
        """Print the totals, and then a table of what earned the points."""
        terminal.titled_facts(
            game, {name: value for name, value in scores.items() if name != "earned"}
        )
        if rows:
            terminal.say()
            terminal.table(earned, most=None)

    out.emit(value=lambda: scores, table=lambda: earned, show=show)
    return ANSWERED


@command(spy)
def move(game: Game, out: Output, seconds: Seconds = None, rules: RulesFile = None) -> int:
    """The planner's next move, as a row for the game's table."""
    row = spy_move(game, seconds=seconds, rules=rules)
    line = ",".join(row.values()) if row["role"] else "The game is over."
    out.emit(value=lambda: row, table=lambda: Table.of([row]), show=lambda: terminal.say(line))
    return ANSWERED


@command(spy)
def match(
    red: Bot,
    blue: Bot,
    games: Annotated[int, option(help="How many to play.", metavar="N")] = 1,
    seed: Annotated[int, option(help="Seeds the bots.", metavar="S")] = 0,
    seconds: Seconds = None,
    rules: RulesFile = None,
    output: Annotated[
        str | None,
        option("-o", "--output", help="Write each game's table there.", metavar="FOLDER"),
    ] = None,
    json: Json = False,
    csv: Csv = None,
) -> int:
    """Play bots against each other. Without --seconds, a seed repeats a match exactly."""
    out = Output(json, csv)
    table = match_table((red, blue), games, seed, seconds, rules, output)
    if output is not None:
        terminal.note(f"Wrote {counted(games, 'game')} to {output}")

    def show() -> None:
        """Print the table of games, and how many each player won."""
        terminal.table(table)
        winners = [row["winner"] for row in table.records()]
        wins = (
            f"{name} ({bot}) won {winners.count(name)}"
            for name, bot in zip(PLAYERS, (red, blue), strict=True)
        )
        terminal.say(f"Of {counted(games, 'game')}, {' and '.join(wins)}.", bold=True)

    out.emit_table(table, show)
    return ANSWERED
