"""The library's messages name options as Python does. Here they become flags."""

import re
from ast import literal_eval
from contextlib import suppress

from toolkit.model import Facts
from toolkit.problems.kinds import all_options
from toolkit.problems.options import Declared

OPTION = re.compile(r"""`([a-z_]+)=('(?:[^'\\]|\\.)*'|"[^"]*"|[^`]*)`""")
COMMANDS = {
    "`org_check`": "`toolkit org check`",
    "`one_path`": "`toolkit solve`",
    "`plan_tour`": "`toolkit tour`",
    "`scenarios`": "`toolkit solve`",
}
ALIASES = {"goal": "goals", "up_to": "budget"}


def flags_of(name: str, declared: Declared | None) -> tuple[str, ...]:
    return (declared and declared.option.flags) or ("--" + name.replace("_", "-"),)


def with_flags(message: str) -> str:
    """`` `weight='none'` `` becomes `--weight none`."""

    def flag(found: re.Match[str]) -> str:
        name, value = ALIASES.get(found[1], found[1]), found[2]
        with suppress(ValueError, SyntaxError):
            value = literal_eval(value)
        spelled = flags_of(name, all_options().get(name))[0]
        return spelled if value is True or value == "" else f"{spelled} {value}"

    for function, command in COMMANDS.items():
        message = message.replace(function, command)
    return OPTION.sub(flag, message)


def with_flags_in_error(row: Facts) -> Facts:
    return row | {"error": with_flags(row["error"])} if row.get("error") else row
