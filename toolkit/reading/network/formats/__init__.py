"""Each format that a network comes in, as a table of its edges."""
