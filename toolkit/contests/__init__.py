"""Contest problems that have a function or a method of their own."""
