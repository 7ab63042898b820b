"""The reader of a user's own rules, from a Python file or from a program in any language.

`problem_from_rules` in `rules_file.py` is the way in. `rules_command.py` makes a program look like
a Python function, and `program.py` runs its process.
"""
