"""Clips: exactness, timing, size and casts."""

import os
import random
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from tools import (DEADLINE, REAL, ROOT, cast, colors, delays, events_of, eventually, export, gif_frames, is_running,
                   limited, measures_memory, refusal, replay, run, screen, share_unlike, snap)


def noise(frames):
    rng = random.Random(1)
    return cast(*((i / 30, "\x1b[H" + "".join(rng.choices("abcdefgh ", k=600))) for i in range(frames)),
                size=(60, 12))


@pytest.mark.parametrize("path", REAL, ids=lambda path: path.stem)
def test_frames_equal_stills(path):
    frames = list(gif_frames(export(path, "--idle-limit", 0)))
    times = [event[0] for event in events_of(path)]
    for start, delay, frame in frames[::max(len(frames) // 8, 1)] + frames[-1:]:
        # A frame is the screen just before the next one starts, which is rounded to a centisecond.
        candidates = {max((t for t in times if 100 * t < start + delay - 0.5), default=0)}
        candidates |= {t for t in times if abs(100 * t - start - delay) <= 0.5}
        for at in sorted(candidates):
            still = snap(path, "--at", at, "--antialias", 6)
            shown = frame.crop((0, 0, *still.size))
            if shown.tobytes() == still.tobytes():
                break
            if len(colors(still)) > 256 and share_unlike(shown, still) < 0.0005:
                break
        else:
            pytest.fail(f"the frame at {start} cs is no screen of that time")


def test_window_title_and_background_changes_are_exact():
    recording = cast("\x1b]2;one\aa", "\x1b]2;two\a", "\x1b]11;#203040\a", "\x1b[3;1m\x1b[40GW")
    options = ["--window", "--padding", 16]
    for at, (_, _, frame) in enumerate(gif_frames(export(recording, *options), "RGBA")):
        assert frame.tobytes() == snap(recording, "--at", at, "--antialias", 6, *options).tobytes()
    assert at == 3


def test_many_colors_do_not_flicker_and_become_exact_again():
    def gradient(count):
        return "".join(f"\x1b[48;2;{i % 256};{i // 2};{255 - i // 3}m " for i in range(count)) + "\x1b[m"
    recording = cast("\x1b[?25l" + gradient(500), "\x1b[14Hx", "\x1b[3H\x1b[J", "\x1b[H" + gradient(255),
                     size=(40, 14))
    frames = [frame for _, _, frame in gif_frames(export(recording))]
    assert frames[0].crop((0, 0, 400, 273)).tobytes() == frames[1].crop((0, 0, 400, 273)).tobytes()
    assert len(colors(frames[0].crop((0, 0, 10, 21)))) == 1
    assert frames[2].tobytes() == snap(recording, "--at", 2).tobytes()
    assert frames[3].tobytes() == snap(recording).tobytes() and len(colors(frames[3])) == 256


@pytest.mark.parametrize("options, want", [
    ([], [20, 200, 500, 200]), (["--speed", 2], [10, 100, 250, 200]), (["--hold", 0], [20, 200, 500, 2]),
    (["--idle-limit", 1, "--hold", 0.5], [20, 100, 100, 50]), (["--from", 1, "--to", 3], [120, 200]),
    (["--cut", 1, 2], [20, 100, 500, 200]), (["--cut", "match:ab", "match:abc"], [20, 500, 200]),
    (["--cut", 1, 2, "--cut", 0.5, 1.5, "--cut", 3, "end"], [20, 50, 200]),
    (["--idle-limit", 0], [20, 200, 65535, 34245, 200]),
])
def test_timing(options, want):
    assert delays(cast((0, "a"), (0.2, "b"), (2.2, "c"), (1000, "d")), *options) == want


def test_idle_limit_of_the_header():
    assert delays(cast((0, "a"), (9, "b"), idle_time_limit=1.5)) == [150, 200]


@pytest.mark.parametrize("fps, shortest", [(30, 3), (1000, 2), (5, 20)])
def test_quick_events_do_not_drift(fps, shortest):
    got = delays(cast(*((i * 0.005, f"\r{i}") for i in range(4001))), "--fps", fps)
    assert min(got) == shortest and sum(got) == 2200


def test_no_frame_from_the_middle_of_an_update():
    recording = cast((0, "\x1b[?25lone"), (1, "\x1b[?2026h\x1b[H\x1b[J"), (1.08, "two\x1b[?2026l\x1b[?2026h\x1b[2J"),
                     (2, "\x1b[Hthree\x1b[?2026l"))
    assert delays(recording) == [108, 92, 200]
    assert all(len(colors(frame)) > 1 for _, _, frame in gif_frames("clip.gif"))


def test_update_that_never_ends_does_not_freeze_the_clip():
    recording = cast((0, "\x1b[?25lone"), (1, "\x1b[?2026h\rtwo"), (4, "\rsix"), (7, "\rten"), (9, "\rend"))
    assert delays(recording) == [700, 200, 200]


def test_canvas_fits_the_largest_screen_in_the_clip():
    recording = cast("a", (1, "r", "30x4"), "b", (3, "r", "5x9"), size=(10, 2))
    assert Image.open(export(recording)).size == (300, 189)
    assert Image.open(export(recording, "--to", 2)).size == (300, 84)
    assert Image.open(export(recording, "--trim", "--no-cursor")).size == (20, 21)


def test_looping():
    assert Image.open(export(cast("a", "b"))).info["loop"] == 0
    assert "loop" not in Image.open(export("in.cast", "--no-loop")).info


@pytest.mark.threads
def test_same_bytes_for_any_jobs():
    recording = noise(100)
    assert len({Path(export(recording, "--jobs", jobs)).read_bytes() for jobs in (1, 2, 7)}) == 1


def test_typing_benchmark_is_small():
    subprocess.run([sys.executable, "-B", "-c", "import workloads; workloads.write('typing.cast', '.', 1)"],
                   env={"PYTHONPATH": ROOT / "tests/bench"}, check=True)
    optimised = subprocess.check_output(["gifsicle", "-O3", export("typing.cast")])
    assert len(optimised) >= 0.97 * os.path.getsize("clip.gif")
    assert os.path.getsize(export("typing.cast", to="clip.svg")) < 200_000


def test_max_size():
    recording = noise(90)
    budget = os.path.getsize(export(recording)) // 3
    done = run("export", recording, "-o", "clip.gif", "--max-size", budget)
    assert os.path.getsize("clip.gif") <= budget and "--fps 30" in done.err and "font" not in done.err
    assert "does not fit" in refusal("export", recording, "-o", "tiny.gif", "--max-size", "1KB")
    assert not Path("tiny.gif").exists()


def test_max_size_never_raises_the_frame_rate():
    recording = noise(90)
    budget = os.path.getsize(export(recording, "--fps", 2)) - 1
    done = run("export", recording, "-o", "clip.gif", "--fps", 2, "--max-size", budget)
    assert "--antialias 6 -> 4" in done.err and "--fps" not in done.err and "font" not in done.err


def test_summary_and_hint():
    assert run("export", cast("a", "b"), "-o", "x.gif").err.splitlines()[-1].startswith(
        "reel-export: x.gif: 2 frames, 3.00 s, 432x158 pixels, ")
    assert "--max-size 10MB" in run("export", noise(1500), "-o", "x.gif").err


@pytest.mark.parametrize("name", ["x.gif", "x.svg"])
def test_huge_clip_says_so_at_the_start(name):
    rng = random.Random(1)
    screens = ["\x1b[H" + "".join(rng.choices("abcdefgh ", k=3000)) for _ in range(100)]
    recording = cast(*((i / 10, screens[i % 100]) for i in range(6000)), size=(100, 31))
    done = run("export", recording, "-o", name, "--jobs", 1, status=2, **limited(resource.RLIMIT_FSIZE, 6_000_000))
    assert done.err.count("past 100 MB") == 1 and "File too large" in done.err
    assert "100 MB" not in run("export", recording, "-o", name, "--to", 10).err


@measures_memory
@pytest.mark.parametrize("name", ["x.gif", "x.svg", "x.cast"])
def test_memory_does_not_grow_with_length(name):
    rng = random.Random(1)
    recording = cast(*((i / 10, f"\x1b[38;2;{rng.randrange(256)};{rng.randrange(256)};9m{i:8} ticks")
                       for i in range(30000)), size=(14, 1))
    run("export", recording, "-o", name, "--jobs", 1, **limited(resource.RLIMIT_DATA, 40_000_000))
    assert os.path.getsize(name) > 1_000_000


@pytest.fixture
def slow_ffmpeg(tmp_path_factory, monkeypatch):
    """Holds an export up: an ffmpeg that says it has started, and then takes a frame a second."""
    folder = tmp_path_factory.mktemp("slow")
    (folder / "ffmpeg").write_text(f"#!/bin/sh\n[ $1 = -encoders ] && exit\necho $$ >{folder}/pid\n"
                                   "while [ $(head -c 500000 | wc -c) -gt 0 ]; do sleep 1; done\n")
    (folder / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    return folder / "pid"


def begin_export(*args, **options):
    process = subprocess.Popen(["reel-export", *args], **options,
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    eventually(lambda: list(Path().glob(".ttyreel-*")))
    return process


def test_interrupted_gif_leaves_nothing():
    Path("in.cast").write_text(Path(cast("a")).read_text() + "damaged\n")
    reading, writing = os.pipe2(os.O_NONBLOCK)
    with pytest.raises(BlockingIOError):
        while True:
            os.write(writing, b"x")
    os.set_blocking(writing, True)
    # The warning about the damaged line cannot be written, which holds the export up.
    process = begin_export("in.cast", "--no-redact-secrets", "-o", "x.gif", "-o", "x.svg", stderr=writing)
    process.send_signal(signal.SIGINT)
    assert process.wait(DEADLINE) == -signal.SIGINT and os.listdir() == ["in.cast"]
    os.close(reading)
    os.close(writing)


def test_interrupted_video_leaves_nothing(slow_ffmpeg):
    process = begin_export(noise(900), "-o", "x.mp4")
    pid = int(eventually(lambda: slow_ffmpeg.exists() and slow_ffmpeg.read_text()))
    process.send_signal(signal.SIGINT)
    assert process.wait(DEADLINE) == -signal.SIGINT and os.listdir() == ["in.cast"] and not is_running(pid)


def test_progress_bar_on_a_terminal(slow_ffmpeg):
    run("record", "--headless", "--step", r"wait --for '^\[#* *\] +\d+%'", "--",
        "reel-export", noise(900), "-o", "x.mp4")
    assert "%" in replay()


@pytest.mark.parametrize("path", REAL, ids=lambda path: path.stem)
def test_cast_from_the_middle_goes_on_alike(path):
    start = round(events_of(path)[-1][0] * 0.4, 3)
    clip = export(path, "--from", start, "--cast-version", 3, to="clip.cast")
    for after in (0, start / 2, 999):
        got, want = screen(clip, "--at", f"{after:.4f}"), screen(path, "--at", f"{start + after:.4f}")
        assert {**got, "time": 0, "links": []} == {**want, "time": 0, "links": []}


def test_cast_from_the_middle_keeps_side_margins_and_input_modes():
    recording = cast("abcdef\x1b[?1;1002;1006;2004h\x1b=\x1b[?69h\x1b[2;4s", "\x1b[1;2H\x1b[P")
    clip = export(recording, "--from", 0.5, to="clip.cast")
    assert replay(clip) == "acd ef\n"
    assert all(mode in events_of(clip)[0][2] for mode in ("?1h", "?1002h", "?1006h", "?2004h", "\x1b="))


def test_cast_keeps_its_timing_and_asciinema_plays_it():
    recording = cast((0.5, "a"), (1, "i", "typed"), (2, "m", "mark"), (3, "r", "9x9"), (60, "b"))
    export(export(recording, "--cast-version", 3, to="v3.cast"), to="v2.cast")
    assert events_of("v2.cast") == [[0.5, "o", "a"], [2, "m", "mark"], [3, "r", "9x9"], [60, "o", "b"]]
    assert run("record", "--", "asciinema", "cat", "v2.cast").out.endswith("ab")


def test_output_that_is_the_input():
    content = Path(cast("a")).read_bytes()
    os.symlink("in.cast", "link.cast")
    assert "is the input" in refusal("export", "in.cast", "-o", "link.cast")
    assert Path("in.cast").read_bytes() == content
