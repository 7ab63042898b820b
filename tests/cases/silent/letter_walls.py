"""Walk from S to G. w is a wall, and a space is floor."""

import toolkit


def problem(text):
    g = {(y, x): c for y, r in enumerate(text.split("\n")) for x, c in enumerate(r)}
    (s,) = [p for p in g if g[p] == "S"]

    def moves(p):
        for n, dy, dx in ("N", -1, 0), ("S", 1, 0), ("E", 0, 1), ("W", 0, -1):
            q = p[0] + dy, p[1] + dx
            if g.get(q, "w") not in "w#":
                yield n, q

    return toolkit.explore(s, moves, lambda p: g[p] == "G")
