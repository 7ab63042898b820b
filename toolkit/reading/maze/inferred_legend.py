"""What the marks of a typed maze mean, by their part in it, where no legend says so.

    XXXXXXX      X is the *ring*: it holds the four corners, and nearly all of the border.
    XA X  X      So it is the wall, and the one other mark that recurs is the floor.
    X    BX      A and B stand once each, and are the ends.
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
from toolkit.problems.maze.grid import cell_named
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.legends import written_mark
from toolkit.reading.maze.legend import USUAL_FLOORS, USUAL_WALLS, Symbols, by_character
from toolkit.reading.maze.marked_grid import MarkedGrid
from toolkit.reading.maze.options import MazeOptions
from toolkit.results.columns import Phrase

Mark = TypeVar("Mark", bound=Hashable)

WALL, FLOOR = Tile(Role.WALL), Tile(Role.FLOOR)
BINARY = {"0", "1", "false", "true"}  # of which either may be the wall
PAIRS_OF_ENDS = [("S", "G"), ("S", "E"), ("S", "F"), ("S", "T"), ("A", "B")]


def ring_of(rows: Sequence[Sequence[Mark]], is_binary: bool) -> Mark | None:
    """Return the mark that holds all four corners, and all the border but two openings or ends.

    An open room of 0 or 1 often has one wall in its border, so a ring of those has none or two.
    """
    if len(rows) < 3 or len(rows[0]) < 3:
        return None
    mark = rows[0][0]
    if not mark == rows[0][-1] == rows[-1][0] == rows[-1][-1]:
        return None
    border = [*rows[0], *rows[-1], *(row[side] for row in rows[1:-1] for side in (0, -1))]
    others = len(border) - border.count(mark)
    return mark if others in (0, 2) or (others == 1 and not is_binary) else None


def with_inferred_legend(marked: MarkedGrid, how: MazeOptions) -> MarkedGrid:
    """Return the maze with a meaning for every mark, and with what was taken for what."""
    found = _Inference(marked, how)
    if found.unknown:
        found.find_ends()
        if marked.fences is None:
            found.find_wall_and_floor()
    if marked.fences is None:
        found.require_one_floor()
    found.require_all_known()
    found.settle_permeable_walls()
    found.require_plain_goals()
    marked = replace(marked, symbols=found.symbols, choices=marked.choices | found.choices)
    if how.start is not None or how.goals or found.has(Role.START) or found.has(Role.GOAL):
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


class _Inference:
    """`symbols` has the meanings that are known so far."""

    def __init__(self, marked: MarkedGrid, how: MazeOptions) -> None:
        self.marked = marked
        self.how = how
        self.names = marked.names
        self.symbols: Symbols = dict(marked.symbols)
        self.assumed: Facts = {}
        self.in_legend = by_character(marked.source, how.legend, usual={})
        if "0" in self.names and not ("0" in self.in_legend or self._is_zero_a_wall()):
            del self.symbols["0"]

    def _is_zero_a_wall(self) -> bool:
        """Return whether 0 stands among the marks of the contest, in which it is the wall."""
        if any(self.symbols.get(name) == FLOOR for name in self.names if name != "1"):
            return True
        if self.unknown and not all(map(self.stands_once, self.unknown)):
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
        legend = self.how.legend_entries | inferred
        return Choices(self.assumed, {"legend": legend} if inferred else {})

    @property
    def unknown(self) -> list[str]:
        return [name for name in self.names if name not in self.symbols]

    def has(self, role: Role) -> bool:
        return bool(self.marks_of(role))

    def marks_of(self, role: Role) -> list[str]:
        known = (name for name in self.names if name in self.symbols)
        return [name for name in known if self.symbols[name].role == role]

    def stands_once(self, name: str) -> bool:
        if name not in self.names or name in BINARY:
            return False
        return bool(np.count_nonzero(self.marked.numbers == self.names.index(name)) == 1)

    def find_ends(self) -> None:
        if self.has(Role.GOAL):
            return
        in_lower_case = [(start.lower(), goal.lower()) for start, goal in PAIRS_OF_ENDS]
        for start, goal in PAIRS_OF_ENDS + in_lower_case:
            is_start = self.symbols.get(start) == Tile(Role.START)
            is_free = start in self.unknown and not self.has(Role.START)
            if (
                (is_start or is_free)
                and goal in self.unknown
                and all(map(self.stands_once, (start, goal)))
            ):
                self.symbols |= {start: Tile(Role.START), goal: Tile(Role.GOAL)}
                self.assumed[Phrase("ends")] = f"from {start} to {goal}"
                return

    def find_wall_and_floor(self) -> None:
        """Decide the marks that recur. Of two, to know one is to know the other."""
        recurring = [name for name in self.unknown if not self.stands_once(name)]
        ground = [name for name in self.names if self.symbols.get(name) in (WALL, FLOOR)]
        if not recurring:
            return
        if not ground and len(recurring) <= 2 and (floor := self._under_both_ends()) in recurring:
            self.symbols[floor] = FLOOR
        elif not self.has(Role.WALL) and (ring := self._ring()) in recurring:
            self.symbols[ring] = WALL
        known = [self.symbols[name] for name in ground + recurring if name in self.symbols]
        others = [name for name in recurring if name not in self.symbols]
        if len(known) == len(others) == 1 and (known[0] == WALL or others != [" "]):
            self.symbols[others[0]] = FLOOR if known[0] == WALL else WALL
        walls = [name for name in self.names if self.symbols.get(name) == WALL]
        taken = {"wall": " ".join(walls)} if walls else {"floor": recurring[0]}
        self.assumed = taken | self.assumed

    def _under_both_ends(self) -> str:
        """Return the mark that the start and the goals all stand on, if the user named them."""
        marks = self._under_ends()
        return marks.pop() if len(marks) == 1 and self.how.goals else ""

    def _under_ends(self) -> set[str]:
        """Return the marks under the ends that the user named, and "" for one that is not named."""
        numbers, how = self.marked.numbers, self.how
        cells = [cell_named(end, numbers.shape) for end in (how.start, *how.goals)]
        return {
            self.names[numbers[cell]] if cell and _lies_in(cell, numbers.shape) else ""
            for cell in cells
        }

    def _could_be_open_floor(self, ring: str) -> bool:
        """Return whether a ring's mark fills a square of 2×2, or over half of what is within it."""
        is_mark = self.marked.numbers == self.names.index(ring)
        is_pair = is_mark[:, 1:] & is_mark[:, :-1]
        has_square = (is_pair[:, :, 1:] & is_pair[:, :, :-1]).any()
        return bool(has_square or is_mark[:, 1:-1, 1:-1].mean() > 0.5)

    def _ring(self) -> str:
        """Return the mark of the ring, which each slice has, unless it could be an open floor."""
        numbers = self.marked.numbers
        is_binary = self.names[numbers[0, 0, 0]] in BINARY
        rings = {ring_of(list(level), is_binary) for level in numbers}
        ring = rings.pop()
        if rings or ring is None or self.names[ring] == " ":
            return ""
        name = self.names[ring]
        return name if self.has(Role.FLOOR) or not self._could_be_open_floor(name) else ""

    def require_one_floor(self) -> None:
        """Ask about a maze with no wall, and two marks that are usually floor, such as dots and
        spaces. One of them is likely to be its wall."""
        ends = self.marks_of(Role.START) + self.marks_of(Role.GOAL)
        others = [name for name in self.names if name not in ends]
        is_open = others[1:] and {*others} <= {" ", *USUAL_FLOORS} - self.in_legend.keys()
        if is_open and not self.how.is_inline:
            choices = [f"{written_mark(name)}=wall" for name in others if name != " "]
            no_wall = self._legend(",".join(f"{written_mark(name)}=floor" for name in others))
            raise self._question(
                "which mark is the wall?", choices, f" If none is, give {no_wall}."
            )

    def settle_permeable_walls(self) -> None:
        """Beside an unusual wall, P may stand for Pacman or for a path, and not be permeable."""
        how, walls = self.how, self.marks_of(Role.WALL)
        if how.has_budget or how.is_inline or not walls or {*walls} & {*USUAL_WALLS}:
            return
        for name in self.marks_of(Role.PERMEABLE):
            if name in self.in_legend:
                continue
            if name not in self._under_ends():
                choices = [f"{name}=floor", f"{name}=permeable"]
                raise self._question(f"is {name} floor or a permeable wall?", choices)
            self.symbols[name] = FLOOR
            self.assumed["floor"] = name

    def require_plain_goals(self) -> None:
        """Ask about a goal's letter that recurs beside another, as E for empty does beside G."""
        goals = self.marks_of(Role.GOAL)
        for name in goals if goals[1:] and not self.how.is_inline else ():
            if name not in self.in_legend and not self.stands_once(name):
                choices = [f"{name}={meaning}" for meaning in ("floor", "wall", "goal")]
                raise self._question(f"what is {name}?", choices)

    def require_all_known(self) -> None:
        if not (unknown := self.unknown):
            return
        singles = [name for name in unknown if self.stands_once(name)]
        recurring = [name for name in unknown if name not in singles]
        has_ground = self.has(Role.WALL) or self.has(Role.FLOOR)
        has_digits = any(name.isdigit() and name not in BINARY for name in unknown)
        could_be_costs = all(name.isdigit() for name in self.names) and has_digits
        costs = (
            " If each digit is its cell's cost, give `cell_costs=True`." if could_be_costs else ""
        )
        if could_be_costs and not has_ground and len(self.names) > 2:
            raise self.marked.source.error(
                "this is a grid of digits. If each is the cost of its cell and 0 a wall, give "
                "`cell_costs=True`; or else say what they are, as in "
                f"{self._legend(f'{unknown[0]}=wall')}, or give `kind=`."
            )
        if len(recurring) == 2 and not has_ground:
            choices = [f"{written_mark(name)}=wall" for name in reversed(recurring)]
            raise self._question("which mark is the wall?", choices, costs)
        if len(recurring) == 1 and not has_ground:
            choices = [f"{recurring[0]}=floor", f"{recurring[0]}=wall"]
            raise self._question(f"is {recurring[0]} the floor or the wall?", choices, costs)
        if len(singles) == 2 and not (recurring or self.has(Role.START) or self.has(Role.GOAL)):
            choices = ["{}=start,{}=goal".format(*pair) for pair in (singles, singles[::-1])]
            raise self._question("which mark is the start?", choices, costs)
        raise self._unknown_mark(unknown, costs)

    def _legend(self, entries: str) -> str:
        """Write the option that adds to the user's own legend."""
        given = [f"{marks}={meaning}" for marks, meaning in self.how.legend_entries.items()]
        return f"`legend={','.join([*given, entries])!r}`"

    def _question(self, question: str, choices: list[str], more: str = "") -> AmbiguousInputError:
        answers = " or ".join(map(self._legend, choices))
        return AmbiguousInputError(
            str(self.marked.source.error(f"in this maze, {question} Give {answers}.{more}"))
        )

    def _unknown_mark(self, unknown: Collection[str], more: str) -> InputError:
        marked = self.marked
        is_unknown = np.array([name in unknown for name in self.names])[marked.numbers]
        level, row, column = map(int, np.unravel_index(is_unknown.argmax(), is_unknown.shape))
        name = self.names[marked.numbers[level, row, column]]
        if marked.lines and marked.fences is None and row in (0, len(is_unknown[0]) - 1):
            more += " If the line is a title, set it apart with an empty one."
        others = f", and {len(unknown) - 1} more" if len(unknown) > 1 else ""
        has_keys = any(each.islower() and each.upper() in unknown for each in unknown)
        example = "space=floor" if name == " " else f"{name}=wall"
        example = "a-z=key,A-Z=door" if has_keys else example
        return marked.error(
            (level, row, column),
            f"the maze has an unknown {marked.noun} {name!r} in column {column + 1}{others}. "
            f"Say what each is, as in {self._legend(example)}.{more}",
        )


def _lies_in(cell: Sequence[int], shape: Sequence[int]) -> bool:
    return all(0 <= at < side for at, side in zip(cell, shape, strict=True))
