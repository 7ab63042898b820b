"""Mazes as people find them in pictures: JPEGs, thin walls, and openings for ends."""

import random

import networkx as nx
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import toolkit
from tests.conftest import answer, run


def passages(rows, columns, seed):
    """A maze with a few loops, as a graph of its cells."""
    dice, grid = random.Random(seed), nx.grid_2d_graph(rows, columns)
    nx.set_edge_attributes(grid, {edge: dice.random() for edge in grid.edges}, "weight")
    maze = nx.minimum_spanning_tree(grid)
    maze.add_edges_from(dice.sample(list(grid.edges), 4))
    return maze


def drawn(maze, corridor, wall, margin):
    """With an opening above the first cell, and one right of the last."""
    pitch, (rows, columns) = corridor + wall, np.add(max(maze), 1).tolist()
    picture = Image.new("RGB", (columns * pitch + wall, rows * pitch + wall))
    for one, other in [*maze.edges, ((-1, 0), (0, 0)), (max(maze), (rows - 1, columns))]:
        (top, left), (bottom, right) = (
            np.multiply(cell, pitch) + wall for cell in sorted([one, other])
        )
        ImageDraw.Draw(picture).rectangle(
            (left, top, right + corridor - 1, bottom + corridor - 1), "white"
        )
    page = Image.new("RGB", (picture.width + 2 * margin, picture.height + 2 * margin), "white")
    page.paste(picture, (margin, margin))
    return page


def corner_to_corner(maze):
    paths = list(nx.all_shortest_paths(maze, (0, 0), max(maze)))
    return len(paths[0]) - 1, len(paths)


@pytest.mark.parametrize("ending", ["png", "jpg"])
@pytest.mark.parametrize(("corridor", "wall"), [(14, 2), (9, 1), (20, 5), (6, 3)])
@pytest.mark.parametrize("seed", range(3))
def test_thin_walls_are_counted_in_the_maze_s_own_cells(write, ending, corridor, wall, seed):
    maze = passages(7, 9 + seed, seed)
    drawn(maze, corridor, wall, margin=5 * seed).save(f"m.{ending}")
    assert answer(toolkit.load(f"m.{ending}")) == corner_to_corner(maze)
    one_way = toolkit.load(f"m.{ending}", start=(1, 1), goal=(2, 3))
    assert answer(one_way)[0] == nx.shortest_path_length(maze, (0, 0), (1, 2))


def test_a_maze_that_was_scaled_and_smoothed(write):
    maze = passages(12, 12, 1)
    drawn(maze, 14, 2, 9).resize((500, 500), Image.LANCZOS).save("m.png")
    assert answer(toolkit.load("m.png")) == corner_to_corner(maze)


@pytest.mark.parametrize("ending", ["png", "jpg"])
@pytest.mark.parametrize("margin", [0, 7])
def test_a_maze_of_squares_runs_from_one_opening_to_the_other(write, ending, margin):
    maze = passages(6, 8, 2)
    drawn(maze, 10, 10, margin).save(f"m.{ending}")
    length, count = corner_to_corner(maze)
    assert answer(toolkit.load(f"m.{ending}")) == (2 * length + 2, count)


def test_a_jpeg_s_colours_are_those_of_the_legend(write):
    colours = {"g": (0, 255, 0), "r": (255, 0, 0), "#": (0, 0, 0), ".": (255, 255, 255)}
    cells = np.array([[colours[mark] for mark in row] for row in ("g#r", ".#.", "...")], np.uint8)
    Image.fromarray(cells.repeat(20, 0).repeat(20, 1)).save("m.jpg")
    assert answer(toolkit.load("m.jpg", legend="lime=start,red=goal")) == (6, 1)
    assert run("solve", "m.jpg", "--legend", "lime=start").is_refusal("#ff0000")


def test_a_photograph_and_a_third_opening_are_refused(write):
    noise = np.random.default_rng(1).integers(0, 256, (64, 64), np.uint8)
    Image.fromarray(noise).save("photo.jpg")
    assert run("solve", "photo.jpg").is_refusal("JPEG", "PNG")
    maze = passages(5, 5, 1)
    picture = drawn(maze, 14, 2, 0)
    ImageDraw.Draw(picture).rectangle((0, 34, 1, 47), "white")
    picture.save("m.png")
    assert run("solve", "m.png").is_refusal("no start", "--from")


@pytest.mark.parametrize(
    ("ink", "paper", "legend"),
    [("navy", "white", "navy=wall"), ("white", "black", "white=wall,black=floor")],
)
def test_thin_walls_may_have_any_colour(write, ink, paper, legend):
    maze = passages(6, 8, 2)
    ImageOps.colorize(drawn(maze, 14, 2, 9).convert("L"), ink, paper).save("m.png")
    assert answer(toolkit.load("m.png", legend=legend)) == corner_to_corner(maze)


def test_squares_that_scaling_has_left_uneven(write):
    maze = passages(8, 8, 2)
    scaled = drawn(maze, 1, 1, 0).resize((300, 300), Image.NEAREST)
    ImageOps.expand(scaled, 31, "white").save("m.png")
    length, count = corner_to_corner(maze)
    assert answer(toolkit.load("m.png")) == (2 * length + 2, count)


def test_a_maze_in_a_frame_is_not_walked_pixel_by_pixel(write):
    framed = ImageOps.expand(drawn(passages(6, 8, 2), 14, 2, 9), 1, "black")
    ImageOps.expand(framed, 20, "white").save("m.png")
    assert run("solve", "m.png", "--from", "1,1", "--to", "5,5").is_refusal("Crop", "--cell-size 1")
