"""The searches for rules that move a whole array of states at once.

`rules.py` says what such rules are. `one_end.py` builds their graph from the start, `both_ends.py`
and `bounded.py` only the part between the start and a goal, and `frontiers.py` no graph at all.
"""
