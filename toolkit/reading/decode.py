"""The reader of coded messages: a TOML file with the digits, the code and a word list."""

import re

from toolkit.problems.decode import Message, RunOnMessage
from toolkit.reading.kind import Kind
from toolkit.reading.source import Source
from toolkit.reading.toml_file import TomlFile
from toolkit.reading.word_lists import read_words


def read(source: Source) -> Message:
    """Read a coded message, and group the word list by the digits that each word encodes to.
    With `run_on`, the message's spaces are ignored, so its words may break anywhere."""
    spec = TomlFile(source).allow("message", "words", "code", "run_on")
    value = spec.values.get("message")
    message = str(value) if type(value) is int else spec.get("message", str)
    if stray := re.search(r"[^0-9\s]", message):
        raise spec.error("message", f"holds {stray[0]!r}. Write only digits and spaces.")
    if not message.split():
        raise spec.error("message", "is empty. Write the digits to read.")
    code = _digits_by_letter(spec)
    is_encodable, translation = set(code).issuperset, str.maketrans(code)
    words_by_digits: dict[str, list[str]] = {}
    for word in read_words(spec, is_encodable):
        words_by_digits.setdefault(word.translate(translation), []).append(word)
    if spec.get("run_on", bool, False):
        return RunOnMessage(["".join(message.split())], words_by_digits, code.get("-"))
    return Message(message.split(), words_by_digits, code.get("-"))


def _digits_by_letter(spec: TomlFile) -> dict[str, str]:
    """Return the file's `[code]` table in lower case: `A = 2` gives `{"a": "2"}`."""
    code: dict[str, str] = {}
    for letter, value in spec.get("code", dict).items():
        digits = str(value).strip()
        if len(letter.lower()) != 1:
            raise spec.error("code", f"has the key {letter!r}. Keep single letters under [code].")
        if not re.fullmatch("[0-9]+", digits):
            raise spec.error(letter, f"has the code {value!r}. Give it one or more digits.")
        if code.setdefault(letter.lower(), digits) != digits:
            raise spec.error(letter, "has two codes, as letter case is ignored. Keep one.")
    return code


KIND = Kind("decode", "Coded messages", read)
