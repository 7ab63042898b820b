"""Rules in any language: a program's answers, as the functions that `explore` takes."""

import json
import shlex
import sys
from collections.abc import Callable, Iterable
from json.encoder import encode_basestring_ascii as as_json_text
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from toolkit.errors import InputError
from toolkit.files import register_input
from toolkit.model import Problem
from toolkit.problems.own.explore import explore
from toolkit.reading.own.program import PIPE_BYTES, Program, Request
from toolkit.type_names import AnyMove, JsonValue

PREFETCH_RATIO = 3  # states that are requested in advance, for each one that the search has used
RECHECK_COUNT = 40  # repeated queries that bypass the cache, to catch rules with hidden state
LEVEL_KEYS, LOOK_KEYS = {"start", "goal", "legend"}, {"rows", "place"}
MOVE_KEYS = {"label", "state", "goal", "cost", "uses"}
LEVEL_FORM = 'Answer {"start": TEXT, "goal": false}, with a "legend" if there is one.'
MOVES_FORM = (
    'Answer [{"label": TEXT, "state": TEXT}]. A move may also have "goal": true, a "cost" and '
    '"uses", and nothing else.'
)
LOOK_FORM = 'Answer {"rows": [TEXT], "place": [ROW, COLUMN]} or null, in one way for all states.'


class RulesCommand:
    """A program that is called like the function `problem(text)` of a rules file. All its levels
    share one process."""

    def __init__(self, words: list[str], folder: str) -> None:
        self.words, self.folder = words, folder
        self._program: Program | None = None
        self.level_token: object = None  # of the level that the program was last given

    @classmethod
    def of(cls, command: object) -> "RulesCommand":
        """Check the user's command, which is a list of words, or text to split as a shell would.
        The program will run in the current folder."""
        words: list[str] = []
        if isinstance(command, str):
            text = command.replace("\\", "\\\\") if sys.platform == "win32" else command
            try:
                words = shlex.split(text)
            except ValueError:
                raise InputError(
                    f"`rules_command=` has an open quote: {command}. Close it."
                ) from None
        elif isinstance(command, Iterable):
            words = [*command]
        if not words or not all(isinstance(word, str | PathLike) for word in words):
            raise InputError(
                f"`rules_command=` is {command!r}. Name a program and its arguments, such as "
                "'node game.js'."
            )
        for word in words:
            register_input(word)  # which may be a file
        return cls([*map(str, words)], str(Path.cwd()))

    def __str__(self) -> str:
        return shlex.join(self.words)

    def __repr__(self) -> str:
        return f"RulesCommand({self.words})"

    def __reduce__(self) -> tuple[object, ...]:
        """A worker starts a program of its own."""
        return RulesCommand, (self.words, self.folder)

    def __call__(self, text: str | None = None) -> Problem:
        problem = _Level(self, text).problem()
        problem.name = str(self)
        return problem

    def program(self) -> Program:
        """Return the program, which is started if it does not run."""
        if self._program is None or not self._program.is_usable:
            self._program, self.level_token = Program(self.words, self.folder), None
        return self._program


class _ErrorAnswer(NamedTuple):
    """An answer that is an error. It counts only if the search comes to ask for it."""

    text: object


class _Level:
    """One level as the program plays it, with the states that it has reported so far."""

    def __init__(self, command: RulesCommand, text: str | None) -> None:
        self.command, self.text = command, text
        self.first_answer: JsonValue = None
        self.states: list[str] = []  # all but the goals, in the order of discovery
        self.interned: dict[str, str] = {}  # each state, so that one copy of its text is kept
        self.goals: set[str] = set()
        self.token = object()  # stands for this level, without keeping it alive

    def problem(self) -> Problem:
        """Send the level to the program, wait for its start state, and return a problem whose
        moves are asked of the program. A state's "look" is how to draw it: its rows of text, the
        player's place, or both."""
        program = self.program()
        while self.first_answer is None:
            program.receive()
        if isinstance(self.first_answer, _ErrorAnswer):
            self.command.level_token = None
            what = "this level" if self.text is not None else "to play with no level"
            raise InputError(f"{self.command} refuses {what}: {self.first_answer.text}")
        start = self.first_answer["start"]
        self.register_state(start, self.first_answer.get("goal"))
        looks = _CachedQuery(self, "look", _parse_look, rechecks=0)
        start_look = looks(start)

        def look_part(index: int) -> Callable[[str], JsonValue] | None:
            """Return the function that gives a state's rows (0) or place (1), if it has them."""

            def part_of(state: str) -> JsonValue:
                if (value := (looks(state) or (None, None))[index]) is None:
                    raise InputError(
                        f"{self.command}: {state!r} looks unlike the start. {LOOK_FORM}"
                    )
                return value

            return part_of if start_look and start_look[index] is not None else None

        return explore(
            start,
            _CachedQuery(self, "moves", self._parse_moves, RECHECK_COUNT),
            self.goals.__contains__,
            look=look_part(0),
            place=look_part(1),
            legend=self.first_answer.get("legend"),
        )

    def program(self) -> Program:
        """Return the program, and first send it this level if it was last given another."""
        program = self.command.program()
        if self.command.level_token is not self.token:
            self.command.level_token = self.token
            line = json.dumps({"level": self.text}).encode() + b"\n"
            program.send([Request(line, on_answer=self._store_first_answer, state=None)])
        return program

    def register_state(self, state: str, is_goal: object) -> str:
        """Record a state that the program has reported, and return the one shared copy of its
        text. Raise a ValueError if it was reported before with the opposite `is_goal`."""
        if state not in self.interned:
            self.interned[state] = state
            (self.goals.add if is_goal else self.states.append)(state)
        elif (is_goal is True) != (state in self.goals):
            raise ValueError(
                f'Elsewhere, {state!r} has another "goal". Put all that decides it in the state.'
            )
        return self.interned[state]

    def _store_first_answer(self, state: None, answer: JsonValue) -> None:
        """Check and keep the program's answer to `{"level": ...}`, which is the start state or
        an error. A level is sent again after a restart or another level, and must get the same
        answer. This callback's `state` is None, since the request is about no state."""
        is_valid_start = (
            type(answer) is dict
            and answer.keys() <= LEVEL_KEYS
            and type(answer.get("start")) is str
            and type(answer.get("goal") or False) is bool
            and type(answer.get("legend") or {}) is dict
        )
        error = _parse_error(answer)
        if error is None and not is_valid_start:
            raise ValueError(LEVEL_FORM)
        received = error or answer
        if self.first_answer is not None and self.first_answer != received:
            raise ValueError("It answered otherwise before. Give a level the same start each time.")
        self.first_answer = received

    def _parse_moves(self, answer: JsonValue) -> tuple[AnyMove, ...]:
        """Check the program's list of moves, and return them as `explore` takes them: (label,
        state), (label, state, cost) or (label, state, cost, uses)."""
        if type(answer) is not list:
            raise ValueError(MOVES_FORM)
        moves: list[AnyMove] = []
        for move in answer:
            if type(move) is not dict or not move.keys() <= MOVE_KEYS:
                raise ValueError(MOVES_FORM)
            label, state, is_goal = move.get("label"), move.get("state"), move.get("goal")
            if (
                type(label) is not str
                or type(state) is not str
                or type(is_goal or False) is not bool
            ):
                raise ValueError(MOVES_FORM)
            label, state = sys.intern(label), self.register_state(state, is_goal)
            cost, uses = move.get("cost"), move.get("uses")
            if uses:
                moves.append((label, state, 1 if cost is None else cost, uses))
            else:
                moves.append((label, state) if cost is None else (label, state, cost))
        return tuple(moves)


