"""Each format that a maze comes in, as a grid of marks."""
