"""Generic routines over a problem's graph. Nothing here knows a kind."""
