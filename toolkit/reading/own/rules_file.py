"""Runs the file that the user names as rules, and gives it a level."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from inspect import signature
from os import PathLike
from pathlib import Path
from types import ModuleType

from toolkit.errors import USERS_FILES, InputError, TooLargeError, error_in_user_rules
from toolkit.model import Problem
from toolkit.model.level_text import LevelText
from toolkit.model.looks import Palette
from toolkit.model.variants import with_ends
from toolkit.problems.own.rules import Rules
from toolkit.reading.legends import SPACE, characters_in, legend_entries, written_mark
from toolkit.reading.level_text import find_level
from toolkit.reading.option_types import IfApplicable, OptionValues
from toolkit.reading.source import Source

MakeProblem = Callable[..., object]


def problem_from_rules(rules: object, level: Source | None, options: OptionValues) -> Problem:
    """Call the user's `problem` function with the level's text, or with no argument if there is
    no level. Return its problem, with the options `legend`, `start` and `goals` applied."""
    make_problem, name = rules_function(rules), "the rules" if callable(rules) else rules
    for option in options.keys() - {"start", "goals", "legend"}:
        if not isinstance(options[option], IfApplicable):
            remedy = "Say what uses it with `spend=`." if option == "budget" else "Leave it out."
            raise InputError(f"`{option}=` does not apply to your own rules. {remedy}")
    if level and not level.is_text:
        raise level.error("your own rules get a level as text, and this is none. Give a text file.")
    texts = [level.text] if level else []
    try:
        signature(make_problem, follow_wrapped=False).bind(*texts)
    except TypeError:
        raise InputError(
            f"{name}: `problem` must take the level's text. Define it as `problem(text)`."
            if level
            else f"{name}: `problem` takes a level, and none is named. Give one."
        ) from None
    with _reporting_rule_errors():
        problem = make_problem(*texts)
    if not isinstance(problem, Problem):
        raise InputError(
            f"{name}: `problem` gave a {type(problem).__name__}. Return `toolkit.explore(...)`."
        )
    file = level or Source("rules", b"")
    entries = legend_entries(file, options.get("legend"))
    legend = {mark: entries[marks] for marks in entries for mark in characters_in(file, marks)}
    problem = problem.changed()  # a copy, since the rules may return the same object again
    if isinstance(problem, Rules) and legend:
        problem.palette = Palette({**problem.palette.legend, **legend})
    if options.keys() & {"start", "goals"}:
        problem = with_ends(problem, options.get("start"), options.get("goals", ()))
    if level:
        problem.set_level_text(_level_text(level, problem, legend))
    return problem


def _level_text(level: Source, problem: Problem, legend: dict[str, str]) -> LevelText:
    """Find the level's rows, and its characters for wall and floor.

    Those come from the `legend` option, or else from the rules' legend, or else are `#` and `.`.
    """
    rules_legend = problem.palette.legend if isinstance(problem, Rules) else {}

    def marks_in(meanings: Mapping[str, str], meaning: str) -> str:
        return "".join(mark for mark in meanings if meanings[mark].strip().lower() == meaning)

    walls = marks_in(legend, "wall") or marks_in(rules_legend, "wall")
    floors = marks_in(legend, "floor") or marks_in(rules_legend, "floor")
    text = find_level(level, walls or "#", floors or ".")
    if not floors and "." not in "".join(text.rows):
        text = replace(find_level(level, text.walls, " "), floors=".")
    width = max(map(len, text.rows), default=0)
    # A space may stand between all cells, as in `# . . #`, and is then no floor.
    has_gaps = all(len(row) >= width - 1 and not row[1::2].strip() for row in text.rows)
    # No legend names the floor. It is a dot or a space, if the level has just one of the two.
    if not floors:
        usual = {*text.cells.values()} & ({"."} if has_gaps else {".", " "}) - rules_legend.keys()
        text = replace(text, floors=usual.pop() if len(usual) == 1 else "")
    counts = Counter("".join(row[::2] if has_gaps else row.ljust(width) for row in text.rows))
    explained = {*rules_legend, *legend, *text.walls, *text.floors}
    unexplained = [
        mark
        for mark, count in counts.most_common()
        if mark not in explained and (count > 1 or mark == " ")
    ]
    return replace(text, ambiguity=_ambiguity_message(text, unexplained, bool(walls)))


def _ambiguity_message(text: LevelText, unexplained: list[str], is_wall_named: bool) -> str | None:
    """Return why the character of the floor or the wall is unclear, or None if both are clear.

    `unexplained` are the characters that recur and are in no legend, and so could be either.
    """
    present = {*text.cells.values()}
    remedy = "Say so with `legend='{}'`, or in the legend of your rules."
    likely_floor = written_mark(min(unexplained or ["."], key=lambda mark: mark not in " ."))
    if not text.floors:
        example = remedy.format(f"{likely_floor}=floor")
        return f"it is not clear which character is the floor. {example}"
    if unexplained and present.isdisjoint(text.floors):
        could_be = "a space" if likely_floor == SPACE else repr(likely_floor)
        return (
            f"the level has no {text.floors[0]!r}, and its floor may be {could_be}. "
            f"Say what that is, as in `legend='{likely_floor}=floor'`."
        )
    likely_walls = [mark for mark in unexplained if mark != " "]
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
    return _load_problem_function(source.name, Path(source.name).resolve(), source.text)


@lru_cache(maxsize=8)
def _load_problem_function(name: str, path: Path, code: str) -> MakeProblem:
    """Run a file as a module, which can import those beside it."""
    module = ModuleType(f"rules_in_{path.stem}")
    sys.modules[module.__name__] = module  # where dataclasses look for it
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    USERS_FILES.add(name)
    with _reporting_rule_errors():
        exec(compile(code, name, "exec", dont_inherit=True), vars(module))
    make_problem: MakeProblem | None = getattr(module, "problem", None)
    if not callable(make_problem):
        raise InputError(
            f"{name}: there is no function `problem`. Define `problem(text)`, which returns "
            "`toolkit.explore(...)` for a level."
        )
    return make_problem


@contextmanager
def _reporting_rule_errors() -> Iterator[None]:
    """Turn an exception from the user's code into an error that points to their file. Running
    out of memory or over a size limit passes unchanged."""
    try:
        yield
    except (MemoryError, TooLargeError):
        raise
    except (Exception, SystemExit) as error:
        raise error_in_user_rules(error) or error from None
