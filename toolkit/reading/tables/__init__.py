"""Reading a table as people save it. Start with `read_sheet` in `reader.py`."""
