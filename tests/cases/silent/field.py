"""Walk from S to G on a 3x3 field. # is a wall; anything else, or nothing, is floor."""

import toolkit


def problem(text):
    g = {(y, x): c for y, r in enumerate(text.split("\n")) for x, c in enumerate(r)}
    (s,) = [p for p in g if g[p] == "S"]

    def moves(p):
        for n, dy, dx in ("N", -1, 0), ("S", 1, 0), ("E", 0, 1), ("W", 0, -1):
            q = p[0] + dy, p[1] + dx
            if min(q) >= 0 and max(q) < 3 and g.get(q) != "#":
                yield n, q

    return toolkit.explore(s, moves, lambda p: g.get(p) == "G")
