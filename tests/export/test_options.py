"""Every option of reel-snap and reel-export, in every format: it changes the output, or it is refused."""

import functools
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from tools import SANITIZED, TOKEN, cast, refusal, run

# What each is given, and after a None what the run that it is compared with has too.
VALUES = {
    "theme": ["dracula"], "title": ["Mine"], "font-size": [20], "scale": [2], "crop": ["0,0,12x1"],
    "highlight": ["two"], "margin": [30], "background": ["#ff0000"], "shadow": [None, "--background", "#ffffff"],
    "padding": [4], "width": [600], "height": [400], "alt": ["A text"], "font": ["DejaVu Sans Mono"],
    "line-height": [2], "letter-spacing": [3], "window-bar": ["rings"], "bar-height": [60, None, "--window"],
    "radius": [8, None, "--margin", 20, "--background", "#ffffff"], "min-contrast": [21], "antialias": [2],
    "at": [1], "command": [1], "sheet": [2], "cast-version": [3], "fps": [0.5], "from": [2], "to": [2], "cut": [1, 3],
    "speed": [2], "speed-range": [4, 1, 3], "idle-limit": [0.2], "hold": [5], "caption": ["Hi", 1, 2], "poster": [1],
    "loop-offset": [2], "size": ["30x9"], "redact": ["two"], "no-redact": ["ghp_"], "max-size": ["100"],
    "drop-command": [1], "replace": ["two", "2"], "autoplay": [None, "--player-only"],
}
# These choose the files, or change nothing in them by design.
NOT_ABOUT_CONTENT = {"output", "format", "check", "check-content", "list-themes", "no-config", "input-format", "raw",
                     "timing", "job", "jobs", "redact-secrets", "widget", "why", "good", "quiet", "help", "version",
                     "help-all"}
# The format is that way already.
WITHOUT_EFFECT = {"html": {"no-system-fonts"}, "still.html": {"no-system-fonts", "no-cursor"}}
OUTPUTS = [("snap", "still." + ending) for ending in ("png", "svg", "html")] + [
    ("export", ending) for ending in ("gif", "svg", "cast", "html", "mp4", "webm", "webp", "frames/")]


def options_of(tool):
    listing = run(tool, "--help", env=os.environ | {"TTYREEL_OPTIONS_AS_JSON": "1"}).out
    return [option["name"][2:] for option in json.loads(listing) if option["name"][2:] not in NOT_ABOUT_CONTENT]


def recording():
    prompt, image = "\x1b]133;A\a$ \x1b]133;B\a", "\x1bPq#0;2;100;0;0#0~~~~~~~~\x1b\\"
    Path("in.jsonl").write_text('{"t":1,"type":"keys","keys":["enter"]}\n')
    return cast((0, "early\r\n" * 9 + prompt + "show"), (1, "\r\n\x1b]133;C\aone -> \x1b[1;31mtwo\x1b[m ❤\ufe0f!\r\n"),
                (2, f"שלום 漢 {TOKEN[:24]}\r\n{image}\r\n"), (3, "\x1b]133;D;0\a" + prompt), (5, "exit"),
                (6, "\r\n\x1b]133;C\aexit\r\n"), size=(40, 8), command="demo")


@functools.lru_cache(maxsize=4)
def decoded(png):
    """Most frames repeat the one before."""
    with Image.open(io.BytesIO(png)) as picture:
        return picture.size, picture.convert("RGBA").tobytes(), picture.info.get("Description")


def without_stamp(path):
    """The stamp is a checksum of the options too."""
    if path.suffix == ".png":
        return decoded(path.read_bytes())
    return re.sub(rb"\w{8} fonts \w{8}", b"", path.read_bytes())


