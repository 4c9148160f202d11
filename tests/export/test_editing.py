"""Editing after the fact: joins, speeds, captions, keys, posters and checks."""

import json
import os
import re
from pathlib import Path

import pytest
from PIL import Image, ImageChops
from recordings import sixel
from tools import (ROOT, TOKEN, bytes_read, cast, colors, delays, events_of, export, gif_frames, refusal, replay, run,
                   screen, snap, typed)


def frames_of(recording, *options):
    return [frame for _, _, frame in gif_frames(export(recording, *options))]


def same(frame, recording, *options):
    still = snap(recording, "--antialias", 6, *options)
    return frame.crop((0, 0, *still.size)).tobytes() == still.tobytes()


def footer_texts(recording, *options):
    """All that an SVG ever shows below the grid, as a row's text has its own origin."""
    return re.findall(r'<text[^>]* y="\d\d+(?<!"16)"[^>]*>([^<]*)<',
                      Path(export(recording, *options, to="clip.svg")).read_text())


def with_log(recording, *entries):
    Path(recording).with_suffix(".jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    return recording


def test_each_take_starts_on_a_clean_screen():
    first = cast("\x1b]2;old\a\x1b[?1049h\x1b[41;1m\x1b[2;3r\x1b[?25l\x1b]11;#102030\aone", "\x1b]0;open",
                 name="a.cast")
    second = cast("two", (1, "m", "here"), (2, "\r\nthree"), size=(20, 3), name="b.cast")
    export(first, second, "--hold", 0.5, to="both.cast")
    assert replay("both.cast", "--at", 1.4) == "one\n" and replay("both.cast", "--at", "marker:here") == "two\n"
    assert {**screen("both.cast"), "time": 0} == {**screen(second), "time": 0}
    assert delays(first, second) == [300, 200, 200]
    assert same(frames_of(first, second, "--from", "marker:here")[-1], second)
    assert "the joined recording has no marker" in refusal("export", first, second, "--to", "marker:x", "-o", "x.gif",
                                                           status=1)


def test_joining_any_formats_masks_across_takes_and_leaves_nothing(tmp_path):
    Path("scratch").mkdir()
    takes = [cast(f"piece {TOKEN[4:20]}", name="a.cast"), ROOT / "tests/data/formats/synth-github.log", "-"]
    run("export", *takes, "-o", "all.cast", stdin=Path(cast(TOKEN, size=(60, 3))).read_bytes(),
        env={**os.environ, "TMPDIR": str(tmp_path / "scratch")})
    text = replay("all.cast", "--transcript")
    assert replay(takes[1], "--transcript") in text and "piece ****" in text and not os.listdir("scratch")
    assert TOKEN[8:16] not in Path("all.cast").read_text()
    assert "is the input" in refusal("export", "in.cast", "a.cast", "-o", "a.cast")


@pytest.mark.parametrize("options, want", [
    (["--speed-range", 4, 1, 3], [100, 25, 25, 100, 200]),
    (["--speed-range", 2, "match:abc", "end", "--speed-range", 0.5, 0, 1], [200, 100, 50, 50, 200]),
    (["--speed", 2, "--speed-range", 2, 1.5, 2.5], [50, 38, 37, 50, 200]),
    (["--speed-range", 4, 0, 4, "--cut", 1, 2], [25, 25, 25, 200]),
    (["--loop-offset", 1.5], [50, 100, 100, 200, 100, 50]),
    (["--poster", 2], [3, 100, 100, 100, 100, 200]),
])
def test_timing(options, want):
    assert delays(cast(*"abcde"), *options) == want


@pytest.mark.parametrize("options, why", [
    (["--speed-range", 2, 0, 2, "--speed-range", 3, 1, 3], "overlaps"), (["--speed-range", 0, 0, 1], "invalid speed"),
    (["--caption", "a", 2, 1], "before it starts"), (["--caption", "a", 1], "three values"),
    (["-o", "x.gif"], "twice"), (["-o", "x.bmp"], "cannot tell the format"),
])
def test_refusals(options, why):
    assert why in refusal("export", cast(*"abcd"), "-o", "x.gif", *options) and not Path("x.gif").exists()


def test_poster_outside_the_range_is_masked():
    recording = cast("one", "\r\ntwo", f"\r\n{TOKEN}", size=(50, 4))
    frames = frames_of(recording, "--to", 1, "--poster", 2)
    assert same(frames[0], recording) and same(frames[1], recording, "--at", 0)


def test_captions_come_and_go_and_cover_nothing():
    recording = cast((0, "full\r\n" * 5 + "screen"), (4, "!"))
    options = ["--caption", "First", 1, 2, "--caption", "Second", 2, 3, "--caption", "Last", "end", "end"]
    assert delays(recording, *options) == [100, 100, 100, 100, 200]
    frames = frames_of(recording, *options)
    assert all(same(frame, recording, "--at", at) for at, frame in enumerate(frames))
    bands = [frame.crop((0, 130, 400, frame.height)) for frame in frames]
    assert [len(colors(band)) > 1 for band in bands] == [False, True, True, False, True]


def test_caption_in_a_long_pause_is_seen():
    assert delays(cast((0, "a"), (100, "b")), "--caption", "Wait", 50, 53) == [500, 300, 500, 200]


def test_captions_wrap_stay_text_and_are_masked():
    recording = cast("a", size=(24, 2))
    assert footer_texts(recording, "--caption", "<b>one & two</b> three four\x1b", 0, "end") == [
        "&lt;b&gt;one &amp; two&lt;/b&gt;", "three four\\x1b"]
    assert footer_texts(recording, "--caption", "word " * 99, 0, "end")[-1].endswith("…")
    assert TOKEN[4:12] not in "".join(footer_texts(recording, "--caption", TOKEN, 0, "end"))


def test_captions_can_be_read_in_every_theme():
    def luminance(color):
        return sum(weight * ((value / 255 + 0.055) / 1.055) ** 2.4 for weight,
                   value in zip((.2126, .7152, .0722), color))
    for theme in run("snap", "--list-themes").out.split():
        frame = frames_of(cast("a"), "--theme", theme, "--caption", "█", 0, "end")[0]
        shades = sorted(map(luminance, colors(frame.crop((0, 130, 400, frame.height)))))
        assert (shades[-1] + 0.05) / (shades[0] + 0.05) > 6.5, theme


def test_keys_of_a_script_show_but_never_secret_ones():
    steps = ["wait --prompt", "keys down --repeat 2 --delay 300ms", "keys ctrl-a", "sleep 1.5", "keys z --secret",
             "send hidden --secret", "type quiet", "keys enter", "sleep 1.5", "send hello", "wait --for hello"]
    run("record", "--headless", "-o", "in.cast", *(word for step in steps for word in ("--step", step)), "--",
        "sh", "-c", "printf '> '; cat")
    assert set(footer_texts("in.cast", "--show-keys")) == {"↓", "↓ ×2", "Ctrl+A", "Enter", "hello"}


def test_keys_fade_and_cannot_spell_a_secret():
    recording = with_log(cast((0, "a"), (4, "b")), {"t": 1, "type": "keys", "keys": ["f5"]})
    assert delays(recording, "--show-keys") == [100, 120, 180, 200]
    with_log(recording, *({"t": 1 + i / 20, "type": "keys", "keys": [key]} for i, key in enumerate(TOKEN)))
    assert {text[0] for text in footer_texts(recording, "--show-keys")} <= set("ghp_*")


def test_a_persons_keys_never_show():
    done = run("export", cast("a", (1, "i", "typed")), "--show-keys", "-o", "x.gif")
    assert "no keys to show" in done.err and Image.open("x.gif").size == (432, 158)


def test_cursor_blinks_only_at_rest():
    recording = cast((0, "a"), (0.3, "b"), (1.5, "c"))
    assert delays(recording, "--cursor-blink") == [30, 50, 50, 20, 50, 50, 50, 50]
    assert same(frames_of(recording, "--cursor-blink")[2], recording, "--at", 1, "--no-cursor")
    assert delays(cast("\x1b[?25la"), "--cursor-blink") == [200]


@pytest.mark.parametrize("ending, rest", [
    ([*typed("exit", 3), (4, "\r\nexit\r\n")], ""), ([*typed("exot\b\b\x1b[Kit 3", 3), (9, "\r\nlogout\r\n")], ""),
    ([(3, "\x1b[?2004l\r\r\nexit\r\n")], ""), ([(3, "exit\r\n")], ""), ([(3, "\r\n")], ""),
    ([(3, "echo q to exit\r\nq to exit\r\n")], " echo q to exit\nq to exit"),
])
def test_drop_exit(ending, rest):
    recording = cast((0, "$ echo exit\r\nexit\r\n"), (1, "me:~ $ "), *ending)
    export(recording, "--drop-exit", to="clip.cast")
    assert replay("clip.cast") == f"$ echo exit\nexit\nme:~ ${rest}\n"
    assert rest or (screen("clip.cast")["cursor"]["x"], delays(recording, "--drop-exit")) == (7, [100, 200])


@pytest.mark.parametrize("shell", ["bash --norc", "zsh -f", "fish --no-config"])
def test_drop_exit_of_real_shells(shell):
    steps = ["wait --prompt", "run 'echo done'", "type exit", "keys enter", "wait --exit"]
    run("record", "--headless", "-o", "in.cast", *(word for step in steps for word in ("--step", step)), "--",
        *shell.split())
    lines = replay(export("in.cast", "--drop-exit", to="clip.cast")).splitlines()
    assert lines[-2] == "done" and lines[-1][-1] in "$#%>"


def test_another_size_for_a_cast():
    recording = cast("0123456789abcde", (1, "r", "99x9"), "f")
    assert replay(export(recording, "--size", "10x2", to="clip.cast")) == "0123456789\nabcdef\n"
    assert Image.open(export(recording, "--size", "10x2")).size == (100, 42)


def test_several_outputs_and_their_check():
    outputs = ["-o", "x.gif", "-o", "x.svg", "-o", "x.cast", "-o", "x.mp4", "--theme", "auto"]
    run("export", cast("a", "b"), *outputs)
    before = {path: path.read_bytes() for path in Path().glob("x.*")}
    assert len(before) == 4 and len(events_of("x.cast")) == 2 and run("export", "in.cast", "--check",
                                                                      *outputs).err == ""
    assert run("export", cast("a", "c"), "--check", *outputs, status=1).err.count("out of date") == 4
    assert "does not exist" in refusal("export", "in.cast", "--check", "-o", "y.gif", status=1)
    assert {path: path.read_bytes() for path in Path().glob("[xy].*")} == before


def test_outputs_that_share_a_pass_are_as_if_made_alone():
    recording = cast(*(f"line {n}\r\n" + "\x1b[?2026h" * (n == 3) + "\x1b[?2026l" * (n == 6) for n in range(20)))
    options = ["--poster", 9, "--cut", 2, 5, "--caption", "Words", 1, 12, "--trim", "--padding", 0]
    names = ["x.gif", "x.mp4", "x.webm"]
    run("export", recording, *options, *(word for name in names for word in ("-o", name)))
    for name in names:
        assert Path(export(recording, *options, to=f"alone-{name}")).read_bytes() == Path(name).read_bytes()


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="the kernel does not count reads")
def test_a_second_output_reads_no_more():
    recording = cast("a", (2, "\0" * 500_000))
    one, two = (bytes_read("reel-export", recording, "-o", "x.gif", *more) for more in ([], ["-o", "x.svg"]))
    assert two - one < Path(recording).stat().st_size


