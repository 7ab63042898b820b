"""Reading a table as people save it, and writing changes back. `reader.py` is the way in."""
