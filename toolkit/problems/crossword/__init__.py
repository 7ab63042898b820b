"""Filling a crossword grid with distinct words from a list."""
