"""A demo's screenshots, the statuses that it expects, several demos at once, and --check-content."""

import subprocess
from pathlib import Path

import pytest
from PIL import Image
from tools import TOKEN, refusal, run


def demo(text, *options, **more):
    Path("d.reel").write_text("set size 50x6\n" + text)
    return run("demo", "d.reel", *options, **more)


def test_a_run_that_fails_ends_the_demo():
    done = demo("run nosuchcmd\nscreenshot a.png", status=1)
    assert "line 2 (run): the command's status is 127, not 0" in done.err and "command not found" in done.err
    assert not Path("a.png").exists()
    demo("run false --status 1\nrun 'exit_() { return 9; }; exit_' --status any\nscreenshot a.png")
    done = demo(f"pause\nrun 'echo it wraps in {TOKEN}; false'\nscreenshot a.png", status=1)
    assert "; false" in done.err and TOKEN[4:20] not in done.err and TOKEN[-8:] not in done.err


def test_a_screenshot_takes_the_options_of_reel_snap_as_of_its_moment():
    done = demo("run 'seq 9'\nscreenshot a.txt --command last\nscreenshot top.txt\nscreenshot b.png --theme light\n"
                "run 'echo two'\nscreenshot c.txt --full --redact tw.\nscreenshot d.png\nrun 'echo three'", "-q")
    assert Path("a.txt").read_text() == "$ seq 9\n" + "".join(f"{i}\n" for i in range(1, 10))
    assert Path("c.txt").read_text() == Path("a.txt").read_text() + "$ echo ***\n***\n$\n"
    assert [Image.open(name).getpixel((0, 0))[0] for name in ("b.png", "d.png")] == [255, 0x16]
    assert done.out + done.err == ""
    warnings = [line for line in run("demo", "d.reel").err.splitlines() if "warning" in line]
    assert ["top.txt" in warnings[0], "b.png" in warnings[1], len(warnings)] == [True, True, 2]


def test_a_secret_that_is_learnt_later_is_masked_in_an_earlier_screenshot():
    demo(f"type 'echo {TOKEN[:24]}'\nscreenshot a.txt --full\ntype {TOKEN[24:]}\nkeys enter")
    assert Path("a.txt").read_text() == f"$ echo {'*' * 24}\n"


@pytest.mark.parametrize("text, words", [
    ("set theme light\nscreenshot a.png\nset theme dracula", "screenshot FILE --theme"),
    ("screenshot a.png\nset theme dracula\nscreenshot b.png", "screenshot FILE --theme"),
    ("screenshot a.txt --window", "does not apply to a text file"), ("screenshot a.png --theme nil", "no theme"),
    ("screenshot a.png --check", "option of reel-demo"), ("screenshot", "expected: screenshot FILE"),
    ("set no-command\noutput a.gif", "a page's picture"),
])
def test_refusals(text, words):
    Path("d.reel").write_text("run 'touch ran'\n" + text)
    assert words in refusal("demo", "d.reel") and not Path("ran").exists()


def test_a_warning_comes_once_and_a_check_is_quiet():
    text = "set no-system-fonts\nrun 'echo 漢'\nscreenshot a.png\nscreenshot b.png\noutput a.gif a.svg"
    done = demo(text)
    assert done.err.count("warning") == 1 and done.out == "漢\n" and demo(text, "--check").out == ""


def test_several_files_stdin_and_the_look():
    Path("a.reel").write_text("set theme dracula\nrun 'echo a'\nscreenshot a.png")
    tape = b"# a tape\nScreenshot b.png\n"
    assert run("demo", "a.reel", "-", "--theme", "light", "--clock", "real", stdin=tape).out == "a\n"
    assert [Image.open(name).convert("RGB").getpixel((300, 300)) for name in ("a.png", "b.png")] == [(255,) * 3] * 2
    assert "also made" in run("demo", "a.reel", "-", stdin=b"screenshot ./a.png", status=2).err


SPINNER = """for i in $(seq $(cat turns)); do printf '\\r%s %s' $i $RANDOM; sleep 0.1; done
echo -e '\\r\\e[K'$(cat word)"""


@pytest.mark.parametrize("name", ["a.gif", "a.svg", "a.html", "a.mp4", "a.webp"])
def test_content_holds_through_a_spinner_and_tells_a_real_difference(name):
    for file, content in ("spin", SPINNER), ("turns", "14"), ("word", "Done"):
        Path(file).write_text(content)
    text = f"output {name}\nsend 'bash spin'\nsleep 700ms\nkeys ctrl-t\nwait --for '^D'\nwait --prompt"
    demo(text)
    Path("turns").write_text("17")
    assert demo(text, "--check-content").err == ""
    Path("word").write_text("Dead")
    lines = demo(text, "--check-content", status=1).err.splitlines()
    assert "the screen differs after d.reel, line 7" in lines[0] and lines[1:] == ["  row 1   + Dead"]
    if name != "a.html":
        tool = {"a.gif": ["gifsicle", "-I"], "a.svg": ["rsvg-convert"],
                "a.webp": ["/usr/bin/python3", "-c", "from PIL import Image; Image.open('a.webp').load()"]}
        command = [*tool[name], name] if name in tool else ["ffmpeg", "-v", "warning", "-i", name, "-f", "null", "-"]
        assert subprocess.run(command, capture_output=True, check=True).stderr == b""


def test_content_includes_the_options_and_bytes_leave_out_the_note():
    text = "output a.gif\nrun 'echo one'"
    demo(text)
    assert "steps or its options differ" in demo(text + "\nset speed 2", "--check-content", status=1).err
    clip = Path("a.gif").read_bytes()
    Path("a.gif").write_bytes(clip[:clip.rindex(b"\x21\xfe~")] + b";")
    demo(text, "--check")
    assert "no note" in demo(text, "--check-content", status=1).err
    demo(text)
    assert Path("a.gif").read_bytes() == clip
