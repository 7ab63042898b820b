"""Yes and no, however people and programs spell them."""

from toolkit.reading.tables.sheet import Sheet

BOOLEAN_WORDS = {
    **dict.fromkeys(("true", "yes", "y", "t", "x", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "n", "f", "0", "0.0"), False),
}


def read_booleans(sheet: Sheet, column: int) -> list[bool | None]:
    """Read a column of yes and no. A blank cell is None."""
    words = sheet.checked_cells(column).str.lower().str.replace(r"[.,]0+$", "", regex=True).tolist()
    for row, word in enumerate(words):
        if word and word not in BOOLEAN_WORDS:
            raise sheet.error(row, f"{sheet.title(column)} is {word!r}. Write yes or no.")
    return [BOOLEAN_WORDS.get(word) for word in words]
