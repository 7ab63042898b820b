"""Infers what the characters of a text maze mean from where they occur, if no legend says.

    XXXXXXX      X is the *border mark*: it holds the four corners, and nearly all of the border.
    XA X  X      So it is the wall, and the one other mark that recurs is the floor.
    X    BX      A and B occur once each, and are the ends.
    XXXXXXX

Where the structure does not decide, the user is asked. Whether a reading can be solved plays no
part, since a maze with no solution is an answer too.
"""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from toolkit.errors import AmbiguousInputError, InputError
from toolkit.model import Facts
from toolkit.model.origin import Choices
from toolkit.problems.maze.grid import parse_cell
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.legends import written_mark
from toolkit.reading.maze.legend import (
    FLOOR,
    USUAL_FLOORS,
    USUAL_WALLS,
    WALL,
    Symbols,
    tiles_by_character,
)
from toolkit.reading.maze.marked_grid import MarkedGrid
from toolkit.reading.maze.options import MazeOptions
from toolkit.results.columns import Phrase

Mark = TypeVar("Mark", bound=Hashable)

BINARY = {"0", "1", "false", "true"}  # of which either may be the wall
PAIRS_OF_ENDS = [("S", "G"), ("S", "E"), ("S", "F"), ("S", "T"), ("A", "B")]


def border_mark(rows: Sequence[Sequence[Mark]], is_binary: bool) -> Mark | None:
    """Return the mark that fills all four corners and all but at most two other cells of the
    border, or None. The exceptions are openings, or the start and the goal.

    In a grid of 0 and 1 (`is_binary`), exactly one exception gives None, since that is often an
    open room with one wall cell at its edge.
    """
    if len(rows) < 3 or len(rows[0]) < 3:
        return None
    mark = rows[0][0]
    if not mark == rows[0][-1] == rows[-1][0] == rows[-1][-1]:
        return None
    border = [*rows[0], *rows[-1], *(row[side] for row in rows[1:-1] for side in (0, -1))]
    others = len(border) - border.count(mark)
    return mark if others in (0, 2) or (others == 1 and not is_binary) else None


def with_inferred_legend(marked: MarkedGrid, options: MazeOptions) -> MarkedGrid:
    """Return the maze with a meaning for every mark, and the guesses recorded in its choices."""
    inference = _LegendInference(marked, options)
    if inference.unknown:
        inference.find_ends()
        if marked.fences is None:
            inference.find_wall_and_floor()
    if marked.fences is None:
        inference.require_one_floor()
    inference.require_all_known()
    inference.resolve_permeable_marks()
    inference.require_unambiguous_goals()
    marked = replace(marked, symbols=inference.symbols, choices=marked.choices | inference.choices)
    if (
        options.start is not None
        or options.goals
        or inference.has(Role.START)
        or inference.has(Role.GOAL)
    ):
        return replace(marked, openings=())
    if openings := marked.openings or (
        marked.openings_in_border() if marked.fences is None else []
    ):
        start, goal = (f"{row + 1},{column + 1}" for _, row, column in openings)
        ends = Choices(
            {Phrase("ends"): f"from {start} to {goal}"}, {"start": start, "goals": [goal]}
        )
        return replace(marked, openings=openings, choices=marked.choices | ends)
    return marked


