"""How a problem's states, moves and results are named and drawn. No search needs any of it."""

from collections.abc import Hashable, Sequence

from toolkit.model.looks import Board, Cell, Look, Named
from toolkit.model.rules import StateRules
from toolkit.results.columns import Facts
from toolkit.search.graph import ProblemGraph
from toolkit.search.state_space import State
from toolkit.type_names import AnyState
from toolkit.wording import listed


class Presentation(StateRules[State]):
    """Names and draws a problem's states and moves. A kind overrides the defaults as it needs."""

    # Places

    place_columns: tuple[str, ...] = ("state",)  # the names of what `place_cells` gives
    places_recur = True  # False promises that no path comes to a place twice, which is quicker

    def place(self, state: State) -> Hashable:
        """Return where a state is, such as its cell, whatever it holds or has spent. States on
        one place count as one in `chokepoints`. By default each state is a place of its own."""
        return state

    def place_cells(self, state: State) -> tuple[object, ...]:
        """Return the cells that name a state's place in a table."""
        return (self.state_name(state),)

    # Words and looks

    has_passing_moves = False  # True if `passes` can give any cells
    look_depends_on_move = False  # True if one state looks different by the move that reached it
    lacks_look = False  # True if the user could have said how states look, and did not
    separator = " "  # between the moves of a written path

    def facts(self, graph: ProblemGraph) -> Facts:
        """Return named values that the kind adds to `graph-stats` about one of its graphs."""
        return {}

    def state_name(self, state: State) -> str:
        return str(state)

    def state_cell(self, state: State) -> object:
        """Return what stands for a state in a table."""
        return self.state_name(state)

    def users_state(self, state: State) -> AnyState:
        """Return a state as a path gives it to the user."""
        return state

    def look(self, state: State) -> Look:
        """Return how a state is drawn."""
        return Named(self.state_name(state))

    def passes(self, state: State, move: str) -> Sequence[Cell]:
        """Return the cells of a map that a move passes over without stopping, in order."""
        return ()

    def goal_look(self) -> Board | None:
        """Return the board to reach, where the start does not show it."""
        return None

    def write_moves(self, moves: Sequence[str]) -> str:
        return self.separator.join(moves)

    def write_route(self, written_moves: str) -> str:
        """Return a path as a screen or a picture shows it, which may begin with the start."""
        return written_moves

    def tidy_answer(self, answer: str) -> str:
        """Turn an answer as people write it into the form that `write_moves` gives."""
        return answer

    def listed_moves(self, answer: Sequence[object]) -> list[str]:
        """Return the labels of an answer that is given as a list."""
        return [*map(str, answer)]

    def why_unsolvable(self) -> str:
        return "No sequence of moves leads from the start to a goal."

    def why_illegal(self, state: State, move: str) -> str:
        """Return a clause that tells the user why a move cannot be made from a state."""
        legal = sorted(self.successors(state))
        return f"the moves there are {listed(legal)}" if legal else "no move is possible there"
