"""A real browser, which fails a test if a page complains or loads anything."""

import pytest
from playwright.sync_api import sync_playwright

import toolkit
from tests.conftest import need
from tests.samples import chromium


@pytest.fixture(scope="module")
def browser():
    program = need(chromium(), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def device():
    """The browser's settings. A module for a phone overrides this."""
    return {}


@pytest.fixture
def visit(browser, device, tmp_path):
    page, complaints, requests = browser.new_page(**device), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))
    file = tmp_path / "report.html"

    def visit(problem, **options):
        toolkit.draw(problem, file, **options)
        page.goto(file.as_uri())
        return page

    yield visit
    page.close()
    assert complaints == []
    assert [url for url in requests if not url.startswith(("data:", file.as_uri()))] == []
