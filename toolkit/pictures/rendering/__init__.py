"""Scenes of plain shapes, and how they become SVG, PNG and GIF."""
