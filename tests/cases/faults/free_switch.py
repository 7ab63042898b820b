import toolkit


def problem():
    def moves(s):
        x, lit = s
        if x < 2:
            yield "step", (x + 1, lit)
        yield "toggle", (x, not lit), 0, "switch"

    return toolkit.explore((0, False), moves, lambda s: s == (2, True))