class _LegendInference:
    """Works out the meanings of unknown marks, step by step.

    `symbols` has the meanings known so far, and `assumed` the guesses to report to the user.
    """

    def __init__(self, marked: MarkedGrid, options: MazeOptions) -> None:
        self.marked = marked
        self.options = options
        self.names = marked.names
        self.symbols: Symbols = dict(marked.symbols)
        self.assumed: Facts = {}
        self.in_legend = tiles_by_character(marked.source, options.legend, usual={})
        if "0" in self.names and not ("0" in self.in_legend or self._is_zero_a_wall()):
            del self.symbols["0"]

    def _is_zero_a_wall(self) -> bool:
        """Return whether 0 keeps its default meaning of wall. It does beside other default
        marks, such as `-` and `P`, but in a grid of 0 and 1 either could be the wall."""
        if any(self.symbols.get(name) == FLOOR for name in self.names if name != "1"):
            return True
        if self.unknown and not all(map(self.occurs_once, self.unknown)):
            return False  # that other mark could be the wall
        is_lone = np.count_nonzero(self.marked.numbers == self.names.index("0")) == 1
        has_other_wall = any(name != "0" for name in self.marks_of(Role.WALL))
        return self.has(Role.PERMEABLE) or (is_lone and not has_other_wall)

    @property
    def choices(self) -> Choices:
        """What was inferred, and the user's legend with that added."""
        inferred = {
            written_mark(name): self.symbols[name].role.value
            for name in self.names
            if self.symbols[name] != self.marked.symbols.get(name)
            or (name == "0" and name not in self.in_legend)
        }
        legend = self.options.legend_entries | inferred
        return Choices(self.assumed, {"legend": legend} if inferred else {})

    @property
    def unknown(self) -> list[str]:
        return [name for name in self.names if name not in self.symbols]

    def has(self, role: Role) -> bool:
        return bool(self.marks_of(role))

    def marks_of(self, role: Role) -> list[str]:
        return [
            name for name in self.names if name in self.symbols and self.symbols[name].role == role
        ]

    def occurs_once(self, name: str) -> bool:
        """Return whether a mark is in exactly one cell, as a start or a goal would be. 0, 1,
        true and false never count, since they are wall or floor."""
        if name not in self.names or name in BINARY:
            return False
        return bool(np.count_nonzero(self.marked.numbers == self.names.index(name)) == 1)

    def find_ends(self) -> None:
        """If no mark means goal yet, look for a usual pair of letters, such as A and B, that
        occur once each, and take them as the start and the goal."""
        if self.has(Role.GOAL):
            return
        in_lower_case = [(start.lower(), goal.lower()) for start, goal in PAIRS_OF_ENDS]
        for start, goal in PAIRS_OF_ENDS + in_lower_case:
            is_start = self.symbols.get(start) == Tile(Role.START)
            could_be_start = start in self.unknown and not self.has(Role.START)
            if (
                (is_start or could_be_start)
                and goal in self.unknown
                and all(map(self.occurs_once, (start, goal)))
            ):
                self.symbols |= {start: Tile(Role.START), goal: Tile(Role.GOAL)}
                self.assumed[Phrase("ends")] = f"from {start} to {goal}"
                return

    def find_wall_and_floor(self) -> None:
        """Decide which unknown mark is wall and which is floor, among those that occur more than
        once. The mark under the user's start and goals is floor, or else the border mark is
        wall. If just one other mark is left, it is the opposite."""
        recurring = [name for name in self.unknown if not self.occurs_once(name)]
        walls_and_floors = [name for name in self.names if self.symbols.get(name) in (WALL, FLOOR)]
        if not recurring:
            return
        if (
            not walls_and_floors
            and len(recurring) <= 2
            and (floor := self._common_mark_at_ends()) in recurring
        ):
            self.symbols[floor] = FLOOR
        elif not self.has(Role.WALL) and (border := self._border_wall()) in recurring:
            self.symbols[border] = WALL
        known = [
            self.symbols[name] for name in walls_and_floors + recurring if name in self.symbols
        ]
        others = [name for name in recurring if name not in self.symbols]
        if len(known) == len(others) == 1 and (known[0] == WALL or others != [" "]):
            self.symbols[others[0]] = FLOOR if known[0] == WALL else WALL
        walls = self.marks_of(Role.WALL)
        facts = {"wall": " ".join(walls)} if walls else {"floor": recurring[0]}
        self.assumed = facts | self.assumed

    def _common_mark_at_ends(self) -> str:
        """Return the one mark that the user's start and goals all stand on, or "" if there is
        none."""
        marks = self._marks_at_ends()
        return marks.pop() if len(marks) == 1 and self.options.goals else ""

    def _marks_at_ends(self) -> set[str]:
        """Return the marks under the ends that the user named, and "" for one that is not named."""
        numbers, options = self.marked.numbers, self.options
        cells = [parse_cell(end, numbers.shape) for end in (options.start, *options.goals)]
        return {
            self.names[numbers[cell]] if cell and _lies_in(cell, numbers.shape) else ""
            for cell in cells
        }

    def _could_be_open_floor(self, border: str) -> bool:
        """Return whether the border mark fills a square of 2×2, or over half of the interior."""
        is_mark = self.marked.numbers == self.names.index(border)
        is_pair = is_mark[:, 1:] & is_mark[:, :-1]
        has_square = (is_pair[:, :, 1:] & is_pair[:, :, :-1]).any()
        return bool(has_square or is_mark[:, 1:-1, 1:-1].mean() > 0.5)

    def _border_wall(self) -> str:
        """Return the border mark that all slices share, or "" if none does or it could be floor."""
        numbers = self.marked.numbers
        is_binary = self.names[numbers[0, 0, 0]] in BINARY
        borders = {border_mark(list(rows), is_binary) for rows in numbers}
        border = borders.pop()
        if borders or border is None or self.names[border] == " ":
            return ""
        name = self.names[border]
        return name if self.has(Role.FLOOR) or not self._could_be_open_floor(name) else ""

    def require_one_floor(self) -> None:
        """Ask about a maze with no wall, and two marks that are usually floor, such as dots and
        spaces. One of them is likely to be its wall."""
        ends = self.marks_of(Role.START) + self.marks_of(Role.GOAL)
        others = [name for name in self.names if name not in ends]
        is_open = len(others) > 1 and {*others} <= {" ", *USUAL_FLOORS} - self.in_legend.keys()
        if is_open and not self.options.is_inline:
            choices = [f"{written_mark(name)}=wall" for name in others if name != " "]
            no_wall = self._legend_option(
                ",".join(f"{written_mark(name)}=floor" for name in others)
            )
            raise self._question(
                "which mark is the wall?", choices, f" If none is, give {no_wall}."
            )

    def resolve_permeable_marks(self) -> None:
        """Settle what P means in a maze whose wall is an unusual character, where it may stand
        for Pacman or a path. It stays a permeable wall if the user gave a budget or a legend for
        it. It is floor if the user's start or goal stands on it. Otherwise the user is asked."""
        options, walls = self.options, self.marks_of(Role.WALL)
        if options.has_budget or options.is_inline or not walls or {*walls} & {*USUAL_WALLS}:
            return
        for name in self.marks_of(Role.PERMEABLE):
            if name in self.in_legend:
                continue
            if name not in self._marks_at_ends():
                choices = [f"{name}=floor", f"{name}=permeable"]
                raise self._question(f"is {name} floor or a permeable wall?", choices)
            self.symbols[name] = FLOOR
            self.assumed["floor"] = name

    def require_unambiguous_goals(self) -> None:
        """Ask the user if two letters mean goal by default and one of them fills several cells.
        Beside a G, a repeated E probably means empty."""
        goals = self.marks_of(Role.GOAL)
        if len(goals) < 2 or self.options.is_inline:
            return
        for name in goals:
            if name not in self.in_legend and not self.occurs_once(name):
                choices = [f"{name}={meaning}" for meaning in ("floor", "wall", "goal")]
                raise self._question(f"what is {name}?", choices)

    def require_all_known(self) -> None:
        """Raise an error if some mark still has no meaning. Where there are just two likely
        readings, the error offers the legend for each."""
        if not (unknown := self.unknown):
            return
        singles = [name for name in unknown if self.occurs_once(name)]
        recurring = [name for name in unknown if name not in singles]
        has_wall_or_floor = self.has(Role.WALL) or self.has(Role.FLOOR)
        has_digits = any(name.isdigit() and name not in BINARY for name in unknown)
        could_be_costs = all(name.isdigit() for name in self.names) and has_digits
        costs_hint = (
            " If each digit is its cell's cost, give `cell_costs=True`." if could_be_costs else ""
        )
        if could_be_costs and not has_wall_or_floor and len(self.names) > 2:
            raise self.marked.source.error(
                "this is a grid of digits. If each is the cost of its cell and 0 a wall, give "
                "`cell_costs=True`; or else say what they are, as in "
                f"{self._legend_option(f'{unknown[0]}=wall')}, or give `kind=`."
            )
        if len(recurring) == 2 and not has_wall_or_floor:
            choices = [f"{written_mark(name)}=wall" for name in reversed(recurring)]
            raise self._question("which mark is the wall?", choices, costs_hint)
        if len(recurring) == 1 and not has_wall_or_floor:
            choices = [f"{recurring[0]}=floor", f"{recurring[0]}=wall"]
            raise self._question(f"is {recurring[0]} the floor or the wall?", choices, costs_hint)
        if len(singles) == 2 and not (recurring or self.has(Role.START) or self.has(Role.GOAL)):
            choices = ["{}=start,{}=goal".format(*pair) for pair in (singles, singles[::-1])]
            raise self._question("which mark is the start?", choices, costs_hint)
        raise self._unknown_mark_error(unknown, costs_hint)

    def _legend_option(self, entries: str) -> str:
        """Return `legend='...'` for a message, with the user's own entries and then these."""
        given = [f"{marks}={meaning}" for marks, meaning in self.options.legend_entries.items()]
        return f"`legend={','.join([*given, entries])!r}`"

    def _question(self, question: str, choices: list[str], hint: str = "") -> AmbiguousInputError:
        """Return an error that asks a question, and offers each of the `choices` as a legend to
        give."""
        answers = " or ".join(map(self._legend_option, choices))
        return AmbiguousInputError(
            self.marked.source.error(f"in this maze, {question} Give {answers}.{hint}")
        )

    def _unknown_mark_error(self, unknown: Collection[str], hint: str) -> InputError:
        """Return an error that points to the first cell with an unknown mark, and suggests a
        legend."""
        marked = self.marked
        is_unknown = np.array([name in unknown for name in self.names])[marked.numbers]
        slice_index, row, column = map(int, np.unravel_index(is_unknown.argmax(), is_unknown.shape))
        name = self.names[marked.numbers[slice_index, row, column]]
        if marked.lines and marked.fences is None and row in (0, len(is_unknown[0]) - 1):
            hint += " If the line is a title, set it apart with an empty one."
        others = f", and {len(unknown) - 1} more" if len(unknown) > 1 else ""
        has_keys = any(mark.islower() and mark.upper() in unknown for mark in unknown)
        example = "space=floor" if name == " " else f"{name}=wall"
        example = "a-z=key,A-Z=door" if has_keys else example
        return marked.error(
            (slice_index, row, column),
            f"the maze has an unknown {marked.noun} {name!r} in column {column + 1}{others}. "
            f"Say what each is, as in {self._legend_option(example)}.{hint}",
        )


def _lies_in(cell: Sequence[int], shape: Sequence[int]) -> bool:
    return all(0 <= index < side for index, side in zip(cell, shape, strict=True))
