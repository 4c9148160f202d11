"""What a picture takes in, what it is called, how it is checked, and how it stands on a page."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from tools import (BG, CELL_H, CELL_W, TOKEN, cast, cell, colors, export, gif_frames, refusal, rsvg, run, share_unlike,
                   snap)

SVG = "{http://www.w3.org/2000/svg}"


def numbered(count):
    return "\r\n".join(f"line {i}" for i in range(count))


def texts(recording, *options):
    run("snap", recording, "-o", "still.svg", *options)
    return [text.text for text in ElementTree.parse("still.svg").iter(f"{SVG}text")]


def test_full_has_all_of_the_main_screen_up_to_the_moment():
    recording = cast(numbered(60), "\x1b[?1049hpager\x1b[?1049l\r\nlast")
    assert texts(recording, "--full") == [f"line {i}" for i in range(60)] + ["last"]
    assert texts(recording, "--full", "--at", 0.5)[-1] == "line 59"
    assert snap(recording, "--full").size == (40 * CELL_W, 61 * CELL_H)


def test_full_masks_what_scrolled_away():
    assert TOKEN not in "".join(texts(cast(f"{TOKEN}\r\n{numbered(30)}", size=(60, 4)), "--full"))


def test_full_stops_reading_at_the_limit():
    recording = cast(numbered(2000))
    with open(recording, "a") as file:
        file.write("a line that would be warned of\n[9, \"o\", \"x\"]\n")
    options = [recording, "--full", "--no-redact-secrets", "-o", "a.png"]
    assert "more than 780 rows" in refusal("snap", *options)
    assert run("snap", *options, "--crop", "0,0,10x50").err == ""


def test_a_lost_top_gets_a_hint():
    assert "--full" in run("snap", cast(numbered(60)), "-o", "a.png").err
    assert run("snap", "in.cast", "--full", "-o", "a.png").err == ""
    assert run("snap", cast(numbered(3)), "-o", "a.png").err == ""


def test_show_command():
    recording = cast("out", command=f"deploy --token {TOKEN} \x1b[2J", size=(30, 2))
    assert "".join(texts(recording, "--show-command")) == f"$ deploy --token {'*' * len(TOKEN)} \\x1b[2Jout"
    recording = cast("out", command="make all")
    assert texts(recording, "--show-command", "--trim") == ["$ make all", "out"]
    still = snap(recording, "--show-command")
    assert still.height == 7 * CELL_H
    assert share_unlike(still, next(gif_frames(export(recording, "--show-command")))[2]) == 0
    assert texts(cast("out", command="x" * 9999), "--show-command")[-2].endswith("x…")
    assert "names no command" in run("snap", cast("out"), "--show-command", "-o", "a.png").err


def test_highlight_marks_matches_across_a_wrap_and_dims_the_rest():
    recording = cast("█ 漢 an error", "!", size=(10, 2))
    for picture in (snap(recording, "--no-cursor", "--highlight", "漢|error!"),
                    list(gif_frames(export(recording, "--no-cursor", "--highlight", "漢|error!")))[-1][2]):
        marked = [(x, y) for y in range(2) for x in range(1, 10) if cell(picture, x, y).getpixel((0, 0)) != BG]
        assert marked == [(2, 0), (3, 0), (8, 0), (9, 0), (1, 1), (2, 1), (3, 1)]
        assert BG[0] < picture.getpixel((5, 5))[0] < 128
    assert "matches nothing" in run("snap", recording, "--highlight", "absent", "-o", "a.png").err
    assert "--highlight" in refusal("snap", recording, "--highlight", "(", "-o", "a.png")


def test_highlight_cannot_find_a_secret():
    assert "matches nothing" in run("snap", cast(TOKEN), "--highlight", TOKEN[4:12], "-o", "a.png").err


def test_white_on_green_is_clean_or_as_asked():
    recording = cast("\x1b[97;42mE")
    assert min(map(sum, colors(cell(snap(recording, "--font-size", 16), 0)))) < 200
    assert (255, 255, 255) in colors(snap(recording, "--min-contrast", 1, "--scale", 3))
    light = cast("\x1b[97mE")
    assert min(map(sum, colors(snap(light, "--theme", "light", "--no-cursor", "--min-contrast", 1)))) > 740


@pytest.mark.parametrize("tool, ending", [("snap", "png"), ("export", "gif")])
def test_the_usual_output_is_named_after_the_recording_and_replaces_nothing(tool, ending):
    Path("casts").mkdir()
    run(tool, cast("a", name="casts/my.demo.cast"))
    assert Image.open(f"my.demo.{ending}").format == ending.upper()
    run(tool, "casts/my.demo.cast", "--check")
    Path(f"my.demo.{ending}").write_text("mine")
    assert "exists already" in refusal(tool, "casts/my.demo.cast")
    assert Path(f"my.demo.{ending}").read_text() == "mine"
    run("record", "--headless", "--name", "job", "--", "echo", "hi")
    run(tool)
    run(tool, "job", "--format", "svg")
    assert {path.name for path in Path().glob("job*")} == {f"job.{ending}", "job.svg"}
    assert "-o" in refusal(tool, "-", stdin=Path("casts/my.demo.cast").read_bytes())


@pytest.mark.parametrize("path", ["a.png", "a.svg"])
def test_check_content_minds_what_is_shown_and_not_how(path):
    for folder, font in ("old", "DejaVuSansMono.ttf"), ("new", "DejaVuSansMono-Bold.ttf"):
        Path(folder).mkdir()
        Path(folder, "font.ttf").symlink_to(next(Path("/usr/share/fonts").rglob(font)))
    run("snap", cast("same \x1b[8mhidden"), "--font", "old/font.ttf", "-o", path)
    newer = ["--font", "new/font.ttf", "-o", path]
    assert "other fonts" in refusal("snap", "in.cast", *newer, "--check", status=1)
    run("snap", cast("same \x1b[8msecret"), *newer, "--check-content")
    for text, options in [("sane \x1b[8mhidden", []), ("\x1b[1msame \x1b[8mhidden", []),
                          ("same \x1b[8mhidden", ["--theme", "nord"]), ("same \x1b[8mhidden", ["--window"])]:
        assert "out of date" in run("snap", cast(text), *newer, *options, "--check-content", status=1).err
        assert "fonts" not in run("snap", "in.cast", *newer, *options, "--check", status=1).err


def test_the_checksum_of_content_never_changes():
    """Users have it in their pictures."""
    run("snap", cast("\x1b[1;31mé漢\x1b]8;;https://a.test\alink\x1bPq#1~\x1b\\"), "--window", "-o", "a.png")
    with Image.open("a.png") as picture:
        assert picture.text["Comment"].startswith("ttyreel content 0f9d7d81 ")
        picture.convert("RGB").save("stripped.png")
    assert "no note of its content" in refusal("snap", "in.cast", "--check-content", "-o", "stripped.png", status=1)


@pytest.mark.parametrize("tool", ["snap", "export"])
def test_an_svg_has_a_name_for_screen_readers(tool):
    for options, name in [([], "Terminal "), (["--title", "Build"], "Build"),
                          (["--alt", 'a "<b>" & c'], 'a "<b>" & c')]:
        run(tool, cast("a"), "-o", "a.svg", *options)
        root = ElementTree.parse("a.svg").getroot()
        assert root.get("role") == "img" and root.get("aria-label") == root.find(f"{SVG}title").text
        assert root.get("aria-label").startswith(name)


def inline_pair():
    documents = []
    for tool, text in ("snap", "first words"), ("export", "other text"), ("export", "THIRD ONE"):
        run(tool, cast("", text, size=(12, 1)), "--padding", 0, "-o", f"{len(documents)}.svg", "--background",
            "#123456",
            *(["--poster", "end", "--hold", 1000] if tool == "export" else []))
        documents.append(Path(f"{len(documents)}.svg").read_text())
    return documents


def test_svgs_share_no_names():
    names = [name for document in inline_pair() for name in re.findall(r'(?: id="|@keyframes )(\w+)', document)]
    assert len(names) == len(set(names)) > 20


def test_svgs_stand_inline_together(chromium):
    documents = inline_pair()
    width, height = rsvg("0.svg").size
    page = chromium("<style>body>svg{display:block}</style>" + "".join(documents), (width, 3 * height),
                    reduced_motion="reduce")
    for i in range(3):
        assert share_unlike(page.crop((0, i * height, width, (i + 1) * height)), rsvg(f"{i}.svg")) < 0.002


SCHEME = {"name": "Mine", "background": "#102030", "foreground": "#e0e0e0", "red": "#ff1122", "cursorColor": "#00ff00"}
THEME_FILES = {
    "scheme": json.dumps(SCHEME),
    "settings": '// mine\n' + json.dumps({"$schema": "https://a.test",
                                          "profiles": {"defaults": {"colorScheme": "Mine"}},
                                          "schemes": [{"name": "Other", "background": "#000000"}, SCHEME]}),
    "kitty": "# vim:ft=kitty\n## name: Mine\nbackground  #102030\nforeground\t#e0e0e0\ncolor1 #ff1122\ncolor100 #000\n"
             "cursor #00ff00\ncursor_text_color background\nselection_background none\n",
    "ghostty": "palette = 1=#ff1122\nbackground = 102030\nforeground=#e0e0e0\ncursor-color = #00ff00\nfont-size = 9\n",
}


@pytest.mark.parametrize("kind", THEME_FILES)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_theme_files(kind, saved):
    Path("mine").write_bytes(saved(THEME_FILES[kind]).encode())
    assert colors(snap(cast("█\x1b[31m█"), "--theme", "mine")) == {
        (0x10, 0x20, 0x30), (0xe0, 0xe0, 0xe0), (0xff, 0x11, 0x22), (0, 255, 0)}


@pytest.mark.parametrize("content, cause", [
    ("background #102030\ncolor1 reddish\n", "line 2: color1 must be a colour"), ("just words\n", "is not a theme"),
    ('{"schemes": [{"name": "a"}, {"name": "b"}]}', "2 schemes"), ('{"background": ', "not valid JSON")])
def test_a_bad_theme_file(content, cause):
    Path("mine").write_text(content)
    assert cause in refusal("snap", cast("a"), "--theme", "mine", "-o", "a.png")


@pytest.mark.parametrize("given, advice", [("Drakula", "did you mean dracula?"), ("catppuccin", "mean catppuccin-"),
                                           ("tokyonight storm", "mean tokyo-night?"), ("zzz", "--list-themes")])
def test_a_near_miss_gets_a_suggestion(given, advice):
    assert advice in refusal("snap", cast("a"), "--theme", given, "-o", "a.png")


def test_a_pair_of_themes():
    run("snap", cast("a"), "--theme", "auto:Solarized Light,nord", "-o", "a.svg")
    assert "{fill:#fdf6e3}" in Path("a.svg").read_text() and rsvg("a.svg").getpixel((1, 1)) == (0x2e, 0x34, 0x40)
    assert "auto:LIGHT,DARK" in refusal("snap", "in.cast", "--theme", "auto:nord", "-o", "a.svg")
