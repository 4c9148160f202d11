"""The frame around a picture: its margin, background, shadow, corners and exact size."""

import json
from pathlib import Path

import pytest
from PIL import Image
from tools import BG, FG, cast, colors, gif_frames, refusal, rsvg, run, share_unlike, snap


def framed(*options, text="hello"):
    run("snap", cast(text), "-o", "x.png", *options)
    return Image.open("x.png").convert("RGBA")


def test_margin_is_transparent_or_has_a_background():
    picture = framed("--margin", 10)
    assert picture.size == (452, 178) and picture.getpixel((9, 80))[3] == 0 and picture.getpixel((10, 80)) == (*BG, 255)
    picture = framed("--background", "#ff0000,#0000ff", "--scale", 2)
    assert picture.size == (1024, 476)
    assert [picture.getpixel((5, y)) for y in (0, 475)] == [(255, 0, 0, 255), (0, 0, 255, 255)]


def test_shadow_fades_within_the_margin():
    picture = framed("--shadow", "--window")
    alphas = [picture.getpixel((200, y))[3] for y in range(picture.height - 40, picture.height)]
    assert alphas == sorted(alphas, reverse=True) and alphas[0] > 60 and alphas[-1] == 0 and len(set(alphas)) > 10


@pytest.mark.parametrize("radius", [12, 500])
def test_corners_never_cut_the_grid(radius):
    picture = framed("--radius", radius, "--padding", 8, "--no-cursor", text="\x1b[7m" + " " * 240)
    assert picture.getpixel((1, 1))[3] == 0 and colors(picture.crop((8, 8, 408, 134))) == {(*FG, 255)}


@pytest.mark.parametrize("size", [(800, 600), (301, 97), (433, 159)])
def test_exact_size_shows_every_cell(size):
    options = ["--width", size[0], "--height", size[1], "--scale", 1.5]
    picture = framed(*options, text="\x1b[41m \x1b[6;40H\x1b[42m \x1b[H\x1b[?25l")
    assert picture.size == size and len(colors(picture)) == 3
    run("export", "in.cast", "-o", "x.gif", "--caption", "Words", 0, "end", "--padding", 4, *options)
    assert Image.open("x.gif").size == size


@pytest.mark.parametrize("options", [
    ["--window-bar", "rings-right", "--bar-height", 24, "--title", "name"], ["--radius", 20, "--margin", 7],
    ["--shadow", "--window"], ["--width", 500, "--height", 300, "--letter-spacing", 2],
])
def test_all_formats_agree(options):
    options = [*options, "--background", "#f0e0c0,#80a0ff"]
    want = framed(*options).convert("RGB")
    run("snap", "in.cast", "-o", "x.svg", *options)
    run("export", "in.cast", "-o", "clip.svg", "-o", "x.gif", *options)
    assert all(share_unlike(got, want) < 0.001
               for got in (rsvg("x.svg"), rsvg("clip.svg"), next(gif_frames("x.gif"))[2]))


@pytest.mark.parametrize("options, why", [
    (["--width", 30], "do not fit --width"), (["--background", "sky"], "invalid --background"),
    (["--sheet", 2, "--height", 300], "--sheet"), (["--margin", 16000], "over the limit"),
])
def test_refusals(options, why):
    assert why in refusal("snap", cast("a"), "-o", "x.png", *options)


def test_theme_names_and_schemes_of_windows_terminal():
    recording = cast("\x1b[45m \x1b[m")
    assert snap(recording, "--theme", "Catppuccin Mocha") == snap(recording, "--theme", "catppuccin-mocha")
    Path("scheme.json").write_text(json.dumps({"background": "#010203", "purple": "#a0b", "cursorColor": "#00ff00"}))
    assert colors(snap(recording, "--theme", "scheme.json")) == {(1, 2, 3), (0xAA, 0, 0xBB), (0, 255, 0)}
