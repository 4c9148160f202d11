"""Stills, checked on decoded pixels."""

import json
import os
import resource
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from PIL import Image
from tools import (BG, CELL_H, CELL_W, FG, REAL, SCREENS, cast, cell, colors, limited, refusal, rsvg, run, share_unlike,
                   snap)

HIDE = "\x1b[?25l"
THEME = {"fg": "#102030", "bg": "#f0e0d0", "palette": ":".join(f"#0000{i}0" for i in range(8))}


def picture(text, *options, **header):
    return snap(cast(HIDE + text, **header), *options)


def svg(recording, *options):
    run("snap", recording, "-o", "snap.svg", "--padding", 0, *options)
    return "snap.svg"


def svg_texts(path):
    return [element.text for element in ET.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def ink_box(image):
    return image.point(lambda value: 255 * (value > 0x30)).getbbox()


def contrast(image):
    def luminance(color):
        linear = [c / 255 / 12.92 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in color]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05
    levels = [luminance(color) for color in colors(image)]
    return max(levels) / min(levels)


def font_file(family):
    return subprocess.check_output(["fc-match", "-f", "%{file}", family], text=True)


@pytest.mark.parametrize("options, size", [
    ([], (400, 126)), (["--padding", 7], (414, 140)), (["--font-size", 20], (480, 156)),
    (["--scale", 2, "--padding", 1], (804, 256)), (["--line-height", 2], (400, 192)),
    (["--crop", "1,1,5x2"], (50, 42)), (["--trim"], (20, 21)), (["--window"], (400, 162)),
])
def test_size(options, size):
    assert picture("\n  hi", *options).size == size
    assert rsvg(svg("in.cast", *options)).size == size


def test_every_attribute_looks_different():
    styles = ["0", "1", "3", "1;3", "2", "7", "8", "9", "53", "4", "4:2", "4:3", "4:4", "4:5", "4;58;5;1", "31"]
    image = picture("".join(f"\x1b[0;{style}mM\x1b[m " for style in styles))
    assert len({cell(image, 2 * i).tobytes() for i in range(len(styles))}) == len(styles)
    assert colors(cell(image, 2 * styles.index("8"))) == {BG}


def test_faint_is_dimmer_in_every_output():
    image = picture("M\x1b[2mM\x1b[22mM")
    run("export", "in.cast", "-o", "clip.gif", "--padding", 0)
    for output in (image, rsvg(svg("in.cast")), Image.open("clip.gif").convert("RGB")):
        first, middle, last = (max(colors(cell(output, x))) for x in range(3))
        assert middle < first == last


def test_colors():
    image = picture("\x1b[30;46m ok \x1b[48;5;17m \x1b[48;5;232m \x1b[48;2;1;2;3m\x1b[K")
    assert {cell(image, x).getpixel((0, 0)) for x in range(4)} == {(0x4F, 0xC1, 0xCC)}
    assert [colors(cell(image, x)) for x in (4, 5, 39)] == [{(0, 0, 0x5F)}, {(8, 8, 8)}, {(1, 2, 3)}]


def test_reverse_video_swaps_the_default_colors():
    image = picture("\x1b[?5h█")
    assert [colors(cell(image, x)) for x in range(2)] == [{BG}, {FG}]


def test_program_redefines_colors():
    image = picture("\x1b]4;1;rgb:12/34/56\a\x1b]10;#aabbcc\a\x1b]11;#010203\a\x1b[31m█\x1b[m█")
    assert [colors(cell(image, x)) for x in range(3)] == [{(0x12, 0x34, 0x56)}, {(0xAA, 0xBB, 0xCC)}, {(1, 2, 3)}]


@pytest.mark.parametrize("shape, box", [(2, (0, 0, 10, 21)), (4, (0, 19, 10, 21)), (6, (0, 0, 2, 21))])
def test_cursor(shape, box):
    recording = cast(f"\x1b[{shape} q")
    assert ink_box(snap(recording)) == box
    assert colors(snap(recording, "--no-cursor")) == {BG}


def test_italic_overhang_is_drawn():
    image = picture("\x1b[1;3m\x1b[2GW", "--padding", 10, size=(2, 1))
    assert ink_box(image)[2] > 30


@pytest.mark.parametrize("options", [["--font-size", size] for size in range(13, 18)] + [["--scale", 1.37]])
def test_shapes_join_without_seams(options):
    recording = cast(HIDE + "██████\r\n██████", size=(6, 2))
    assert colors(snap(recording, *options)) == colors(rsvg(svg(recording, *options))) == {FG}
    for line in ("─┼┬┴", "━╋┳┻", "═╪╤╧"):
        image = picture(line, *options, size=(4, 1))
        assert any(colors(image.crop((0, y, image.width, y + 1))) == {FG} for y in range(image.height))
    image = picture("│├┼┤", *options, size=(1, 4))
    assert colors(image) == {FG, BG}
    assert any(colors(image.crop((x, 0, x + 1, image.height))) == {FG} for x in range(image.width))


def test_every_shape_is_drawn_without_fonts_and_differs():
    codes = [*range(0x2500, 0x25A0), *range(0x2801, 0x2900), *range(0x1FB00, 0x1FB3C), 0x23FA, 0x23F5, 0x23BF,
             *range(0xE0B0, 0xE0B9)]
    done = run("snap", cast(HIDE + " ".join(map(chr, codes)), size=(1000, 1)), "--no-system-fonts",
               "--padding", 0, "-o", "all.png")
    image = Image.open("all.png").convert("RGB")
    assert done.err == ""
    assert len({cell(image, 2 * i).tobytes() for i in range(len(codes))}) == len(codes)


def test_wide_characters_keep_the_grid():
    recording = cast(HIDE + "가나x\r\n1234x")
    for image in (snap(recording), rsvg(svg(recording))):
        assert cell(image, 4, 0).tobytes() == cell(image, 4, 1).tobytes()
        assert ink_box(cell(image, 0, cells=2))[2] > CELL_W


def test_emoji_sequences_are_single_color_pictures():
    emoji = ["👍", "👍🏽", "🇯🇵", "🇫🇷", "👩", "👩\u200d🚀", "❤\ufe0f"]
    image = picture("".join(emoji))
    cells = [cell(image, 2 * i, cells=2) for i in range(len(emoji))]
    assert len({each.tobytes() for each in cells}) == len(emoji)
    assert all(any(max(color) - min(color) > 40 for color in colors(each)) for each in cells)
    assert colors(cell(image, 2 * len(emoji))) == {BG}


def test_marks_sit_on_their_base():
    image = picture("e\u0301 é q q\u0307")
    assert cell(image, 0).tobytes() == cell(image, 2).tobytes()
    assert ink_box(cell(image, 6))[1] < ink_box(cell(image, 4))[1] and colors(cell(image, 7)) == {BG}


def test_missing_glyph():
    done = run("snap", cast(HIDE + "漢 漢 λж→✔"), "--no-system-fonts", "--padding", 0, "-o", "x.png")
    assert done.err.count("U+") == 1 and "U+6F22" in done.err
    assert colors(cell(Image.open("x.png").convert("RGB"), 0, cells=2)) == {FG, BG}


def test_fonts():
    path = font_file("DejaVu Sans Mono")
    assert picture("a", "--font", path).tobytes() == picture("a", "--font", "DejaVu Sans Mono").tobytes()
    assert picture("a", "--font", path).tobytes() != picture("a").tobytes()
    font = Path(path).read_bytes()
    for content, cause in [(font[:50000], "damaged"), (font[:99000] + b"\xff" * 999 + font[99999:], "damaged"),
                           (b"wOF2" + font[4:], "WOFF"), (b"text" * 99, "not a TrueType")]:
        Path("bad.ttf").write_bytes(content)
        assert cause in refusal("snap", "in.cast", "--font", "bad.ttf", "-o", "x.png")
    assert "outlines" in refusal("snap", "in.cast", "--font", font_file("Noto Color Emoji"), "-o", "x.png")
    assert "Nonesuch" in refusal("snap", "in.cast", "--font", "Nonesuch", "-o", "x.png")


def test_themes():
    names = run("snap", "--list-themes").out.split()
    assert len(names) >= 12
    for name in names:
        image = picture("".join(f"\x1b[38;5;{i}mM" for i in range(16)), "--theme", name, "--scale", 3)
        is_light = sum(image.getpixel((image.width - 1, 0))) > 384
        for i in range(16) if is_light else (7, 15):
            assert contrast(image.crop((30 * i, 0, 30 * i + 30, 63))) >= 3, (name, i)


def test_theme_of_the_recording_or_a_file():
    Path("theme.json").write_text("\ufeff" + json.dumps(THEME, indent=2))
    for image in (picture("█\x1b[101m ", theme=THEME), picture("█\x1b[101m ", "--theme", "theme.json")):
        assert colors(image) == {(0x10, 0x20, 0x30), (0xF0, 0xE0, 0xD0), (0, 0, 0x10)}
    Path("theme.json").write_text(json.dumps({**THEME, "palette": "#000000"}))
    assert "palette" in refusal("snap", "in.cast", "--theme", "theme.json", "-o", "x.png")


def test_readability_options():
    faint = "\x1b[38;2;40;40;40m█M"
    assert contrast(cell(picture(faint), 1)) < 1.5
    lifted = picture(faint, "--min-contrast", 7, "--antialias", 2)
    assert contrast(cell(lifted, 1)) >= 7 and colors(cell(lifted, 0)) == {(40, 40, 40)}
    assert picture("\x1b[1;31m█", "--bold-is-bright").tobytes() == picture("\x1b[91m█").tobytes()
    assert contrast(cell(picture("\x1b[36;44m●"), 0)) >= 3
    assert len(colors(cell(picture("\x1b[1;37;47m─"), 0))) == 2


def test_window():
    image = picture("\x1b]2;a title\a", "--window", "--padding", 16)
    assert image.getpixel((0, 0))[3] == 0 and image.getpixel((image.width // 2, 0))[3] == 255
    assert svg_texts(svg("in.cast", "--window")) == ["a title"]


def test_svg_text():
    recording = cast("\x1b[44m  p    q\x1b[m\r\na\bb<&>]]>\uffff \x1b[8mhidden\x1b[m.")
    path = svg(recording, "--title", "</text><script>\x01")
    assert svg_texts(path) == ["</text><script>\\x01", "  p    q", "b<&>]]>\ufffd       ."]
    assert "<script" not in Path(path).read_text()


@pytest.mark.parametrize("path", REAL, ids=lambda path: path.stem)
def test_svg_looks_like_png(path):
    assert share_unlike(snap(path, "--at", "60%"), rsvg(svg(path, "--at", "60%"))) < 0.002


def test_svg_is_small():
    assert os.path.getsize(svg(cast("$ echo 'Hello, world!'"))) < 15_000
    page = SCREENS / "real/man-page.cast"
    assert os.path.getsize(svg(page, "--at", "alt", "--crop", "0,0,80x24")) < 100_000


@pytest.mark.parametrize("theme, scheme", [("dark", 0), ("light", 1)])
def test_auto_theme_in_a_browser_under_a_strict_policy(chromium, theme, scheme):
    want = picture("\x1b[1;32mgreen\x1b[m \x1b[44m╭─╮\x1b[m 漢字 🚀 \x1b[4:3mtext", "--theme", theme)
    page = ("<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src file:\">"
            f"<img src={svg('in.cast', '--theme', 'auto')}>")
    got = chromium(page, want.size, color_scheme=["dark", "light"][scheme])
    assert share_unlike(got, want) < 0.002


@pytest.mark.parametrize("name", ["x.png", "x.svg"])
def test_check(name):
    assert "does not exist" in refusal("snap", cast("a\r\nb"), "--check", "-o", name, status=1)
    run("snap", "in.cast", "-o", name)
    content = Path(name).read_bytes()
    assert run("snap", "in.cast", "-o", "-", "--format", name[2:]).stdout == content
    run("snap", "in.cast", "--check", "-o", name)
    message = run("snap", cast("a\r\nc"), "--check", "-o", name, status=1).err.splitlines()[0]
    assert ("rows 1-1" if name == "x.png" else "row 1") in message
    assert Path(name).read_bytes() == content


def test_sheet_shows_the_large_changes_and_the_end():
    pages = [(10 * i, "\x1b[H\x1b[2J" + letter * 200) for i, letter in enumerate("ABC", 1)]
    ticks = [(time + 0.5, f"\x1b[6H{time}") for time in range(50)]
    texts = svg_texts(svg(cast(*sorted(pages + ticks)), "--sheet", 3))
    assert [text[0] for text in texts if len(text) == 40][::5] == ["A", "B", "C"]
    assert [text for text in texts if "." in text][-1] == "49.500"
    assert snap("in.cast", "--sheet", 3).width > 2 * 40 * CELL_W


def test_too_large():
    assert "16384" in refusal("snap", cast(size=(10, 16384 // CELL_H + 1)), "-o", "x.png")
    assert "100 megapixels" in refusal("snap", cast(size=(1000, 700)), "-o", "x.svg")


@pytest.mark.parametrize("tool, name", [("snap", "x.png"), ("snap", "x.svg"), ("export", "x.gif"),
                                        ("export", "x.svg"), ("export", "x.cast"), ("export", "x.mp4")])
def test_output_that_cannot_be_written(tool, name):
    recording = SCREENS / "real/htop-tree.cast"
    Path(name).write_text("old")
    moment = ["--at", "alt"] if tool == "snap" else []
    refusal(tool, recording, *moment, "-o", name, **limited(resource.RLIMIT_FSIZE, 4000))
    assert os.listdir() == [name] and Path(name).read_text() == "old"
    assert f"no/{name}" in refusal(tool, recording, "-o", f"no/{name}")


@pytest.mark.parametrize("char, inked, empty", [
    ("\U0001cd00", (2, 7), (7, 7)), ("\U0001fb70", (1, 10), (6, 10)), ("\U0001fb3c", (0, 20), (9, 0))],
    ids=["octant", "eighth", "wedge"])
def test_legacy_blocks_are_drawn(char, inked, empty):
    picture = snap(cast(char), "--no-cursor", "--no-system-fonts")
    assert picture.getpixel(empty) == picture.getpixel((100, 100)) != picture.getpixel(inked)
