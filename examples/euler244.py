"""Euler 244 in arrays. A state has a bit for each red tile, and above those the blank's cell."""

import numpy as np

import toolkit

# For each slide: the cells on which the blank allows it, and how far from the blank its tile is.
SLIDES = {"L": (0x7777, 1), "R": (0xEEEE, -1), "U": (0x0FFF, 4), "D": (0xFFF0, -4)}


def packed(board):
    return sum(1 << cell for cell, tile in enumerate(board) if tile == "R") | board.index(".") << 16


def moves(boards):
    blank, red = boards >> 16, boards & 0xFFFF
    for label, (allowed, offset) in SLIDES.items():
        cell = (blank + offset % 16) % 16
        is_red = red >> cell & 1
        moved = red ^ is_red << cell ^ is_red << blank | cell << 16
        yield label, np.where(allowed >> blank & 1, moved, boards)


def problem():
    start, goal = packed(".RBBRRBBRRBBRRBB"), packed(".BRBBRBRRBRBBRBR")
    return toolkit.explore(start, moves, goal=goal, reversible=True, vectorized=True)
