"""Explicit graphs with exact costs, and the searches that build them from rules."""
