"""Where a problem came from, and what was chosen in reading it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from toolkit.model.level_text import LevelText
from toolkit.results.columns import Facts


@dataclass(frozen=True)
class Choices:
    """What a reader settled for itself, such as which mark is the wall, in two forms.

        Choices(facts={"wall": "X"}, options={"legend": {"X": "wall"}})

    The `facts` stand in the heading and the JSON of every result. The `options` are those of `load`
    that make the same choices, and also have those that are too plain to state, such as the kind.
    """

    facts: Facts = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)

    def __or__(self, later: "Choices") -> "Choices":
        return Choices(self.facts | later.facts, self.options | later.options)


class Origin(NamedTuple):
    """How a problem was read. One that is made in Python has the defaults."""

    choices: Choices = Choices()
    given: Mapping[str, Any] = {}  # the options that the user gave
    seconds: float = 0.0  # that reading took
    reload: Callable[..., Any] | None = None  # reads the file again, with further options
    level_text: LevelText | None = None  # for a level that was read from rows of characters

    @property
    def options(self) -> dict[str, Any]:
        """The options with which `load` reads the same problem from this input, with no guess."""
        return {**self.given, **self.choices.options}