def test_a_progress_bar_grows_to_the_full_width():
    frames = frames_of(cast(*"abcdefgh"), "--progress-bar")
    rows = [[frame.getpixel((x, frame.height - 4)) for x in range(frame.width)] for frame in frames]
    filled = [row.count(rows[-1][0]) for row in rows]
    assert filled == sorted(filled) and filled[0] < frames[0].width / 4 and filled[-1] > frames[0].width * 0.9


def test_a_click_shows_a_pointer_for_a_while():
    with_log(cast("a", (6, "b"), (9, "c")), {"t": 1, "type": "mouse", "action": "click", "x": 20, "y": 3})
    shown = [len(colors(frame.crop((190, 55, 230, 95)))) > 1 for frame in frames_of("in.cast", "--show-keys")]
    assert any(shown) and not shown[0] and not shown[-1]
    assert "Click" in footer_texts("in.cast", "--show-keys")


def test_text_grows_to_fill_a_size_unless_its_own_is_given():
    def inked_width(*options):
        frame = frames_of(cast("\x1b[?25l" + "M" * 40), "--width", 1200, *options)[-1]
        left, _, right, _ = ImageChops.difference(frame, Image.new("RGB", frame.size, frame.getpixel((0, 0)))).getbbox()
        assert frame.width == 1200
        return right - left
    assert inked_width() > 1100 and inked_width("--font-size", 16) < 420


def test_a_cast_keeps_links_and_images():
    cast(f"\x1b]8;;https://example.com/a?token={TOKEN}\alink\x1b]8;;\a\r\n" + sixel((255, 0, 0)))
    export("in.cast", to="out.cast")
    assert "https://example.com/a?token=" in Path("out.cast").read_text()
    assert TOKEN[8:16] not in Path("out.cast").read_text() and (255, 0, 0) in colors(snap("out.cast"))
    assert (255, 0, 0) not in colors(snap(export("in.cast", "--no-images", to="out.cast")))
