"""Rules in any language: a program's answers, as the functions that `explore` takes."""

import json
import shlex
import sys
from collections.abc import Callable, Iterable
from json.encoder import encode_basestring_ascii as as_json_text
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from toolkit.errors import InputError
from toolkit.files import protect
from toolkit.model import Problem
from toolkit.problems.own.explore import explore
from toolkit.reading.own.program import PIPE_BYTES, Program, Request

AHEAD_PER_QUESTION = 3  # requests that are sent in case they are needed, for each that was
ASKED_TWICE = 40  # of a level's repeated questions, so that rules which remember are noticed
LEVEL_KEYS, LOOK_KEYS = {"start", "goal", "legend"}, {"rows", "place"}
MOVE_KEYS = {"label", "state", "goal", "cost", "uses"}
LEVEL_FORM = 'Answer {"start": TEXT, "goal": false}, with a "legend" if there is one.'
MOVES_FORM = (
    'Answer [{"label": TEXT, "state": TEXT}]. A move may also have "goal": true, a "cost" and '
    '"uses", and nothing else.'
)
LOOK_FORM = 'Answer {"rows": [TEXT], "place": [ROW, COLUMN]} or null, in one way for all states.'


class RulesCommand:
    """Stands for the function `problem` of a rules file. All its levels share one program."""

    def __init__(self, words: list[str], folder: str) -> None:
        self.words, self.folder = words, folder
        self._program: Program | None = None
        self.level: object = None  # what marks the level that the program has

    @classmethod
    def of(cls, given: object) -> "RulesCommand":
        words: list[Any] = []
        if isinstance(given, str):
            text = given.replace("\\", "\\\\") if sys.platform == "win32" else given
            try:
                words = shlex.split(text)
            except ValueError:
                raise InputError(
                    f"`rules_command=` has an open quote: {given}. Close it."
                ) from None
        elif isinstance(given, Iterable):
            words = [*given]
        if not words or not all(isinstance(word, str | PathLike) for word in words):
            raise InputError(
                f"`rules_command=` is {given!r}. Name a program and its arguments, such as "
                "'node game.js'."
            )
        for word in words:
            protect(word)  # which may be a file
        return cls([*map(str, words)], str(Path.cwd()))

    def __str__(self) -> str:
        return shlex.join(self.words)

    def __repr__(self) -> str:
        return f"RulesCommand({self.words})"

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker starts a program of its own."""
        return RulesCommand, (self.words, self.folder)

    def __call__(self, text: str | None = None) -> Problem:
        problem = _Level(self, text).problem()
        problem.name = str(self)
        return problem

    def program(self) -> Program:
        """Return the program, which is started if it does not run."""
        if self._program is None or not self._program.is_usable:
            self._program, self.level = Program(self.words, self.folder), None
        return self._program


class _Error(NamedTuple):
    """An answer that is an error. It counts only if the search comes to ask for it."""

    text: object


class _Level:
    def __init__(self, command: RulesCommand, text: str | None) -> None:
        self.command, self.text = command, text
        self.first_answer: Any = None
        self.states: list[str] = []  # that are no goals, as they come
        self.known: dict[str, str] = {}  # each state, so that one copy of its text is kept
        self.goals: set[str] = set()
        self.mark = object()

    def problem(self) -> Problem:
        program = self.program()
        while self.first_answer is None:
            program.receive()
        if isinstance(self.first_answer, _Error):
            self.command.level = None
            what = "this level" if self.text is not None else "to play with no level"
            raise InputError(f"{self.command} refuses {what}: {self.first_answer.text}")
        start = self.first_answer["start"]
        self.note_state(start, self.first_answer.get("goal"))
        looks = _Question(self, "look", _look_in, asks_twice=0)
        look = looks(start)

        def part(index: int) -> Callable[[str], Any] | None:
            def of(state: str) -> Any:
                if (value := (looks(state) or (None, None))[index]) is None:
                    raise InputError(
                        f"{self.command}: {state!r} looks unlike the start. {LOOK_FORM}"
                    )
                return value

            return of if look and look[index] is not None else None

        return explore(
            start,
            _Question(self, "moves", self._moves_in, ASKED_TWICE),
            self.goals.__contains__,
            look=part(0),
            place=part(1),
            legend=self.first_answer.get("legend"),
        )

    def program(self) -> Program:
        """Return the program, which is told this level unless it has it."""
        program = self.command.program()
        if self.command.level is not self.mark:
            self.command.level = self.mark
            line = json.dumps({"level": self.text}).encode() + b"\n"
            program.send([Request(line, self._take_first_answer, None)])
        return program

    def note_state(self, state: str, is_goal: object) -> str:
        if state not in self.known:
            self.known[state] = state
            (self.goals.add if is_goal else self.states.append)(state)
        elif (is_goal is True) != (state in self.goals):
            raise ValueError(
                f'Elsewhere, {state!r} has another "goal". Put all that decides it in the state.'
            )
        return self.known[state]

    def _take_first_answer(self, _: None, answer: Any) -> None:
        error = _error_in(answer)
        if not error and not (
            type(answer) is dict
            and answer.keys() <= LEVEL_KEYS
            and type(answer.get("start")) is str
            and type(answer.get("goal") or False) is bool
            and type(answer.get("legend") or {}) is dict
        ):
            raise ValueError(LEVEL_FORM)
        if self.first_answer not in (None, error or answer):
            raise ValueError("It answered otherwise before. Give a level the same start each time.")
        self.first_answer = error or answer

    def _moves_in(self, answer: Any) -> tuple[Any, ...]:
        if type(answer) is not list:
            raise ValueError(MOVES_FORM)
        moves: list[Any] = []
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
            label, state = sys.intern(label), self.note_state(state, is_goal)
            cost, uses = move.get("cost"), move.get("uses")
            if uses:
                moves.append((label, state, 1 if cost is None else cost, uses))
            else:
                moves.append((label, state) if cost is None else (label, state, cost))
        return tuple(moves)


class _Question:
    """Asks the program one thing about states, and keeps the answers.

    Searches ask about states in nearly the order in which they came. So requests for the next ones
    are sent ahead, and the program works on them meanwhile.
    """

    def __init__(
        self, level: _Level, name: str, read: Callable[[Any], Any], asks_twice: int
    ) -> None:
        self.level, self.name, self.read, self.asks_twice = level, name, read, asks_twice
        self.answers: dict[str, Any] = {}
        self.unused: dict[str, Any] = {}  # answers that came ahead
        self.sent: set[str] = set()  # and not yet answered
        self.sent_to: Program | None = None
        self.next = 0  # the index of the state to ask about ahead

    def __call__(self, state: str) -> Any:
        if state in self.answers:
            if not self.asks_twice:
                return self.answers[state]
            self.asks_twice -= 1
        if state not in self.unused:
            self._wait_for(state)
        answer = self.unused.pop(state)
        if isinstance(answer, _Error):
            asked = self._request(state).line.decode().strip()
            raise InputError(f"{self.level.command} answered {asked} with an error: {answer.text}")
        self.answers[state] = answer
        return answer

    def _wait_for(self, state: str) -> None:
        program = self.level.program()
        if program is not self.sent_to:
            self.sent_to, self.sent = program, set()
        if state not in self.sent:
            self.sent.add(state)
            program.send([self._request(state)])
        if 2 * program.room > PIPE_BYTES:
            self._ask_ahead(program)
        while state not in self.unused:
            program.receive()

    def _ask_ahead(self, program: Program) -> None:
        states, requests, room = self.level.states, [], program.room
        while self.next < min(len(states), AHEAD_PER_QUESTION * len(self.answers)):
            state = states[self.next]
            if not (state in self.answers or state in self.sent or state in self.unused):
                request = self._request(state)
                if (room := room - len(request.line)) < 0:
                    break
                requests.append(request)
                self.sent.add(state)
            self.next += 1
        if requests:
            program.send(requests)

    def _request(self, state: str) -> Request:
        return Request(f'{{"{self.name}": {as_json_text(state)}}}\n'.encode(), self._take, state)

    def _take(self, state: str, answer: Any) -> None:
        self.sent.discard(state)
        self.unused[state] = _error_in(answer) or self.read(answer)


def _error_in(answer: Any) -> _Error | None:
    return _Error(answer["error"]) if type(answer) is dict and "error" in answer else None


def _look_in(answer: Any) -> tuple[Any, Any] | None:
    """Return the rows and the place, of which either may be None."""
    if answer is None:
        return None
    if type(answer) is not dict or not answer.keys() <= LOOK_KEYS:
        raise ValueError(LOOK_FORM)
    rows, place = answer.get("rows"), answer.get("place")
    return rows, tuple(place) if type(place) is list else place
