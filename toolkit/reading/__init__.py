"""From any input to a problem. No other package sees an input, or guesses what one means.

`loading.py` is the way in, and `kinds.py` lists the reader of each kind.
"""
