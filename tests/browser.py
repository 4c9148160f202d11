"""A real Chromium, driven by Playwright."""

import json
import shutil
import site
from pathlib import Path

import pytest
from tools import CLIENTS, DEADLINE, needs_chromium, needs_clients, run

needs_browser = [needs_clients, needs_chromium]

ROWS = "() => [...document.querySelectorAll('.tr-stage .tr-row')].map(row => row.textContent.trimEnd())"


@pytest.fixture(scope="module")
def browser():
    site.addsitedir(next(CLIENTS.glob("lib/python*/site-packages")))
    from playwright.sync_api import sync_playwright
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a file or an address. An error in a script, or a breach of the page's policy, fails the test."""
    pages, errors = [], []

    def open_page(address, **options):
        page = browser.new_page(**{"viewport": {"width": 1400, "height": 900}, **options})
        pages.append(page)
        page.set_default_timeout(DEADLINE * 500)
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        page.goto(address if address.startswith("http") else f"{Path.cwd().as_uri()}/{address}")
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert errors == []


def report(visit, recording, *options, moment=""):
    run("export", recording, "-o", "run.html", *options)
    page = visit("run.html" + moment)
    page.wait_for_selector(".tr-player[data-time]")
    return page


def rows(page):
    return page.evaluate(ROWS)


def shown(page):
    return "\n".join(rows(page)).rstrip("\n")


def rests_at(page, seconds):
    page.wait_for_selector(f".tr-player[data-time={json.dumps(format(seconds, '.6f').rstrip('0').rstrip('.'))}]")


def go_to(page, seconds):
    page.evaluate("seconds => location.hash = 't=' + seconds", seconds)
    rests_at(page, seconds)


def listed(page, label):
    """The words of each item that a list shows, once it has any."""
    items = page.get_by_role("group", name=label, exact=True).locator(".tr-item:has(a)")
    items.first.wait_for()
    return [" ".join(text.split()) for text in items.all_inner_texts()]
