"""The tables that questions report: their rows, their kinds of column, and their cells as text."""
