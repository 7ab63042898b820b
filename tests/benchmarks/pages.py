"""How large a page is, and how soon it answers its first click or search in Chromium."""

from time import perf_counter

import toolkit
from tests import samples
from tests.benchmarks.finance import payroll
from tests.benchmarks.report import needs, row, verdict

MAP = samples.DATA / "movingai" / "maze512-1-0.map"


def pages(bench):
    from playwright.sync_api import sync_playwright

    if not needs(samples.chromium() or "chromium"):
        return
    problems = {
        "cube-25, K = 30": toolkit.load(samples.CASES / "mazes" / "cube-25.txt", budget=30),
        "30,000 people": toolkit.load(payroll(bench, 30_000), label_column="name"),
        "the 8-puzzle, to play": toolkit.load("8-puzzle"),
        "Klotski, to play": toolkit.load("klotski"),
    }
    if needs(MAP):
        problems["a 512×512 map"] = toolkit.load(MAP, start="2,2", goal="512,512")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=samples.chromium())
        for name, problem in problems.items():
            toolkit.draw(problem, file := bench.folder / "page.html")
            seconds = min(first_use(browser.new_page(), file, "play" in name) for _ in range(3))
            size = file.stat().st_size / 1e6
            goals = f"{verdict('1 s', seconds <= 1)}; {verdict('10 MB', size < 10)}"
            row(
                f"The page for {name}",
                f"usable in {seconds:.2f} s; {size:.1f} MB",
                "",
                "",
                "",
                goals,
            )


def first_use(page, file, plays):
    began = perf_counter()
    page.goto(file.as_uri())
    if page.locator("#search").count():
        page.fill("#search", "Person 77")
        page.locator("#results li").first.wait_for()
    elif plays:
        page.click("#mode")
        page.click("#legal button")
    else:
        page.click("#forward")
    seconds = perf_counter() - began
    page.close()
    return seconds
