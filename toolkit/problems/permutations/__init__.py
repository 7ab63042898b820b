"""Permutation puzzles, such as cubes, pancakes and rings, whose moves rearrange the places."""
