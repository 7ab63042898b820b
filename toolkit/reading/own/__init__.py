"""A user's own rules, from a Python file or from a program in any language."""
