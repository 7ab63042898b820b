"""The functions that `import toolkit` offers. Each takes what users have, and calls the rest."""
