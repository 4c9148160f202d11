"""The recorder between a user's terminal and the command."""

import fcntl
import json
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
from pathlib import Path

import pytest
from tools import BIN, DEADLINE, ctl, eventually, replay, run, screen

WINDOW_SIZE = "import fcntl, struct, termios as t; print(struct.unpack('4H', fcntl.ioctl(0, t.TIOCGWINSZ, bytes(8))))"


class Terminal:
    """The far side of a PTY, which answers only what a test tells it to."""

    def __init__(self, *command):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 800, 480))
        self.process = subprocess.Popen(["setsid", "-c", "reel-record", "-o", "out.cast", "--", *command],
                                        stdin=slave, stdout=slave, stderr=slave, env=os.environ | {"TERM": "xterm"})
        os.close(slave)
        self.shown = b""

    def wait_for(self, text):
        while text not in self.shown:
            assert select.select([self.master], [], [], DEADLINE)[0], self.shown
            self.shown += os.read(self.master, 4096)

    def send(self, data):
        os.write(self.master, data)

    def header(self):
        assert self.process.wait(DEADLINE) == 0
        os.close(self.master)
        return json.loads(Path("out.cast").read_text().splitlines()[0])


def test_command_sees_the_size_in_pixels():
    terminal = Terminal(sys.executable, "-c", WINDOW_SIZE)
    terminal.wait_for(b"(24, 80, 800, 480)")
    terminal.header()


@pytest.mark.parametrize("piece", [1, 7, 4096])
def test_theme_of_the_terminal_is_recorded_and_no_key_is_lost(piece):
    terminal = Terminal("sh", "-c", "read a; echo \"$a\" >got")
    terminal.wait_for(b"\x1b[c")
    palette = b"".join(b"\x1b]4;%d;rgb:%02x00/0000/0000\a" % (n, n) for n in range(16))
    answers = (b"ke\x1b]10;rgb:1111/2222/3333\x1b\\y\x1b]11;rgb:ffff/ffff/ffff\x1b\\" + palette +
               b"s\x1b[?62;22c!\r")
    for at in range(0, len(answers), piece):
        terminal.send(answers[at:at + piece])
    theme = terminal.header()["theme"]
    assert (theme["fg"], theme["bg"], theme["palette"].split(":")[15]) == ("#112233", "#ffffff", "#0f0000")
    assert Path("got").read_text() == "keys!\n"


def test_terminal_that_does_not_answer():
    terminal = Terminal("sh", "-c", "echo up; read a; echo \"$a\" >got")
    terminal.wait_for(b"up")
    terminal.send(b"keys\r")
    assert "theme" not in terminal.header() and Path("got").read_text() == "keys\n"


def test_command_that_stops_itself_gives_the_shell_back(tmux):
    tmux.start()
    tmux.enter("""reel-record --name job sh -c 'kill -STOP $$; echo back$?; read a; echo "got $a"'""")
    tmux.wait_for("Stopped")
    tmux.enter("echo shell$?")
    tmux.wait_for("shell14")
    tmux.enter("fg")
    tmux.wait_for("back0")
    tmux.enter("it")
    ctl("wait", "job", "--exit")
    assert replay("job").endswith("got it\n")


def test_a_line_typed_during_a_stop_does_not_hold_the_recorder():
    def read_until(text):
        shown = b""
        while text not in shown:
            assert select.select([master], [], [], DEADLINE)[0], shown
            shown += os.read(master, 999)
    master, slave = os.openpty()
    shells_modes = termios.tcgetattr(slave)
    command = ["setsid", "--ctty", BIN / "reel-record", "sh", "-c", "echo ready; read a; echo got $a; cat"]
    recorder = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave)
    try:
        read_until(b"ready")
        recorder.send_signal(signal.SIGSTOP)
        os.waitpid(recorder.pid, os.WUNTRACED)
        termios.tcsetattr(slave, termios.TCSANOW, shells_modes)
        os.write(master, b"it\n")
        select.select([slave], [], [], DEADLINE)
        recorder.send_signal(signal.SIGCONT)
        read_until(b"got it")
    finally:
        recorder.kill()
        recorder.wait()
        os.close(master)
        os.close(slave)


def test_editor_is_suspended_and_comes_back(tmux):
    tmux.start()
    tmux.enter("reel-record --name job nano -I notes")
    tmux.wait_for("New File")
    tmux("send-keys", "hello", "C-t", "C-z")
    tmux.wait_for("Stopped")
    assert tmux.state("#{alternate_on}") == "0"
    tmux.enter("fg")
    tmux.wait_for("hello")
    tmux("send-keys", "!", "C-s", "C-x")
    eventually(lambda: screen("job", "--info")["complete"])
    assert Path("notes").read_text() == "hello!\n"


def test_input_continues_a_stopped_command_that_has_no_terminal():
    run("record", "-d", "--name", "s", "sh", "-c", 'kill -STOP $$; read a; echo "got $a"; cat')
    eventually(lambda: json.loads(ctl("info", "s", "--json")).get("stopped"))
    ctl("send", "s", "it")
    ctl("wait", "s", "--for", "got it")
    assert "stopped" not in json.loads(ctl("info", "s", "--json"))


def test_headless_command_is_not_told_of_the_outer_terminal():
    outer = {"TMUX": "x", "TMUX_PANE": "x", "TERM_PROGRAM": "x", "KITTY_WINDOW_ID": "x", "OTHER": "kept"}
    shown = run("record", "--headless", "-o", "-", "--env", "STY=given", "--", "sh", "-c",
                "echo $TMUX $TMUX_PANE $TERM_PROGRAM $KITTY_WINDOW_ID $OTHER $STY", env=os.environ | outer)
    assert replay("-", stdin=shown.stdout) == "kept given\n"
