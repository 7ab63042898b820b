"""The questions, a module for each: its report (a table and a screen) and its function.

`report.py` says what every report offers, and `arguments.py` finds the problem that is asked about.
"""
