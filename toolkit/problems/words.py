"""The word list of a word puzzle."""

from toolkit.errors import InputError
from toolkit.files.spec import Spec


def read_words(spec: Spec) -> list[str]:
    """The `words` key, a list or the path of a one-word-a-line file, in lower case."""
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
    return [word for line in text.lower().split("\n") if (word := line.strip(' \t",;'))]