class _CachedQuery:
    """Asks the program one thing about states, and keeps the answers.

    Searches ask about states in nearly the order in which they came. So requests for the next ones
    are sent ahead, and the program works on them meanwhile.
    """

    def __init__(
        self, level: _Level, name: str, parse: Callable[[JsonValue], JsonValue], rechecks: int
    ) -> None:
        self.level, self.name, self.parse, self.rechecks = level, name, parse, rechecks
        self.answers: dict[str, JsonValue] = {}
        self.prefetched: dict[str, JsonValue] = {}  # answers that came ahead
        self.sent: set[str] = set()  # and not yet answered
        self.sent_to: Program | None = None
        self.next_index = 0  # the index of the state to ask about ahead

    def __call__(self, state: str) -> JsonValue:
        """Return the program's answer about a state. The first `rechecks` repeated questions go
        to the program again, so that rules which answer differently can be caught; later ones
        use the cache."""
        if state in self.answers:
            if not self.rechecks:
                return self.answers[state]
            self.rechecks -= 1
        if state not in self.prefetched:
            self._wait_for(state)
        answer = self.prefetched.pop(state)
        if isinstance(answer, _ErrorAnswer):
            asked = self._request(state).line.decode().strip()
            raise InputError(f"{self.level.command} answered {asked} with an error: {answer.text}")
        self.answers[state] = answer
        return answer

    def _wait_for(self, state: str) -> None:
        """Ask about a state, unless that was already done, and block until its answer is in
        `prefetched`. If over half of the pipe is free, ask about upcoming states too."""
        program = self.level.program()
        if program is not self.sent_to:
            self.sent_to, self.sent = program, set()
        if state not in self.sent:
            self.sent.add(state)
            program.send([self._request(state)])
        if 2 * program.free_bytes > PIPE_BYTES:
            self._prefetch(program)
        while state not in self.prefetched:
            program.receive()

    def _prefetch(self, program: Program) -> None:
        """Send requests for the next states in the order of discovery, as many as fit the pipe.
        Go no further down that order than PREFETCH_RATIO times the number of answers used so
        far."""
        states, requests, free_bytes = self.level.states, [], program.free_bytes
        while self.next_index < min(len(states), PREFETCH_RATIO * len(self.answers)):
            state = states[self.next_index]
            if not (state in self.answers or state in self.sent or state in self.prefetched):
                request = self._request(state)
                if (free_bytes := free_bytes - len(request.line)) < 0:
                    break
                requests.append(request)
                self.sent.add(state)
            self.next_index += 1
        if requests:
            program.send(requests)

    def _request(self, state: str) -> Request:
        """Return the request about a state, whose line is such as `{"moves": "STATE"}`."""
        return Request(
            f'{{"{self.name}": {as_json_text(state)}}}\n'.encode(), self._store_answer, state
        )

    def _store_answer(self, state: str, answer: JsonValue) -> None:
        self.sent.discard(state)
        self.prefetched[state] = _parse_error(answer) or self.parse(answer)


def _parse_error(answer: JsonValue) -> _ErrorAnswer | None:
    return _ErrorAnswer(answer["error"]) if type(answer) is dict and "error" in answer else None


def _parse_look(answer: JsonValue) -> tuple[JsonValue, JsonValue] | None:
    """Return the rows of text that draw a state, and the player's (row, column). Either may be
    None, and so may the whole answer."""
    if answer is None:
        return None
    if type(answer) is not dict or not answer.keys() <= LOOK_KEYS:
        raise ValueError(LOOK_FORM)
    rows, place = answer.get("rows"), answer.get("place")
    return rows, tuple(place) if type(place) is list else place
