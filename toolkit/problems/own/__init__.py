"""A user's own rules. They are no kind that a file can name, since they are code."""
