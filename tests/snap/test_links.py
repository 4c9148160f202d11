"""Hyperlinks, in JSON and in SVG."""

from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tools import TOKEN, cast, ctl, eventually, export, replay, run, screen


def link(target, text):
    return f"\x1b]8;id=1;{target}\x1b\\{text}\x1b]8;;\x1b\\"


def targets_in(path):
    return [anchor.get("href") for anchor in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}a")]


def test_a_link_keeps_to_its_cells():
    text = "see " + link("https://example.com/a;b", "the \x1b[1mbig\x1b[m docs") + "!"
    assert screen(cast(text, size=(12, 3)))["links"] == [
        {"x": 4, "y": 0, "width": 8, "text": "the big ", "url": "https://example.com/a;b"},
        {"x": 0, "y": 1, "width": 4, "text": "docs", "url": "https://example.com/a;b"}]
    resized = screen(cast(text, (1, "r", "30x3"), size=(12, 3)))
    assert [(found["x"], found["text"]) for found in resized["links"]] == [(4, "the big docs")]
    assert "links" not in screen(cast(link("https://example.com", "old") + "\rnew"))


@pytest.mark.parametrize("target, is_clickable", [
    ("https://example.com/?a=1&b=\"><script>'", True), ("HTTP://example.com", True), ("mailto:a@example.com", True),
    ("javascript:alert(1)", False), ("file:///etc/passwd", False), (" javascript:https://x", False),
    ("data:text/html,https://x", False)])
def test_only_harmless_links_are_clickable(target, is_clickable):
    recording = cast(link(target, "here"))
    run("snap", recording, "-o", "still.svg")
    for path in "still.svg", export(recording, to="clip.svg"):
        assert targets_in(path) == [target] * is_clickable


def test_a_concealed_link_is_not_in_the_picture():
    run("snap", cast("\x1b[8m" + link("https://example.com", "here")), "-o", "still.svg")
    assert targets_in("still.svg") == []


def test_targets_are_masked():
    recording = cast(link(f"https://example.com/?t={TOKEN}", "a") + link("https://example.com/plum", "b"))
    run("snap", recording, "--redact", "plum", "-o", "still.svg")
    for text in (Path("still.svg").read_text(), Path(export(recording, "--redact", "plum", to="clip.svg")).read_text(),
                 replay(recording, "--redact-secrets", "--redact", "plum", "--format", "json")):
        assert "https://example.com/?t=***" in text and TOKEN[4:] not in text and "plum" not in text


def test_targets_are_masked_on_a_live_screen():
    run("record", "-d", "--name", "live", "--", "sh", "-c", 'printf %s "$0"; cat', link(f"https://x.test/{TOKEN}", "a"))
    eventually(lambda: TOKEN in ctl("read", "live", "--format", "json"))
    masked = ctl("read", "live", "--format", "json", "--redact-secrets")
    assert "https://x.test/***" in masked and TOKEN[4:] not in masked


def test_quotes_in_a_link_stay_inside_its_attribute():
    class Links(HTMLParser):
        found = []

        def handle_starttag(self, tag, attributes):
            self.found += [dict(attributes)] if tag == "a" else []

    target = "https://example.org/\"onclick=\"a()'<b>"
    for name in "a.html", "a.svg":
        run("snap", cast(f"\x1b]8;;{target}\x1b\\text\x1b]8;;\x1b\\"), "-o", name)
        Links().feed(Path(name).read_text())
    assert [(link["href"], "onclick" in link) for link in Links.found] == 2 * [(target, False)]
