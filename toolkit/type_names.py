"""Names for the values whose type only a problem's own rules, or a user's file, can know."""

from typing import Any, TypeAlias

AnyState: TypeAlias = Any  # of any problem; it is hashable
AnyMove: TypeAlias = Any  # a label and the next state, and then perhaps a cost and what it uses
Node: TypeAlias = Any  # of a network: text from a file, or the user's own object
Distance: TypeAlias = Any  # a sum of costs in a graph's unit: an integer, or a float
CellValue: TypeAlias = Any  # of a table
JsonValue: TypeAlias = Any
