"""The fuel-limited tour: as many places as possible, and back in time. This is a heuristic."""
