"""Animated SVG: what a browser shows, and how much it has to draw."""

import random
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from tools import REAL, cast, colors, export, gif_frames, rsvg, run, share_unlike, snap


def assert_plays_as_the_gif(draw, recording, *options, most=8, tolerance=0.0004):
    frames = [(start + delay / 2, frame) for start, delay, frame in gif_frames(export(recording, *options))
              if delay > 2]
    frames = frames[::-(-len(frames) // most)]
    clip = Path(export(recording, *options, to="clip.svg")).read_text()
    assert "<script" not in clip
    # Each copy has a tree of its own: in one, every copy's styles would be matched against all the others.
    page = "".join(f"<div style=line-height:0 data-at={moment * 10}></div>" for moment, _ in frames)
    page += f"<template>{clip}</template>" + """<script>for (const div of document.querySelectorAll('div')) {
        const tree = div.attachShadow({mode: 'open'});
        tree.append(document.querySelector('template').content.cloneNode(true));
        for (const a of tree.firstElementChild.getAnimations({subtree: true})) {
            a.pause();
            a.currentTime = +div.dataset.at;
        }
    }</script>"""
    width, height = frames[0][1].size
    shown = draw(page, (width, height * len(frames)))
    for index, (moment, frame) in enumerate(frames):
        got = shown.crop((0, index * height, width, (index + 1) * height))
        assert share_unlike(got, frame) < tolerance, f"at {moment} cs"


def log(lines, status=""):
    rng = random.Random(1)
    rows = (" ".join("".join(rng.choices("abcdefghij", k=7)) for _ in range(9)) for _ in range(lines))
    return cast((0, f"\x1b[24H{status}\x1b[1;23r" if status else ""),
                *((1 + i / 10, f"{row}\r\n") for i, row in enumerate(rows)), size=(80, 24))


def expanded_elements(path):
    root = ElementTree.parse(path).getroot()
    by_id = {element.get("id"): element for element in root.iter()}

    def count(element):
        target = by_id[element.get("href")[1:]] if element.tag.endswith("}use") else None
        return 1 + sum(map(count, element)) + (count(target) if target is not None else 0)
    return count(root)


@pytest.mark.parametrize("path", [path for path in REAL if re.search("vim-splits|less|tmux|fzf|htop", path.stem)],
                         ids=lambda path: path.stem)
def test_real_programs(chromium, path):
    assert_plays_as_the_gif(chromium, path, most=6)


@pytest.mark.parametrize("seed", range(4))
def test_any_mix_of_typing_scrolling_and_erasing(chromium, seed):
    rng = random.Random(seed)
    moves = ["WM", "@#", "漢", "\r\n", "\r\nMORE\r\n", "\b \b", "\r", "\x1b[K", "\x1b[A", "\x1bM", "\x1b[T", "\x1b[S",
             "\x1b[2;4r\x1b[4H", "\x1b[r\x1b[5H", "\x1b[44m", "\x1b[m", "\x1b[?25l", "\x1b[?25h", "\x1b[L", "\x1b[5 q",
             "\x1b[1 q", "\x1b]11;#803040\a", "\x1b]111\a"]
    recording = cast(*("".join(rng.choices(moves, k=3)) + "X" for _ in range(50)), size=(16, 5))
    assert_plays_as_the_gif(chromium, recording, "--cursor-blink", "--caption", "Words", 5, 20, most=100)


def test_status_line_stays_while_the_rest_scrolls(chromium):
    assert_plays_as_the_gif(chromium, log(60, "\x1b[7m the status \x1b[m"))
    assert Path("clip.svg").read_text().count("@keyframes") < 30  # only the first screenful is drawn in place


@pytest.mark.parametrize("status", ["", "a status line " * 5])
def test_a_scrolling_line_is_drawn_once(status):
    assert expanded_elements(export(log(400, status), to="clip.svg")) < 100_000
    assert share_unlike(rsvg("clip.svg"), snap("in.cast")) < 0.001


def test_no_seams_when_scaled_down(chromium):
    export(cast("\x1b[?25l\x1b[44m\x1b[2J", size=(10, 20)), to="clip.svg")
    assert len(colors(chromium("<img src=clip.svg width=73>", (70, 300)))) == 1


def test_shares_rows_and_rests_on_its_last_frame_or_its_poster():
    recording = cast(*["\r\nthe same row"] * 20, "\r\nlast")
    assert Path(export(recording, to="clip.svg")).read_text().count(">the same row<") == 1
    assert share_unlike(rsvg("clip.svg"), snap(recording)) < 0.001
    assert share_unlike(rsvg(export(recording, "--poster", 2, to="clip.svg")), snap(recording, "--at", 2)) < 0.001


def test_stands_still_for_readers_who_ask(chromium):
    clip = Path(export(cast((0, "FIRST"), (600, "\r\nLAST")), "--idle-limit", 0, to="clip.svg")).read_text()
    first, last = snap("in.cast", "--at", 0), snap("in.cast")
    assert share_unlike(chromium(clip, last.size), first) < 0.001
    assert share_unlike(chromium(clip, last.size, reduced_motion="reduce"), last) < 0.001


def test_clips_and_stills_in_other_engines(other_engine):
    vim = next(path for path in REAL if "vim-splits" in path.stem)
    for recording in (log(60), vim):
        assert_plays_as_the_gif(other_engine.draw, recording, most=5, tolerance=0.004)
    run("snap", vim, "--padding", 0, "-o", "still.svg")
    still = snap(vim)
    assert share_unlike(other_engine.draw("<img src=still.svg>", still.size), still) < 0.004
