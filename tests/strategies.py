"""Random small problems, for the property tests."""

from hypothesis import strategies as st


def as_text(cells, rows, columns):
    lines = ["".join(cells[at : at + columns]) + "\n" for at in range(0, len(cells), columns)]
    return "\n".join("".join(lines[at : at + rows]) for at in range(0, len(lines), rows))


@st.composite
def levels(draw, most_rows=5, most_columns=5, ground="......##PP___~~^v<>", extras=None):
    """A maze in the marks of `oracles.Level`, and its budget, turn cost and facing."""
    dice = draw(st.randoms(use_true_random=True))
    slices = dice.choice([1, 1, 1, 2])
    rows, columns = dice.randint(2, max(2, most_rows // slices)), dice.randint(3, most_columns)
    cells = dice.choices(ground, k=slices * rows * columns)
    placed = "S" + dice.choice("G" if extras else "GGG$")
    extras = extras or ["aA", "bBB", "$", "$", "TT", "G", "a"]
    extras = dice.sample(extras, dice.randint(0, min(3, len(extras))))
    for extra in extras:
        if len(placed + extra) <= len(cells) and not ("a" in extra and "a" in placed):
            placed += extra
    for at, mark in zip(dice.sample(range(len(cells)), len(placed)), placed, strict=True):
        cells[at] = mark
    turning = dice.choice([0, 0, 1, 3]), dice.choice(["", "N", "E"])
    return as_text(cells, rows, columns), dice.randint(0, 2), *turning
