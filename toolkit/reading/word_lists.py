"""The word list of a word puzzle."""

import re
from collections.abc import Callable

from toolkit.errors import InputError
from toolkit.reading.toml_file import TomlFile


def read_words(spec: TomlFile, is_usable: Callable[[str], bool]) -> list[str]:
    """Return the `words` key, a list or the path of a one-word-a-line file, in lower case.

    A score after a word, as setters' lists have, is dropped.
    """
    words = spec.values.get("words")
    if isinstance(words, str):
        try:
            text = spec.source.beside(words).text
        except InputError as error:
            raise spec.error("words", f"names a word list that cannot be read. {error}") from None
    elif isinstance(words, list) and words and all(isinstance(word, str) for word in words):
        text = "\n".join(words)
    else:
        raise spec.error("words", "must be a list of words, or the path of a file that has them.")
    lines = re.sub(r"(?m)[;,\t ]+[0-9]+ *$", "", text) if re.search("[0-9]", text) else text
    stripped = (line.strip(' \t",;') for line in lines.lower().split("\n"))
    if not (usable_words := [word for word in dict.fromkeys(stripped) if word and is_usable(word)]):
        raise spec.error("words", "has no word that this puzzle can use. Put one on each line.")
    return usable_words
