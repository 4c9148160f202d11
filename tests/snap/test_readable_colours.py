"""Text stays readable in themes that the program knew nothing of."""

import os
import re
from pathlib import Path

import pytest
from tools import cast, cell, colors, run, snap

THEMES = ["dark", "light", "catppuccin-mocha", "catppuccin-latte", "dracula", "nord", "solarized-light", "whimsy"]


def contrast(a, b):
    def luminance(colour):
        linear = [c / 255 / 12.92 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in colour]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05
    return max(luminance(a) / luminance(b), luminance(b) / luminance(a))


@pytest.mark.parametrize("theme", THEMES)
def test_text_on_a_selection(theme):
    styles = [f"{fg};{bg}" for fg in ("39", "1", "38;5;250", "38;2;40;40;40") for bg in range(40, 48)]
    styles += [f"{fg};48;5;{bg}" for fg in ("39", "34", "33") for bg in (236, 252)]
    picture = snap(cast("".join(f"\x1b[0;{style}m■" for style in styles)), "--theme", theme, "--no-cursor")
    for x, style in enumerate(styles):
        shown = cell(picture, x)
        assert max(contrast(shown.getpixel((0, 0)), colour) for colour in colors(shown)) >= 2.99, style


def light_scheme(style):
    """The colours of text and ground, from the rules for readers who prefer light."""
    run("snap", cast(f"\x1b[{style}mx"), "-o", "a.html", "--theme", "auto", "--trim")
    page = Path("a.html").read_text()
    rule = re.search(r"\.%s\{(.*?)\}" % re.search(r'"tr-row"><span class="(tr-\w+)', page)[1], page)[1]
    found = {name: tuple(bytes.fromhex(value))
             for name, value in re.findall(r"([\w-]+):(?:light-dark\()?#(\w{6})", rule)}
    return found["color"], found.get("background-color", found.get("background", (255, 255, 255)))


@pytest.mark.parametrize("style, least", [("38;2;248;248;242", 7), ("38;2;230;219;116", 4.4), ("38;5;149", 4.4),
                                          ("34;48;2;0;40;0", 3), ("48;2;63;0;1", 7)])
def test_colours_picked_for_a_dark_terminal_in_the_light_scheme(style, least):
    assert contrast(*light_scheme(style)) >= least


@pytest.mark.parametrize("path, content", [
    ("config/ghostty/themes/Night Owl", "background = 010203"), ("share/ghostty/themes/Night Owl", "background=010203"),
    ("config/kitty/themes/Night_Owl.conf", "background #010203")])
def test_a_theme_of_ghostty_or_kitty_by_name(path, content):
    Path(path).parent.mkdir(parents=True)
    Path(path).write_text(content)
    where = {"env": os.environ | {"XDG_CONFIG_HOME": "config", "XDG_DATA_DIRS": "/nowhere:share"}}
    run("snap", cast("x"), "--theme", "night-owl", "-o", "a.svg", **where)
    assert "#010203" in Path("a.svg").read_text() and Path(path).stem in run("snap", "--list-themes", **where).out
