"""Yes and no, however people and programs spell them."""

from toolkit.reading.tables.sheet import Sheet

TRUTHS = {
    **dict.fromkeys(("true", "yes", "y", "t", "x", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "n", "f", "0", "0.0"), False),
}


def read_truths(sheet: Sheet, column: int) -> list[bool | None]:
    """Read a column of yes and no. A blank cell is None."""
    words = sheet.needed(column).str.lower().str.replace(r"[.,]0+$", "", regex=True).tolist()
    for row, word in enumerate(words):
        if word and word not in TRUTHS:
            raise sheet.error(row, f"{sheet.title(column)} is {word!r}. Write yes or no.")
    return [TRUTHS.get(word) for word in words]
