"""Sliding blocks: Klotski, Rush Hour and their relatives."""
