"""The pictures of a problem, a module for each. `subject.py` chooses among them."""
