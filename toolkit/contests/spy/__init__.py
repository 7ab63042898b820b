"""Spy World: a referee, bots, and matches between them."""
