"""The questions, a module for each: its result, its table, its words and its public function.

`finding.py` says what every result offers, and `asking.py` finds the problem that is asked about.
"""
