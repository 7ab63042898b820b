"""The questions, a module for each: its result, its table, its words and its public function.

`report.py` says what every result offers, and `arguments.py` finds the problem that is asked about.
"""
