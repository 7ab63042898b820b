"""Sliding tiles, such as Euler 244 and the 15-puzzle: any rectangle, any tiles, one blank."""
