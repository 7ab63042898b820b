"""The searches for rules that move a whole array of states at once.

`rules.py` says what such rules are. `forward.py` builds their graph from the start.
`bidirectional.py` and `iterative_deepening.py` build only the part between the start and a goal,
and `frontiers.py` no graph at all.
"""
