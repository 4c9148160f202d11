"""A real Chromium, driven by Playwright."""

import base64
import io
import json
import re
import shutil
import site
import zlib
from pathlib import Path

import pytest
from PIL import Image
from tools import CLIENTS, DEADLINE, eventually, run


@pytest.fixture(scope="session")
def browser():
    """One for each test process. A test that uses it has the marker `browser`."""
    if not (shutil.which("chromium-headless-shell") and (CLIENTS / "installed").exists()):
        pytest.skip("`make setup-dev` installs Chromium and its driver")
    site.addsitedir(next(CLIENTS.glob("lib/python*/site-packages")))
    from playwright.sync_api import sync_playwright
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium-headless-shell"))


@pytest.fixture
def visit(browser):
    """Opens a file or an address. An error in a script, or a breach of the page's policy, fails the test."""
    pages, errors = [], []

    def open_page(address, **options):
        page = browser.new_page(**{"viewport": {"width": 1400, "height": 900}, **options})
        pages.append(page)
        page.set_default_timeout(DEADLINE * 1000)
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


@pytest.fixture
def chromium(visit):
    """Draws HTML, and gives that much of it as a picture."""
    def draw(html, size, **options):
        Path("page.html").write_text(f"<!doctype html><meta charset=utf-8>{html}")
        page = visit("page.html", viewport={"width": size[0] + 100, "height": size[1] + 100}, **options)
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB").crop((8, 8, size[0] + 8, size[1] + 8))
    return draw


def report(visit, recording, *options, moment=""):
    run("export", recording, "-o", "run.html", *options)
    page = visit("run.html" + moment)
    page.wait_for_selector(".tr-player[data-time]")
    return page


def rows(page):
    return [text.rstrip() for text in page.locator(".tr-stage .tr-row").all_text_contents()]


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


def page_text(path):
    """All that a page holds, with its blocks unpacked."""
    html = Path(path).read_text()
    blocks = re.findall(r'<script type="application/octet-stream">([^<]*)<', html)
    assert blocks
    return html + "".join(zlib.decompress(base64.b64decode(block)).decode() for block in blocks)


def clipboard(page):
    page.context.grant_permissions(["clipboard-read"])
    return page.evaluate("navigator.clipboard.readText()")


def marked(page):
    """The line that is marked on the screen, once that is in view."""
    rows = page.locator(".tr-stage .tr-marked")
    eventually(lambda: rows.count() and rows.first.evaluate(
        """row => { const box = row.getBoundingClientRect();
                    return row.contains(document.elementFromPoint(box.left + 2, box.top + box.height / 2)); }"""))
    return "".join(text.rstrip("\n") for text in rows.all_text_contents())


def serious_faults(page):
    """As axe-core finds them. A program's own colours are not ours to judge."""
    page.evaluate((CLIENTS / "node_modules/axe-core/axe.min.js").read_text())
    found = page.evaluate("axe.run({exclude: ['.tr-row', '.tr-line']}, {preload: false})")["violations"]
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in found if fault["impact"] in ("serious", "critical")]


def picture_of(element):
    return Image.open(io.BytesIO(element.screenshot())).convert("RGB")
