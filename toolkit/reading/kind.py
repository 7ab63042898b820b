"""What `load` needs to know of a kind of problem."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from toolkit.model import Problem
from toolkit.reading.option_types import OptionSpec, OptionValues, options_of
from toolkit.reading.source import Source


class Confidence(IntEnum):
    """How well an input fits a kind. The kind that it fits best reads it."""

    NONE = 0
    DOUBTFUL = 1  # it could be of this kind or of none, so the user is asked
    LIKELY = 2  # it is of this kind, unless another kind is certain of it
    CERTAIN = 3

    @classmethod
    def certain_if(cls, condition: object) -> "Confidence":
        return cls.CERTAIN if condition else cls.NONE


class Suggestion(NamedTuple):
    """How a kind is suggested for an input that no kind is sure of."""

    name: str  # as in "an org chart"
    pattern: str  # a regular expression that is found in any text of this kind
    further_options: str = ""  # the end of the suggestion, which names other useful options


@dataclass(frozen=True)
class Kind:
    """A kind of problem: its reader, and how its inputs are recognised.

    Every command imports these records for their options. So their modules import the rules, and
    any slow library, only inside `read` and the other functions.
    """

    name: str  # as in `kind = "maze"`
    title: str  # above its options in the help
    read: Callable[..., Problem]  # takes the input; its keyword parameters are the kind's options
    endings: tuple[str, ...] = ()  # file suffixes that always mean this kind
    recognise_file: Callable[[Source, OptionValues], Confidence] | None = None
    # With None, the kind reads only files.
    recognise_object: Callable[[object, OptionValues], Confidence] | None = None
    suggestion: Suggestion | None = None
    reads_tables: bool = False  # almost any text is some table, so such a kind is tried last
    has_links: bool = False  # it wins a tie when the question is about links, as `traffic` is
    content_keys: tuple[str, ...] = ()  # TOML keys that `read` parses itself, and are no options
    # For a file of several levels: the options that pick each.
    levels: Callable[[Source, OptionValues], list[OptionValues]] | None = None
    # The other files that one names, which travel with it to a cluster's workers.
    files_named: Callable[[Source], list[str]] | None = None

    @property
    def options(self) -> Mapping[str, OptionSpec]:
        return options_of(self.read)
