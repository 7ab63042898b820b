"""Ways to point at a page, and to read its picture."""

PHONE = {"width": 390, "height": 780}
# The letters on the board that is shown, each with its row and column.
READ_BOARD = """() => [...document.querySelectorAll("#things text")].map((each) => [
  each.textContent,
  ...["y", "x"].map((axis) => Math.floor(each.getAttribute(axis) / data.stage.side)),
])"""


def on_screen(page, x, y):
    return page.evaluate(
        "([x, y]) => { const at = new DOMPoint(x, "
        "y).matrixTransform(byId('stage').getScreenCTM()); return [at.x, at.y]; }",
        [x, y],
    )


def click_at(page, x, y):
    page.mouse.click(*on_screen(page, x, y))
    return page.inner_text("#cell")


def point_at(page, row, column):
    side = page.evaluate("data.stage.side")
    return click_at(page, side * (column - 0.5), side * (row - 0.5))


def is_on_screen(page, selector):
    box = page.locator(selector).bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


def letters_of(problem, state):
    """What READ_BOARD should give: a piece has its letter on its first square alone."""
    letters, named = [], set()
    for row, squares in enumerate(problem.look(state).rows):
        for column, square in enumerate(squares):
            if square.text.strip() and not square.is_wall and square.piece not in named:
                letters.append([square.text.strip(), row, column])
            named |= {square.piece} - {None}
    return letters
