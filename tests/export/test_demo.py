"""reel-demo: scripts, and the steady clock."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from tools import BIN, TOKEN, colors, events_of, eventually, gif_frames, is_running, refusal, replay, run


def script(text, name="demo.reel"):
    Path(name).write_text(text)
    return name


def demo(text, *options, **more):
    return run("demo", script(text), *options, **more)


def times_of(text, **more):
    """When each piece of output came, to the millisecond."""
    demo(text, "-o", "out.cast", **more)
    return [(round(time, 3), data) for time, code, data in events_of("out.cast") if code == "o"]


def time_of(pieces, text):
    return next(time for time, data in pieces if text in data)


def length(gif):
    return sum(delay for _, delay, _ in gif_frames(gif)) / 100


def test_one_run_writes_every_output():
    demo("set size 30x4\noutput a.gif a.svg deep/er/a.mp4 a.cast a.txt a.png frames/\n"
         "send 'echo ran >>count; echo one'\nscreenshot first.png\nsleep 1\nsend 'clear; echo two'\n")
    assert Path("count").read_text() == "ran\n"
    assert Path("a.txt").read_text() == replay("a.cast") == "two\n$\n"
    assert Image.open("a.gif").size == Image.open("a.png").size == Image.open("first.png").size == (332, 116)
    run("snap", "a.cast", "--at", 0.5, "-o", "expected.png")
    assert Path("first.png").read_bytes() == Path("expected.png").read_bytes() != Path("a.png").read_bytes()
    assert "@keyframes" in Path("a.svg").read_text()
    assert b"ftyp" in Path("deep/er/a.mp4").read_bytes()[:12] and list(Path("frames").glob("*.png"))
    assert not list(Path("store").rglob("*.cast"))


def test_time_is_the_scripts():
    pieces = times_of("sleep 1\ntype xyz --delay 100ms\nsleep 0:01\nkeys J --repeat 2 --delay 400ms\n")
    assert pieces[1:] == [(1, "x"), (1.1, "y"), (1.2, "z"), (2.3, "J"), (2.7, "J")]


def test_work_takes_no_time_but_sleeps_keep_their_pace():
    script("i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done; echo worked\n"
           "for n in 1 2 3; do sleep 0.2; echo tick$n; done", "work.sh")
    pieces = times_of("sleep 1\nsend 'sh work.sh'\nsleep 500ms\nkeys Z\nwait --for tick3\n")
    assert [time_of(pieces, text) for text in ("worked", "tick1", "tick2", "Z", "tick3")] == [1, 1.2, 1.4, 1.5, 1.6]


def test_a_sleep_that_begins_beside_work_keeps_its_length():
    script("sleep 2 & i=0; while [ $i -lt 30000 ]; do i=$((i+1)); done; wait; echo woke", "work.sh")
    assert time_of(times_of("send 'sh work.sh'\nwait --for woke\n"), "woke") == 2


def test_silent_sleeps_are_seen_by_a_wait_that_begins_in_silence():
    script("echo begun; for n in 1 2 3 4; do sleep 0.2; done; echo done", "work.sh")
    assert time_of(times_of("command sh work.sh\nsleep 300ms\nwait --for done\n"), "done") == 0.8


def test_output_that_never_rests_is_not_squeezed_into_a_moment():
    script("import time\nend = time.time() + 2.5\nwhile (now := time.time()) < end:\n"
           "    print(int(now * 100))\n    while time.time() < now + 0.05: pass\nprint('done')", "busy.py")
    assert time_of(times_of(f"command {sys.executable} busy.py\n"), "done") > 2


@pytest.mark.parametrize("setting", ["", "set clock real\n"])
def test_a_sleep_really_passes(setting):
    demo(setting + "send 'a=${EPOCHREALTIME/.}'\nsleep 2\n"
         "send 'clear; echo $(( ${EPOCHREALTIME/.} - a >= 1900000 ))'\noutput out.txt\n")
    assert Path("out.txt").read_text() == "1\n$\n"


def test_the_pace_of_typing_is_skipped_only_at_an_idle_shell():
    assert time_of(times_of("type abZ --delay 1:00:00\nkeys enter\n"), "Z") == 7200
    script("import time\ninput()\nstart = time.time()\ninput()\nprint(time.time() - start > 0.9)", "watch.py")
    demo(f"send '{sys.executable} watch.py'\nkeys enter\ntype ab --delay 500ms\nkeys enter\noutput out.txt\n")
    assert "True" in Path("out.txt").read_text()


@pytest.fixture
def load():
    """Other tests may keep the cores busy already."""
    is_busy = os.getloadavg()[0] > os.cpu_count()
    spinners = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(0 if is_busy else 2)]
    yield
    for spinner in spinners:
        spinner.kill()
        spinner.wait()


@pytest.mark.parametrize("steps", [
    "type 'seq 300 | less'\nkeys enter\nkeys space --repeat 2 --delay 300ms\nsleep 1\ntype q",
    "send 'vim -u NONE -i NONE -n'\nsleep 1\ntype 'ihello'\nkeys escape\nsleep 2\nsend ':q!'",
    "set shell zsh\nrun 'echo a; sleep 0.5; echo b'\nsleep 1\ntype true",
], ids=["less", "vim", "zsh"])
def test_same_bytes_every_time_under_load(steps, load):
    demo(f"set size 40x8\nset show-keys\noutput a.gif a.svg\ncaption Watch\n{steps}\n")
    assert Image.open("a.gif").n_frames > 4
    for _ in range(int(os.environ.get("REPEATS", 3))):
        run("demo", "demo.reel", "--check")


def test_progress_during_work_animates_the_same_on_every_run(load):
    script("import time\nfor step in range(21):\n    print(f'\\r{5 * step}%', end='', flush=True)\n"
           "    end = time.time() + 0.015\n    while time.time() < end: pass\nprint()", "bar.py")
    pieces = times_of(f"sleep 1\nsend '{sys.executable} bar.py'\nsleep 1\nkeys Z\n")
    assert [time_of(pieces, f"\r{5 * step}%") for step in range(1, 21)] == [
        round(1 + 0.025 * step, 3) for step in range(1, 21)]
    assert time_of(pieces, "Z") == 2.5


def test_check_names_what_differs_and_writes_nothing():
    demo("output a.gif a.txt\nsend 'echo one'\nscreenshot a.png\n")
    before = Path("a.gif").read_bytes()
    done = demo("output a.gif a.txt new/b.svg\nsend 'echo two'\nscreenshot a.png\n", "--check", status=1)
    assert all(name in done.err for name in ("a.gif", "a.txt", "a.png", "new/b.svg"))
    assert Path("a.gif").read_bytes() == before and not Path("new").exists()


def test_dry_run_runs_nothing_and_o_replaces_the_outputs():
    demo("output a.gif\nsend 'touch ran'\n", "--dry-run")
    assert not Path("ran").exists() and not Path("a.gif").exists()
    run("demo", "demo.reel", "-o", "b.svg")
    assert Path("ran").exists() and Path("b.svg").exists() and not Path("a.gif").exists()


def test_failing_step_names_its_line_shows_the_screen_and_keeps_old_outputs():
    Path("a.gif").write_text("old")
    done = demo("output a.gif\nsend 'echo $((6*7))'\nscreenshot a.png\nwait --for never --timeout 200ms\n", status=1)
    assert "demo.reel, line 4" in done.err and "\n42\n" in done.err
    assert Path("a.gif").read_text() == "old" and not Path("a.png").exists()


def test_interrupt_ends_the_command_and_writes_nothing():
    script("output a.gif\nsend 'echo $$ >pid'\nwait --for never\n")
    with subprocess.Popen([BIN / "reel-demo", "demo.reel"], stdin=subprocess.DEVNULL) as process:
        shell = eventually(lambda: Path("pid").exists() and Path("pid").read_text())
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert not Path("a.gif").exists() and not is_running(int(shell))


def test_environment_is_clean(monkeypatch):
    script("PS1=mine; touch sourced", ".bashrc")
    for name, value in {"CI": "1", "NO_COLOR": "1", "LC_ALL": "C", "HOME": os.getcwd(), "PS1": "x", "KEPT": "k",
                        "PROMPT_COMMAND": "touch sourced"}.items():
        monkeypatch.setenv(name, value)
    demo("env 'GREETING=a b'\noutput a.txt\nsend 'clear; echo [$CI$NO_COLOR] $(locale charmap) $KEPT $GREETING'\n")
    assert Path("a.txt").read_text() == "[] UTF-8 k a b\n$\n"
    assert not Path("sourced").exists() and not Path(".bash_history").exists()


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "sh"])
def test_shells_have_one_prompt(shell):
    demo(f"set shell {shell}\noutput a.txt\ntype 'echo hi'\nkeys enter\n")
    assert Path("a.txt").read_text() == "$ echo hi\nhi\n$\n"


@pytest.mark.parametrize("start", ["", "echo; "])
def test_first_frame_is_not_empty(start):
    demo(f"set no-cursor\ncommand sh -c '{start}sleep 0.5; echo late; sleep 0.3; echo later'\noutput a.gif\n")
    frames = list(gif_frames("a.gif"))
    assert len(colors(frames[0][2])) > 1 and frames[0][1] == 30


@pytest.mark.parametrize("steps, seconds", [
    ("sleep 6\nkeys a\nsleep 3", 9), ("sleep 1\nkeys a", 3), ("set hold 1\nsleep 1\nkeys a\nsleep 4", 5),
    ("sleep 1\nspeed 3\nsleep 3\nkeys a\nspeed 1\nsleep 1", 3), ("set idle-limit 2\nsleep 3\nkeys a\nsleep 1", 3),
    ("sleep 1\npause\nkeys a\nsleep 1\nresume\nsleep 1", 2),
    ("sleep 0.5\npause\nsleep 0.3\nresume\nkeys a\nsleep 0.5\npause\nsleep 0.4\nresume\nkeys b\nsleep 0.5", 1.5)])
def test_pauses_are_as_asked(steps, seconds):
    demo(f"output a.gif\n{steps}\n")
    assert length("a.gif") == pytest.approx(seconds, abs=0.04)


def test_caption_lasts_until_the_next():
    demo("set size 30x2\noutput a.gif\nsleep 1\ncaption one\nsleep 2\ncaption two\nsleep 3\ncaption ''\nsleep 4\n")
    frames = list(gif_frames("a.gif"))
    assert [delay for _, delay, _ in frames] == [100, 200, 300, 400]
    none, one, two, ended = (picture.tobytes() for _, _, picture in frames)
    assert none == ended != one != two


def test_source_is_found_beside_its_file():
    Path("docs").mkdir()
    script("env WORD=found\noutput a.txt", "docs/setup.reel")
    run("demo", script("source setup.reel\nsend 'clear; echo $WORD'", "docs/demo.reel"))
    assert Path("a.txt").read_text() == "found\n$\n"


def test_every_output_is_masked():
    Path("secret").write_text(TOKEN + "\n")
    demo("output a.txt a.cast a.svg\nsend 'cat secret'\nscreenshot still.svg\n")
    for name in ("a.txt", "a.cast", "a.svg", "still.svg"):
        assert TOKEN[10:20] not in Path(name).read_text()
    assert "****" in Path("a.txt").read_text()


def test_size_is_what_fits_the_picture():
    demo("set width 532\nset height 242\noutput a.txt a.png\nsend 'clear; stty size'\n")
    assert Path("a.txt").read_text() == "10 50\n$\n" and Image.open("a.png").size == (532, 242)


def test_file_from_a_windows_editor_reads_the_same():
    Path("demo.reel").write_bytes("\ufeffoutput a.txt\r\nsend 'clear; echo é'\r\n".encode())
    run("demo", "demo.reel")
    assert Path("a.txt").read_text() == "é\n$\n"


def test_pair_of_themes():
    demo("set theme auto:github-light,nord\nsend 'echo hi'\noutput a.svg\n")
    drawing = Path("a.svg").read_text()
    assert 'fill="#2e3440"' in drawing and "{fill:#ffffff}" in drawing


@pytest.mark.parametrize("line, cause", [
    ("set colour red", "unknown option 'colour'"), ("set fps fast", "invalid fps 'fast'"), ("set size", "expected"),
    ("set theme nope", "nope"), ("set detach", "cannot set"), ("set clock slow", "steady|real"),
    ("set from marker", "marker"), ("output a.avi", "a.avi"), ("screenshot a.gif", "png|svg"),
    ("env A", "KEY=VALUE"), ("speed 0", "speed"), ("source none.reel", "none.reel"), ("source demo.reel", "itself"),
    ("require no-such-program", "no-such-program"), ("keys nokey", "nokey"), ("caption 'open", "not closed"),
    ("tyep x", "tyep")])
def test_wrong_line_is_named_before_anything_runs(line, cause):
    message = refusal("demo", script(f"send 'touch ran'\n{line}\noutput a.gif\n"))
    assert "demo.reel, line 2" in message and cause in message
    assert not Path("ran").exists()


def test_demo_is_not_its_own_output():
    assert "the demo itself" in refusal("demo", script("output demo.txt\n", "demo.txt"))
