"""The kinds of problem. Each is the module of its name; docs/architecture.md says what it has.

Every command imports them all for their options, so each imports its rules only when it reads.
"""

KINDS = (
    "maze",
    "tiles",
    "blocks",
    "permutations",
    "sokoban",
    "org",
    "graph",
    "decode",
    "crossword",
)
