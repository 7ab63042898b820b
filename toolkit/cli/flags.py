"""The library's messages name options as Python does. Here they become flags."""

import re
import shlex
from ast import literal_eval
from collections.abc import Callable, Sequence
from contextlib import suppress

from toolkit.errors import FOR_EXAMPLE
from toolkit.model import Facts
from toolkit.reading.kinds import all_options
from toolkit.reading.loading import load_options
from toolkit.reading.option_types import OptionSpec

OPTION = re.compile(r"""`([a-z_]+)=('(?:[^'\\]|\\.)*'|"[^"]*"|[^`]*)`""")
COMMANDS = {
    "`distances`": "`toolkit distances`",
    "`edits`": "`toolkit edits`",
    "`growth`": "`toolkit growth`",
    "`org_check`": "`toolkit org check`",
    "`one_path`": "`toolkit solve`",
    "`plan_tour`": "`toolkit tour`",
    "`scenarios`": "`toolkit solve`",
}
ALIASES = {"goal": "goals", "starts": "start", "up_to": "budget"}


def flags_of(name: str, declared: OptionSpec | None) -> tuple[str, ...]:
    return (declared and declared.option.flags) or ("--" + name.replace("_", "-"),)


def with_flags(message: str, quote: Callable[[str], str] = str, typed: Sequence[str] = ()) -> str:
    """Rewrite a message for the command line, where `weight='none'` is `--weight none`. Of an
    option's flags, it takes the one that was `typed`."""
    used = [word.partition("=")[0] for word in typed]

    def flag(found: re.Match[str]) -> str:
        name, value = ALIASES.get(found[1], found[1]), found[2]
        with suppress(ValueError, SyntaxError):
            value = literal_eval(value)
        flags = flags_of(name, load_options().get(name) or all_options().get(name))
        spelled = next(each for each in (*used, f"--{name}", *flags) if each in flags)
        if value is True or value == "":
            return spelled
        # A legend is there to be pasted, and its marks may mean something to the shell.
        needs_quotes = name == "legend" and re.search(r"[^\w=,.\x80-\U0010ffff-]", str(value))
        return f"{spelled} {(shlex.quote if needs_quotes else quote)(str(value))}"

    for function, command in COMMANDS.items():
        message = message.replace(function, command)
    return OPTION.sub(flag, message)


def with_command(message: str, words: Sequence[str]) -> str:
    """Do what `with_flags` does, and show the options that would settle a doubt after the user's
    command."""
    question, is_answered, options = message.partition(FOR_EXAMPLE)
    if not is_answered:
        return with_flags(message, typed=words)
    flags = with_flags(options.removesuffix("."), shlex.quote)
    return f"{with_flags(question)}{FOR_EXAMPLE}`toolkit {shlex.join(words)} {flags}`."


def with_flags_in_error(row: Facts) -> Facts:
    return row | {"error": with_flags(row["error"])} if row.get("error") else row
