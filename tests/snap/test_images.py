"""Inline images: where they stand, what removes them, and what is refused."""

import base64
import io
import os
import re
import struct
import subprocess
import zlib
from pathlib import Path

import pytest
from PIL import Image
from recordings import sixel
from tools import (BG, CELL_H, CELL_W, cast, cell, colors, export, gif_frames, json_lines, measures_memory, replay,
                   rsvg, run, screen, share_unlike, snap, BIN)

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
NAMES = {RED: "R", GREEN: "G", BLUE: "B", BG: "."}


def encoded(data):
    return base64.b64encode(data).decode()


def block(color, cols=2, rows=2):
    return Image.new("RGB", (cols * CELL_W, rows * CELL_H), color)


def saved(picture, format="PNG", **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def kitty(keys, data=b""):
    return f"\x1b_G{keys};{encoded(data)}\x1b\\"


def placed(color, keys=""):
    return kitty(f"a=T,f=100{keys}", saved(block(color)))


def iterm(data, keys=""):
    return f"\x1b]1337;File=inline=1{keys}:{encoded(data)}\a"


def chunked(data):
    text = encoded(data)
    chunks = [text[i:i + 400] for i in range(0, len(text), 400)]
    return "".join(f"\x1b_G{'' if i else 'a=T,f=24,s=20,v=42,'}m={int(i < len(chunks) - 1)};{chunk}\x1b\\"
                   for i, chunk in enumerate(chunks))


def layout(picture):
    """Each cell as the letter of its one colour, or ?."""
    rows = []
    for y in range(picture.height // CELL_H):
        seen = [colors(cell(picture, x, y)) for x in range(picture.width // CELL_W)]
        rows.append("".join(NAMES.get(*one, "?") if len(one) == 1 else "?" for one in seen).rstrip("."))
    return "/".join(rows).rstrip("/")


def shown(*events, options=(), **header):
    return layout(snap(cast(*events, size=(10, 4), **header), "--no-cursor", *options))


FORMS = {
    "sixel": sixel(RED),
    "kitty png": placed(RED),
    "kitty rgb": kitty("a=T,f=24,s=20,v=42", block(RED).tobytes()),
    "kitty rgba": kitty("a=T,s=20,v=42", block(RED).convert("RGBA").tobytes()),
    "kitty compressed": kitty("a=T,f=24,s=20,v=42,o=z", zlib.compress(block(RED).tobytes())),
    "kitty chunked": chunked(block(RED).tobytes()),
    "kitty chunks with keys": re.sub("_Gm=", "_Gf=24,s=20,v=42,m=", chunked(block(RED).tobytes())),
    "kitty placeholders": kitty("a=T,U=1,i=7,f=100,c=2,r=2", saved(block(RED))) + (
        "\x1b[38;5;7m\U0010eeee\u0305\u0305\U0010eeee\b\b\n\U0010eeee\u030d\u0305\U0010eeee\u030d\u030d\x1b[m"),
    "kitty placed later": kitty("f=100,i=7", saved(block(RED))) + kitty("a=p,i=7"),
    "kitty scaled": kitty("a=T,f=24,s=1,v=1,c=2,r=2", bytes(RED)),
    "iterm png": iterm(saved(block(RED))),
    "iterm gif": iterm(saved(block(RED), "GIF")),
    "iterm tiff": iterm(saved(block(RED), "TIFF")),
    "iterm scaled": iterm(saved(block(RED, 6, 6)), ";width=2"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_takes_its_cells_however_it_is_cut(form):
    text = "\x1b[2;4H" + FORMS[form]
    assert shown(text) == "/...RR/...RR"
    assert shown(*(text[i:i + 7] for i in range(0, len(text), 7))) == "/...RR/...RR"
    assert replay("in.cast").strip() == ""


@pytest.mark.parametrize("format, options", [("JPEG", {"quality": 95}), ("JPEG", {"progressive": True}),
                                             ("GIF", {"interlace": True}), ("PNG", {})])
def test_a_file_is_drawn_as_another_decoder_reads_it(format, options):
    data = saved(Image.effect_mandelbrot((80, 63), (-2, -1, 1, 1), 30).convert("RGB"), format, **options)
    picture = snap(cast(iterm(data)), "--no-cursor").crop((0, 0, 80, 63))
    assert picture.tobytes() == Image.open(io.BytesIO(data)).convert("RGB").tobytes()


@pytest.mark.parametrize("events, expected", [
    ([sixel(RED), "\x1b[4H\n"], "RR"),
    ([placed(RED), "\x1b[H\x1bM"], "/RR/RR"),
    (["\x1b[4H", placed(RED)], "//RR/RR"),
    ([sixel(RED), "\x1b[2J"], ""),
    ([placed(RED), "\x1b[2J"], ""),
    ([placed(RED), "\x1bc"], ""),
    ([sixel(RED), "\x1b[H\x1b[K"], "/RR"),
    ([sixel(RED), "\x1b[H "], ".R/RR"),
    ([placed(RED), "\x1b[Hx\x1b[K"], "RR/RR"),
    ([placed(RED, ",z=-1"), "\x1b[Hx"], "?R/RR"),
    ([placed(RED), "\x1b[?1049h"], ""),
    ([placed(RED), "\x1b[?1049h", sixel(BLUE), "\x1b[?1049l"], "RR/RR"),
    ([placed(RED, ",z=2"), "\x1b[1;2H", placed(BLUE, ",z=1")], "RRB/RRB"),
    ([placed(RED, ",i=1"), "\x1b[1;2H", placed(BLUE, ",i=2"), kitty("a=d,d=i,i=2")], "RR/RR"),
    ([placed(RED), placed(BLUE), kitty("a=d")], ""),
    ([placed(RED, ",i=1,p=1"), "\x1b[1;5H", kitty("a=p,i=1,p=1")], "....RR/....RR"),
    ([placed(RED, ",i=1"), kitty("a=d,d=I,i=1"), kitty("a=p,i=1")], ""),
    (["\x1b[1;10H", placed(RED)], ".........R/.........R"),
    ([kitty("a=T,f=24,s=2,v=1,x=1,c=1,r=1", bytes(RED + GREEN))], "G"),
    ([kitty("a=T,s=1,v=1,c=1,r=1", bytes(4))], ""),
])
def test_an_image_lives_as_in_a_terminal(events, expected):
    assert shown(*events) == expected


@pytest.mark.parametrize("image, x, y", [(sixel(RED), 1, 1), (sixel(RED, end="-"), 1, 2), (placed(RED), 3, 1),
                                         (placed(RED, ",C=1"), 1, 0), (FORMS["iterm png"], 3, 1)],
                         ids=["sixel", "sixel with a last newline", "kitty", "kitty unmoved", "iterm"])
def test_the_cursor_after_an_image(image, x, y):
    cursor = screen(cast("a" + image))["cursor"]
    assert (cursor["x"], cursor["y"]) == (x, y)


def test_the_recorded_cell_decides_how_many_cells_pixels_take():
    assert shown(sixel(RED), cell_pixels={"width": 5, "height": 42}) == "RRRR"
    run("record", "--headless", "-o", "run.cast", "--", "true")
    assert json_lines(Path("run.cast").read_text())[0]["cell_pixels"] == {"width": CELL_W, "height": CELL_H}


def test_images_survive_a_seek_through_the_index():
    filler = [(1 + i / 1000, f"\x1b[4;1H{i:09}" * 100) for i in range(9000)]
    recording = cast((0, placed(RED, ",i=3")), (0.5, "\x1b[1;4H" + sixel(GREEN)), *filler,
                     (20, "\x1b[2K\x1b[1;7H" + kitty("a=p,i=3")), size=(10, 4))
    for _ in range(2):
        assert layout(snap(recording, "--no-cursor")) == "RR.GG.RR/RR.GG.RR"
    assert list(Path(os.environ["TTYREEL_HOME"]).glob("index/*"))


def test_trim_crop_full_and_no_images():
    assert shown("\x1b[2;4H" + sixel(RED), options=["--trim"]) == "RR/RR"
    assert shown(sixel(RED), options=["--crop", "1,1,3x2"]) == "R"
    assert shown(sixel(RED), "\r\n" * 3, placed(BLUE), "\r\n" * 5, options=["--full"]) == "RR/RR///BB/BB"
    assert shown(sixel(RED), options=["--no-images"]) == ""


def test_a_command_is_pictured_with_its_own_images():
    def command(image):
        return f"\x1b]133;A\a$ \x1b]133;B\ax\r\n\x1b]133;C\a{image}\r\n\x1b]133;D;0\a"
    assert shown(command(sixel(RED)), command(sixel(BLUE)), options=["--command", 2]) == "?.?/BB/BB"


def test_clips_and_svg_show_what_the_png_does():
    photo = Image.effect_mandelbrot((60, 42), (-2, -1, 1, 1), 30).convert("RGB")
    recording = cast("top\r\n" + iterm(saved(photo)), "\r\n" + placed(RED, ",z=-1") + "\rx", "\r\n\n\nend")
    still = snap(recording)
    run("snap", recording, "--padding", 0, "-o", "still.svg")
    for other in rsvg("still.svg"), rsvg(export(recording, to="clip.svg")), list(gif_frames(export(recording)))[-1][2]:
        assert share_unlike(still, other) < 0.002
    assert share_unlike(still, snap(recording, "--no-images")) > 0.005


def test_a_browser_shows_an_image_without_seams(chromium):
    run("snap", cast(sixel(RED, 8, 4)), "--no-cursor", "--padding", 0, "-o", "still.svg")
    page = chromium('<img src="still.svg" width="533">', (533, 168))
    assert colors(page.crop((2, 2, 100, 108))) == {RED}


def test_an_svg_has_only_the_pixels_of_an_image():
    data = saved(block(RED), "JPEG", comment="private note") + b"private note"
    run("snap", cast(iterm(data)), "-o", "still.svg")
    embedded, = re.findall('base64,([^"]*)', Path("still.svg").read_text())
    assert b"private" not in base64.b64decode(embedded)


def huge_png():
    data = saved(block(RED))
    return data[:16] + struct.pack(">II", 9000, 9000) + data[24:]


@pytest.mark.parametrize("image, reason", [
    (iterm(saved(block(RED))[:60]), "is damaged"),
    (iterm(saved(Image.effect_noise((99, 99), 50), "JPEG")[:900]), "is damaged"),
    (iterm(saved(Image.effect_noise((99, 99), 50), "GIF")[:900]), "is damaged"),
    (kitty("a=T,f=24,s=20,v=42", b"short"), "is damaged"),
    (kitty("a=T,f=24,s=2,v=2,o=z", zlib.compress(bytes(1 << 20))), "is damaged"),
    ("\x1b_Ga=T,f=100;not base64!\x1b\\", "is damaged"),
    (iterm(huge_png()), "is too large"),
    ('\x1bPq"1;1;99999;99999~\x1b\\', "is too large"),
    (iterm(saved(block(RED), "BMP")), "not supported"),
    *[(kitty(f"a=T,f=100,t={medium}", b"real.png"), "is not in the recording") for medium in "fts"],
], ids=range(12))
def test_a_bad_image_is_skipped_with_a_warning(image, reason):
    block(RED).save("real.png")
    done = run("snap", cast(image, "\x1b[4Hok", size=(10, 6)), "--no-cursor", "--padding", 0, "-o", "snap.png")
    assert re.search(f"skipped an image that .*{reason}", done.err)
    assert layout(Image.open("snap.png").convert("RGB")) == "///??" and Path("real.png").exists()


def test_drawing_an_image_says_that_it_is_not_redacted():
    recording = cast(sixel(RED))
    for tool, output in ("snap", "a.png"), ("export", "a.gif"):
        assert "redaction cannot see into an image" in run(tool, recording, "-o", output).err
        assert "image" not in run(tool, recording, "-o", output, "--no-images").err


@measures_memory
def test_an_animation_keeps_only_the_frames_that_show():
    frames = [(i / 5, "\x1b[H" + iterm(saved(Image.new("RGB", (1000, 1000), (i, 0, 0))), ";height=2"))
              for i in range(100)]
    done = subprocess.run(["time", "-f", "%M", BIN / "reel-export", "-q", cast(*frames), "-o", "clip.gif"],
                          capture_output=True, check=True)
    assert int(done.stderr) < 100_000
    assert list(gif_frames("clip.gif"))[-1][2].getpixel((20, 20)) == (99, 0, 0)


@pytest.mark.parametrize("command", ["chafa -f sixels -s 8x4 in.png", "chafa -f kitty -s 8x4 in.png",
                                     "chafa -f iterm -s 8x4 in.png", "img2sixel in.png"])
def test_real_programs(command):
    source = block(RED, 8, 4)
    source.paste(BLUE, (40, 0, 80, 84))
    source.save("in.png")
    run("record", "--headless", "--images", "--size", "20x8", "-o", "run.cast", "--", *command.split())
    picture = snap("run.cast", "--no-cursor")
    left, right = picture.getpixel((10, 30)), picture.getpixel((55, 30))
    assert left[0] > 240 > 20 > left[2] and right[2] > 240 > 20 > right[0]


def test_gnuplot():
    run("record", "--headless", "--size", "40x12", "-o", "run.cast", "--",
        "gnuplot", "-e", "set term sixelgd size 300,168; plot sin(x)")
    picture = snap("run.cast", "--no-cursor")
    # How white its quantiser leaves the paper depends on the installed fonts.
    assert min(picture.getpixel((298, 2))) >= 245 and picture.getpixel((302, 2)) == BG


@pytest.mark.parametrize("options, offered", [(["--images"], True), ([], False)])
def test_a_program_is_told_of_images_only_on_request(options, offered):
    script = r"""stty raw -echo; printf '\e_Gi=1,a=q,f=24,s=1,v=1;AAAA\e\\\e[c'; read -rd c got; echo "$got" >got"""
    run("record", "--headless", "--no-log", *options, "--", "bash", "-c", script)
    answers = Path("got").read_text().strip()
    assert ("Gi=1;OK" in answers) == ("4" in answers.split("[?")[1].split(";")) == offered


@pytest.mark.parametrize("quiet, answered", [(0, ["1", "2"]), (1, ["2"]), (2, [])])
def test_kitty_keeps_quiet_about_success_or_about_all(quiet, answered):
    asked = kitty(f"i=1,q={quiet},a=q,f=24,s=1,v=1", b"abc") + kitty(f"i=2,q={quiet},a=p") + "\x1b[c"
    script = 'stty raw -echo; printf %s "$0"; read -rd c got; echo "$got" >got'
    run("record", "--headless", "--no-log", "--images", "--", "bash", "-c", script, asked)
    assert re.findall(r"Gi=(\d)", Path("got").read_text()) == answered


def test_kitty_deletes_only_the_placement_that_is_named():
    twice = placed(RED, ",i=1,p=1") + "\x1b[1;5H" + kitty("a=p,i=1,p=2")
    assert layout(snap(cast(twice + kitty("a=d,d=i,i=1,p=1")), "--no-cursor")) == "....RR/....RR"


@pytest.mark.parametrize("hue, color", [(0, BLUE), (120, RED), (240, GREEN)])
def test_sixel_hues_begin_at_blue(hue, color):
    image = sixel(RED).replace("#1;2;100;0;0", f"#1;1;{hue};50;100")
    assert colors(cell(snap(cast(image), "--no-cursor"), 0)) == {color}


def test_a_query_for_a_file_gets_the_answer_that_makes_a_program_send_bytes():
    script = 'stty raw -echo; printf %s "$0"; read -rd c got; echo "$got" >got'
    asked = kitty("i=1,a=q,t=f,f=24,s=1,v=1", b"/x") + "\x1b[c"
    run("record", "--headless", "--images", "--", "bash", "-c", script, asked)
    assert "EBADF" in Path("got").read_text()


@pytest.mark.parametrize("data", [
    saved(block(RED).convert("CMYK"), "JPEG"), saved(block(RED), "JPEG").replace(b"\xff\xdb", b"\0\0\xff\xdb", 1)],
    ids=["cmyk", "padded"])
def test_unusual_jpegs(data):
    red, green, blue = snap(cast(iterm(data))).getpixel((5, 5))
    assert red > 240 and green < 15 and blue < 15
