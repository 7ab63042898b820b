"""Faster ways to build a maze's graphs than trying every move. The tests hold them to the rules."""
