"""Changes to a chart, what they do, and how two charts differ."""
