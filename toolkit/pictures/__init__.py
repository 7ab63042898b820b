"""Scenes and their renderers, the page, and sketches for a terminal. They know looks, and no
kind."""
