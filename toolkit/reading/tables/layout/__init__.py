"""How a table is laid out: its separator, its header, and which way a square one runs."""
