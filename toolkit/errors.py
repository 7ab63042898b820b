"""The errors that users see. A problem with no solution is an answer, not an error."""

from collections.abc import Iterable, Mapping
from traceback import walk_tb

FOR_EXAMPLE = " For example, try: "  # between a question and its likeliest answer


class ToolkitError(Exception):
    """A failure whose message is written for the user. All of toolkit's errors are of this class.

    Examples
    --------
    >>> issubclass(toolkit.InputError, toolkit.ToolkitError)
    True
    """

    longest = 900  # characters of a message

    def __init__(self, message: str) -> None:
        # A message may quote a huge cell. Its start says where, and its end what to do.
        if len(message) > self.longest:
            message = f"{message[: self.longest // 2]} ... {message[-self.longest // 3 :]}"
        super().__init__(message)


class InputError(ToolkitError, ValueError):
    """The input or the options cannot be used as they are. It is also a `ValueError`.

    Examples
    --------
    >>> toolkit.shortest_paths(nx.path_graph(3), 0, 7)
    Traceback (most recent call last):
    toolkit.errors.InputError: Graph: `goal=7`: there is no such node...
    """


class AmbiguousInputError(InputError):
    """A file could be read in several ways, and the user must choose.

    `answer` holds the options for one of the readings, with which the file is read again to find
    further ambiguities. It is suggested to the user only if it `is_likeliest`.
    """

    longest = 5000  # as it may ask several questions, or list a map's tiles

    def __init__(
        self,
        question: str | InputError,
        answer: Mapping[str, object] | None = None,
        is_likeliest: bool = True,
    ) -> None:
        super().__init__(str(question))
        self.answer, self.is_likeliest = answer or {}, is_likeliest

    def with_example(self) -> "AmbiguousInputError":
        """Return this error with the options in `answer` added to its message as an example, if
        they are the likeliest reading."""
        if not self.is_likeliest:
            return self
        example = " ".join(f"`{option}={value!r}`" for option, value in self.answer.items())
        return AmbiguousInputError(f"{self}{FOR_EXAMPLE}{example}.", self.answer)


class UnsolvableError(InputError):
    """A level has no solution for a reason that is most likely a slip, so its reader refuses it."""


class ProgramError(ToolkitError):
    """The program that has the user's rules failed. That says nothing against a level."""

    longest = 2000  # as it quotes a request, an answer and the program's own errors


class TooLargeError(ToolkitError):
    """The work would pass a stated limit. The message says what would fit.

    Examples
    --------
    >>> toolkit.shortest_paths("klotski", max_states=100)
    Traceback (most recent call last):
    toolkit.errors.TooLargeError: the graph has more than 100 states...
    """


USERS_FILES: set[str] = set()  # the code that the user has named as rules


def error_in_user_rules(error: BaseException) -> InputError | None:
    """If an exception passed through the user's own rules, return an `InputError` that names the
    innermost file and line of theirs. Otherwise return None."""
    summary = f"{type(error).__name__}: {error}".removesuffix(": ").removesuffix(".")
    if isinstance(error, SyntaxError) and error.filename in USERS_FILES:
        return InputError(f"{error.filename}, line {error.lineno}: {error.msg}. Correct the rules.")
    frames = [(frame.f_code, line) for frame, line in walk_tb(error.__traceback__)]
    for code, line in reversed(frames):
        if code.co_filename in USERS_FILES:
            inside = "" if code.co_name.startswith("<") else f", in {code.co_name}"
            where = f"{code.co_filename}, line {line}{inside}"
            if isinstance(error, ToolkitError):
                return InputError(f"{where}: {error}")
            return InputError(f"{where}: {summary}. Correct the rules, or the level.")
    return None


def as_toolkit_error(error: BaseException) -> ToolkitError:
    """Turn an exception that nothing handled into an error with a message for the user."""
    if isinstance(error, MemoryError):
        return TooLargeError("the memory ran out. Lower `max_states=`, or try a smaller problem.")
    return error_in_user_rules(error) or ToolkitError(
        f"toolkit failed with {error!r}. Please report this, with the input."
    )


def too_many_states(limit: int, what: str = "the graph") -> TooLargeError:
    return TooLargeError(
        f"{what} has more than {limit:,} states. "
        "Raise `max_states=` (a million states take up to 1 GB), or try a smaller problem."
    )


def too_many_pairs(places: int) -> TooLargeError:
    return TooLargeError(
        f"all pairs of {places:,} places are too many. Give a sample of them as `pairs=`, "
        "or raise `max_states=`."
    )


def takes_no_links(name: str) -> InputError:
    """Return the error for `add=` on a problem to which no links can be added."""
    return InputError(
        f"{name}: links can be added only to a graph, for a trip with no stops. Leave out `add=`."
    )


def no_such_link(name: str, one: str, other: str) -> InputError:
    return InputError(
        f"{name}: no link joins {one} and {other}. Name two neighbours in `avoid_links=`."
    )


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the known words closest to `word`, or nothing."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    word = word.casefold()
    # Among very many names, only those that begin or end alike are worth the slow comparison.
    are_few = len(spellings) < 20_000
    candidates = [
        name for name in spellings if are_few or word[:2] == name[:2] or word[-2:] == name[-2:]
    ]
    close = get_close_matches(word, candidates[:50_000], n=3)
    return f" Did you mean {' or '.join(repr(spellings[name]) for name in close)}?" if close else ""
