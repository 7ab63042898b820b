"""The questions that only an org chart has: figures, separation, what-ifs and differences."""
