"""Each form that a table comes in, as a `Sheet`."""
