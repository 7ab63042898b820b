"""The library's messages name options as Python does. Here they become flags."""

import re
import shlex
from ast import literal_eval
from collections.abc import Callable, Sequence
from contextlib import suppress

from toolkit.errors import FOR_EXAMPLE
from toolkit.reading.kinds import all_options
from toolkit.reading.loading import load_options
from toolkit.reading.option_types import OptionSpec

OPTION = re.compile(r"""`([a-z_]+)=('(?:[^'\\]|\\.)*'|"[^"]*"|[^`]*)`""")
COMMAND_OF_FUNCTION = {
    "`distances`": "`toolkit distances`",
    "`edits`": "`toolkit edits`",
    "`growth`": "`toolkit growth`",
    "`org_check`": "`toolkit org check`",
    "`one_path`": "`toolkit solve`",
    "`plan_tour`": "`toolkit tour`",
    "`scenarios`": "`toolkit solve`",
}
ALIASES = {"goal": "goals", "starts": "start", "up_to": "budget"}


def flags_of(name: str, spec: OptionSpec | None) -> tuple[str, ...]:
    """Return the flags that an option declares or, by default, one made of its name:
    `max_states` gives --max-states."""
    return (spec.option.flags if spec else ()) or ("--" + name.replace("_", "-"),)


def with_flags(message: str, quote: Callable[[str], str] = str, typed: Sequence[str] = ()) -> str:
    """Rewrite a message for the command line, where `weight='none'` is `--weight none`.

    If an option has several flags, the one among the words that the user `typed` is preferred.
    """
    typed_flags = [word.partition("=")[0] for word in typed]

    def flag(match: re.Match[str]) -> str:
        """Return the flag, and its value if it needs one, for one match of `name=value`."""
        name, value = ALIASES.get(match[1], match[1]), match[2]
        with suppress(ValueError, SyntaxError):  # text that is no Python literal stays as it is
            value = literal_eval(value)
        flags = flags_of(name, load_options().get(name) or all_options().get(name))
        # Of the option's flags, prefer one that was typed, then --name, and then the first.
        spelled = next(
            candidate for candidate in (*typed_flags, f"--{name}", *flags) if candidate in flags
        )
        if value is True or value == "":
            return spelled
        # The user will paste a legend such as "#=wall", so quote it if the shell could misread it.
        needs_quotes = name == "legend" and re.search(r"[^\w=,.\x80-\U0010ffff-]", str(value))
        return f"{spelled} {(shlex.quote if needs_quotes else quote)(str(value))}"

    for function, command in COMMAND_OF_FUNCTION.items():
        message = message.replace(function, command)
    return OPTION.sub(flag, message)


def with_flags_and_command(message: str, arguments: Sequence[str]) -> str:
    """Do what `with_flags` does. If the message suggests options to settle an ambiguous input, show
    them at the end of the user's own command, ready to paste."""
    question, has_example, options = message.partition(FOR_EXAMPLE)
    if not has_example:
        return with_flags(message, typed=arguments)
    flags = with_flags(options.removesuffix("."), shlex.quote)
    return f"{with_flags(question)}{FOR_EXAMPLE}`toolkit {shlex.join(arguments)} {flags}`."
