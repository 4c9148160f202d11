"""reel-snap of a command that it runs, of piped text, and to text."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from tools import BG, BIN, CELL_H, CELL_W, DEADLINE, TOKEN, cast, cell, colors, eventually, is_running, refusal, run


def text(*args, **options):
    return run("snap", "-o", "-", "--format", "txt", *args, **options).out


def cells(path):
    with Image.open(path) as picture:
        return picture.width / CELL_W, picture.height / CELL_H


def test_all_output_stands_under_its_line_and_nothing_is_stored():
    Path("tmp").mkdir()
    done = run("snap", "--padding", 0, "--", "seq", 1, 100, env=os.environ | {"TMPDIR": "tmp"})
    assert done.err == "reel-snap: wrote seq.png\n" and cells("seq.png") == (len("$ seq 1 100"), 101)
    assert text("--", "seq", 1, 100).split("\n") == ["$ seq 1 100", *map(str, range(1, 101)), ""]
    assert "no recordings" in refusal("replay") and list(Path("tmp").iterdir()) == []
    assert "exists already" in refusal("snap", "--", "seq", 1)


@pytest.mark.parametrize("command, lines", [
    (["echo", "a b", "$HOME"], "$ echo 'a b' '$HOME'\na b $HOME\n"),
    (["seq 3 | tail -1"], "$ seq 3 | tail -1\n3\n"),
    (["stty size"], "$ stty size\n24 80\n"),
    (["printf 'one\\rtwo\\e[8mhidden'"], "$ printf 'one\\rtwo\\e[8mhidden'\ntwo\n"),
    (["echo", TOKEN], f"$ echo {'*' * 40}\n{'*' * 40}\n"),
    (["true \x1b[2J"], "$ true \\x1b[2J\n"),
])
def test_words_and_lines(command, lines):
    assert text("--", *command) == lines


def test_programs_colour_their_output_and_start_no_pager():
    subprocess.run("git init -q . && seq 99 >f && git add f && git -c user.name=a -c user.email=a@b commit -qm one",
                   shell=True, check=True)
    hostile = {"env": os.environ | {"PAGER": "less", "GIT_PAGER": "less", "NO_COLOR": "1", "CI": "true"}}
    assert text("--", "git", "log", "-p", **hostile).endswith("+98\n+99\n")
    assert text("--no-command", "--", "echo $NO_COLOR$CI.", **hostile) == ".\n"
    run("snap", "-o", "a.png", "--padding", 0, "--no-command", "--", "ls", "-d", ".git", **hostile)
    assert (0x3F, 0x7D, 0xE0) in colors(Image.open("a.png").convert("RGB"))


def test_another_status_shows_the_cause_and_writes_nothing():
    Path("a.png").write_text("old")
    done = run("snap", "-o", "a.png", "--", f"python3 -c \"raise KeyError('{TOKEN}')\"", status=1)
    assert "status is 1, not 0" in done.err and "KeyError: '****" in done.err and TOKEN[4:20] not in done.err
    assert Path("a.png").read_text() == "old"
    assert "with no output" in run("snap", "-o", "a.png", "--", "false", status=1).err
    assert "is 0, not 3" in run("snap", "-o", "a.png", "--status", 3, "--", "true", status=1).err
    assert text("--status", 3, "--", "exit 3") == text("--status", "any", "--", "exit 3") == "$ exit 3\n"


def test_a_command_that_waits_is_pictured_and_ended():
    done = run("snap", "-o", "a.txt", "--", "echo $$ >pid; trap '' TERM; read -p 'Name? '")
    assert Path("a.txt").read_text().endswith("\nName?\n") and "waits for input" in done.err
    assert not is_running(Path("pid").read_text().strip())
    assert "did not exit" in refusal("snap", "-o", "a.txt", "--status", 0, "--", "cat", status=1)
    assert text("--no-command", "--", "printf 'Working: '; sleep 2; echo done") == "Working: done\n"


def test_a_command_that_never_ends_is_reported():
    assert "still ran" in refusal("snap", "-o", "a.txt", "--timeout", 0.3, "--", "sleep 600", status=1)
    assert text("--timeout", 3, "--status", "any", "--no-command", "--", "echo up; sleep 600") == "up\n"
    assert "over the limit" in refusal("snap", "-o", "b.txt", "--", "yes", "x" * 70)


def test_a_full_screen_is_pictured_once_it_has_settled():
    Path("f").write_text("".join(f"line {i}\n" for i in range(99)))
    assert text("--", "less", "f").split("\n")[::23] == ["line 0", "f"]
    done = run("snap", "-o", "a.txt", "--", "dialog --msgbox Hello 6 20")
    assert done.err == "" and "Hello" in Path("a.txt").read_text() and "$" not in Path("a.txt").read_text()
    assert text("--", r"printf '\e[?1049h'; while printf '\e[Htick %s' $((i++)); do sleep 0.05; done")[:5] == "tick "


@pytest.mark.parametrize("set_up", ["", "stty raw; sleep 0.2;"])
def test_a_full_screen_that_works_in_silence_is_waited_for(set_up):
    assert text("--", rf"printf '\e[?1049h\e[HLoading'; sleep 2; {set_up} printf '\rReady  '; read") == "Ready\n"


def test_an_interrupted_command_leaves_nothing():
    process = subprocess.Popen([BIN / "reel-snap", "-o", "a.png", "--", "trap '' INT; echo $$ >pid; sleep 600"])
    pid = eventually(lambda: Path("pid").exists() and Path("pid").read_text().strip())
    process.send_signal(signal.SIGINT)
    assert process.wait(DEADLINE) == 130 and not Path("a.png").exists() and not is_running(pid)


@pytest.mark.parametrize("args, words", [
    (["--"], "needs a command"), (["--at", "1", "--", "true"], "--at goes with a recording"),
    (["a.cast", "--", "true"], "unexpected argument"), (["--status", "1"], "goes with -- COMMAND"),
    (["--status", "x", "--", "touch ran"], "invalid --status"), (["--theme", "nil", "--", "touch ran"], "no theme"),
    (["git", "log"], "a command goes after --"),
])
def test_refusals(args, words):
    assert words in refusal("snap", "-o", "a.png", *args) and not Path("ran").exists()


def test_piped_text_is_whole_at_its_own_width():
    lines = [TOKEN[:30], "x" * 150, *map(str, range(60)), TOKEN]
    piped = "".join(line + "\n" for line in lines).encode()
    run("snap", "-o", "a.png", "--padding", 0, stdin=piped)
    assert cells("a.png") == (150, 63) and text(stdin=piped).split("\n")[:2] == ["*" * 30, "x" * 150]
    assert "--at end" in refusal("snap", "-o", "a.png", stdin=b"x\n" * 900)
    run("snap", "-o", "a.png", "--padding", 0, "--font-size", 6, stdin=b"x\n" * 1200)
    assert Image.open("a.png").height == 1200 * 8


def test_a_background_goes_on_past_the_text():
    run("snap", "-o", "a.png", "--padding", 0, stdin=b"\x1b[48;2;0;40;0m+a\x1b[K\x1b[m\nlonger\n"
        b"\x1b[48;2;0;0;40m      \x1b[m\n\x1b[48;2;40;0;0m\x1b[K\x1b[m\n")
    picture = Image.open("a.png").convert("RGB")
    assert [colors(cell(picture, 5, y)) for y in (0, 2, 3)] == [{(0, 40, 0)}, {(0, 0, 40)}, {(40, 0, 0)}]


@pytest.mark.parametrize("options", [[], ["--raw", "--size", "20x4"], ["--size", "20x4"]])
def test_a_pane_of_tmux(options):
    pane = b"top\n\x1b[31mred\x1b[0m\n\nbottom\n"
    assert text(*options, stdin=pane) == "top\nred\n\nbottom\n"
    assert run("snap", "-o", "a.png", "--padding", 0, *options, stdin=pane).err == ""
    assert colors(cell(Image.open("a.png").convert("RGB"), 0, 2)) == {BG} and cells("a.png")[1] == 4


@pytest.mark.parametrize("check", ["--check", "--check-content"])
@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.html", "a.txt"])
def test_a_failed_check_shows_the_rows(name, check):
    run("snap", cast(f"one\r\n<old> & é {TOKEN}\r\nthree", size=(60, 6)), "-o", name, "--no-redact-secrets")
    done = run("snap", cast("one\r\nnew\r\nmore\r\nthree", size=(60, 6)), "-o", name, check, status=1)
    old = [] if name == "a.png" else [f"  row 1   - <old> & é {'*' * 40}"]
    assert done.err.splitlines()[1:] == [*old, "  row 1   + new", "  row 2   + more"]


def test_a_png_carries_no_text():
    run("snap", "-o", "a.png", stdin=b"a line to blur\n")
    assert "blur" not in str(Image.open("a.png").text)
