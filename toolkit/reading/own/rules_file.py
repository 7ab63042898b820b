"""Runs the file that the user names as rules, and gives it a level."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from inspect import signature
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

from toolkit.errors import USERS_FILES, InputError, TooLargeError, mistake_in_rules
from toolkit.model import Problem
from toolkit.model.level_text import LevelText
from toolkit.model.looks import Palette
from toolkit.model.variants import with_ends
from toolkit.problems.own.rules import Rules
from toolkit.reading.legends import SPACE, characters_in, legend_entries, written_mark
from toolkit.reading.level_text import find_level
from toolkit.reading.option_types import IfApplicable
from toolkit.reading.source import Source

MakeProblem = Callable[..., object]
OPTIONS = {"start", "goals", "legend"}


def read_own(rules: object, level: Source | None, options: dict[str, Any]) -> Problem:
    """Return the problem that the rules make of a level's text, or of nothing."""
    make, name = rules_function(rules), "the rules" if callable(rules) else rules
    for option in options.keys() - OPTIONS:
        if not isinstance(options[option], IfApplicable):
            remedy = "Say what uses it with `spend=`." if option == "budget" else "Leave it out."
            raise InputError(f"`{option}=` does not apply to your own rules. {remedy}")
    if level and not level.is_text:
        raise level.error("your own rules get a level as text, and this is none. Give a text file.")
    texts = [level.text] if level else []
    try:
        signature(make, follow_wrapped=False).bind(*texts)
    except TypeError:
        raise InputError(
            f"{name}: `problem` must take the level's text. Define it as `problem(text)`."
            if level
            else f"{name}: `problem` takes a level, and none is named. Give one."
        ) from None
    with _mistakes_named():
        problem = make(*texts)
    if not isinstance(problem, Problem):
        raise InputError(
            f"{name}: `problem` gave a {type(problem).__name__}. Return `toolkit.explore(...)`."
        )
    file = level or Source("rules", b"")
    entries = legend_entries(file, options.get("legend"))
    legend = {mark: entries[marks] for marks in entries for mark in characters_in(file, marks)}
    problem = problem.changed()  # since the rules may keep theirs
    if isinstance(problem, Rules) and legend:
        problem.palette = Palette({**problem.palette.legend, **legend})
    if options.keys() & {"start", "goals"}:
        problem = with_ends(problem, options.get("start"), options.get("goals", ()))
    if level:
        problem.set_level_text(_level_text(level, problem, legend))
    return problem


def _level_text(level: Source, problem: Problem, legend: dict[str, str]) -> LevelText:
    """Walls and floors are those of the option, or else of the rules' legend, or else the usual."""
    own = problem.palette.legend if isinstance(problem, Rules) else {}

    def marks(meaning: str) -> str:
        given, named = (
            "".join(m for m in each if each[m].strip().lower() == meaning) for each in (legend, own)
        )
        return given or named

    text = find_level(level, marks("wall") or "#", marks("floor") or ".")
    if not marks("floor") and "." not in "".join(text.rows):
        text = replace(find_level(level, text.walls, " "), floors=".")
    width = max(map(len, text.rows), default=0)
    # As in `# . . #`.
    has_gaps = all(len(row) >= width - 1 and not row[1::2].strip() for row in text.rows)
    if not marks("floor"):
        usual = {*text.cells.values()} & {".", " "[has_gaps:]} - own.keys()
        text = replace(text, floors=usual.pop() if len(usual) == 1 else "")
    counts = Counter("".join(row[::2] if has_gaps else row.ljust(width) for row in text.rows))
    explained = {*own, *legend, *text.walls, *text.floors}
    strangers = [m for m, n in counts.most_common() if m not in explained and (n > 1 or m == " ")]
    return replace(text, doubt=_doubt_about_marks(text, strangers, bool(marks("wall"))))


def _doubt_about_marks(text: LevelText, strangers: list[str], is_wall_named: bool) -> str | None:
    """Say so where a level lacks the mark of its floor or wall, and has `strangers` that could be
    it: characters that recur, and that no legend explains."""
    present = {*text.cells.values()}
    remedy = "Say so with `legend='{}'`, or in the legend of your rules."
    likely_floor = written_mark(min(strangers or ["."], key=lambda mark: mark not in " ."))
    if not text.floors:
        example = remedy.format(f"{likely_floor}=floor")
        return f"it is not clear which character is the floor. {example}"
    if strangers and present.isdisjoint(text.floors):
        could_be = "a space" if likely_floor == SPACE else repr(likely_floor)
        return (
            f"the level has no {text.floors[0]!r}, and its floor may be {could_be}. "
            f"Say what that is, as in `legend='{likely_floor}=floor'`."
        )
    likely_walls = [mark for mark in strangers if mark != " "]
    if likely_walls and not is_wall_named and present.isdisjoint(text.walls):
        example = remedy.format(f"{likely_walls[0]}=wall")
        return f"the level has no '#', so it is not clear which character is the wall. {example}"
    return None


def rules_function(rules: object) -> MakeProblem:
    """Return the function `problem` of a file, or a function that is given itself."""
    if callable(rules):
        USERS_FILES.add(getattr(getattr(rules, "__code__", None), "co_filename", ""))
        return rules
    if not isinstance(rules, str | PathLike):
        raise InputError(f"`rules=` is {rules!r}. Give a Python file, or its function `problem`.")
    source = Source.read(rules)
    if source.suffix != ".py":
        raise source.error(
            "`rules=` takes a Python file, whose name ends in .py. Give one or, for another "
            "language, a `rules_command=`."
        )
    return _run(source.name, Path(source.name).resolve(), source.text)


@lru_cache(maxsize=8)
def _run(name: str, path: Path, code: str) -> MakeProblem:
    """Run a file as a module, which can import those beside it."""
    module = ModuleType(f"rules_in_{path.stem}")
    sys.modules[module.__name__] = module  # where dataclasses look for it
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    USERS_FILES.add(name)
    with _mistakes_named():
        exec(compile(code, name, "exec", dont_inherit=True), vars(module))
    if not callable(make := getattr(module, "problem", None)):
        raise InputError(
            f"{name}: there is no function `problem`. Define `problem(text)`, which returns "
            "`toolkit.explore(...)` for a level."
        )
    function: MakeProblem = make
    return function


@contextmanager
def _mistakes_named() -> Iterator[None]:
    try:
        yield
    except (MemoryError, TooLargeError):
        raise
    except (Exception, SystemExit) as error:
        raise mistake_in_rules(error) or error from None
