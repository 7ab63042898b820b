"""Org charts: reading one, its figures, changes to it, and writing it back."""
