"""Sokoban, counted in moves or in pushes."""