def make(tool, kind, *options):
    path = Path(kind if tool == "snap" or kind.endswith("/") else f"out.{kind}")
    done = run(tool, "in.cast", "-o", kind if kind.endswith("/") else path, *options, status=None)
    if done.returncode != 0:
        assert done.returncode == 2 and not path.exists(), done.err
        return done.err
    content = [without_stamp(file) for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    return content


@pytest.fixture
def quick_ffmpeg(monkeypatch):
    """Starting ffmpeg is most of the work here, so the list of its encoders comes from a file. The sanitizers
    watch only our side of the pipe, so for them the video is a checksum of ffmpeg's options and input."""
    ffmpeg, folder = shutil.which("ffmpeg"), Path("bin").resolve()
    folder.mkdir()
    (folder / "list").write_bytes(subprocess.check_output([ffmpeg, "-encoders"], stderr=subprocess.STDOUT))
    checksum = 'for last; do :; done; { echo "${*%%file:*}"; cat; } | sha512sum >"${last#file:}"'
    encode = checksum if SANITIZED else f'exec {ffmpeg} "$@"'
    (folder / "ffmpeg").write_text(f'#!/bin/sh\n[ "$1" != -encoders ] || exec cat {folder}/list\n{encode}\n')
    (folder / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=":")


@pytest.mark.parametrize("tool, kind", OUTPUTS)
def test_each_option_is_honoured_or_refused(tool, kind, quick_ffmpeg):
    recording()
    plain, ignored = {}, set()
    for option in options_of(tool):
        values = VALUES.get(option, [])
        own, shared = (values[:values.index(None)], values[values.index(None) + 1:]) if None in values else (values, [])
        result = make(tool, kind, f"--{option}", *own, *shared)
        if isinstance(result, str):
            assert f"--{option}" in result or (option == "max-size" and "over the limit" in result), result
            continue
        if tuple(shared) not in plain:
            plain[tuple(shared)] = make(tool, kind, *shared)
        ignored |= {option} if result == plain[tuple(shared)] else set()
    assert ignored == WITHOUT_EFFECT.get(kind, set())


def test_an_option_needs_only_one_output_that_honours_it():
    run("export", cast("a"), "--window", "--cast-version", 3, "-o", "a.gif", "-o", "a.cast")
    assert "--scale does not apply to a cast, nor" in refusal(
        "export", "in.cast", "--scale", 2, "-o", "b.cast", "-o", "b.html")


def configure(**look):
    Path(".ttyreel.json").write_text(json.dumps({"look": look}))


def test_defaults_of_a_configuration_are_no_error():
    configure(window=True, highlight="a")
    run("export", cast("a"), "-o", "a.cast", "-o", "a.html")


@pytest.mark.parametrize("ending", ["cast", "html"])
def test_a_crop_is_never_ignored(ending):
    cast("shown\r\nhidden")
    assert "would show" in refusal("export", "in.cast", "--crop", "0,0,30x1", "-o", "a.gif", "-o", f"a.{ending}")
    Path("a.reel").write_text(f"set crop 0,0,30x1\noutput a.gif a.{ending}\ntype x\n")
    assert "would show" in refusal("demo", "a.reel")
    configure(crop="0,0,30x1")
    assert "would show" in refusal("export", "in.cast", "-o", f"a.{ending}")
    assert list(Path().glob("a.*")) == [Path("a.reel")]


def test_the_text_of_a_demo_is_cropped_and_an_unused_setting_is_told():
    Path("a.reel").write_text("set crop 1,1,3x1\nset window\noutput a.txt\ncommand printf 'hidden\\nshown\\nhidden'\n")
    assert "--window does not apply to a text file" in run("demo", "a.reel").err
    assert Path("a.txt").read_text() == "how\n"


def test_format_is_for_the_outputs_whose_names_do_not_tell():
    assert run("export", cast("a"), "--format", "cast", "-o", "-", "-o", "a.gif").out.startswith("{")
    assert Path("a.gif").read_bytes().startswith(b"GIF")


@pytest.mark.parametrize("tool, options, needed", [
    ("snap", ["--bar-height", 20, "-o", "a.png"], "--window"),
    ("snap", ["--shadow", "--margin", 0, "-o", "a.png"], "--margin"),
    ("export", ["--shadow", "-o", "a.gif"], "--background"),
    ("replay", ["-i"], "--grep"), ("replay", ["--transcript", "-A", 2], "--grep"), ("replay", ["--speed", 2], "--play"),
    ("replay", ["--timestamps"], "--transcript"), ("replay", ["--info", "--format", "attrs"], "--at"),
    ("replay", ["--play", "--format", "json"], "--info"), ("replay", ["--grep", "a", "-c", "-C", 1], "-C")])
def test_an_option_that_needs_another(tool, options, needed):
    assert needed in refusal(tool, cast("a"), *options)


def test_a_cut_that_leaves_its_text_on_the_screen_warns():
    cast("$ ", "cat notes\r\nprivate\r\n$ ", "\x1b[H\x1b[2J$ ", "ls")
    assert "still on the screen" in run("export", "in.cast", "--cut", 0.5, 1.5, "-o", "a.html").err
    assert "warning" not in run("export", "in.cast", "--cut", 0.5, 2.5, "-o", "a.html").err
