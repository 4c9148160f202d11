"""Real programs that ask, and real programs that only work."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from sessions import reply, session
from tools import ctl

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")


def python(code):
    return f"{sys.executable} -c {shlex.quote(code)}"


def node(code):
    return f"node -e {shlex.quote(code)}"


def in_script(command):
    return f"script -qc {shlex.quote(command)} /dev/null"


def in_tmux(command):
    return f'tmux -u -S "$SOCKETS/s" -f /dev/null new-session {shlex.quote(command)}'


def clack(call):
    return node(f"import(require.resolve('@clack/prompts')).then(p => p.{call})")


def inquirer(call):
    return node(f"require('@inquirer/prompts').{call}")


def listening(text):
    """Draws the text in raw mode, and waits as an event loop does."""
    return python(f"import os, select, tty; tty.setcbreak(0); print({text!r}, end='', flush=True); "
                  "select.select([0, os.pipe()[0]], [], [])")


APT = "printf 'Do you want to continue? [Y/n] '; read a"
PYTEST = f"{sys.executable} -m pytest -v -p no:cacheprovider test_a.py"
SPINNER = python("import select\nfor i in range(9999):\n"
                 "    print('\\r' + '|/-'[i % 3], 'Resolving: ', end='', flush=True); select.select([0], [], [], 0.1)")

# Each has its command, a text that shows once it is under way, and its class if it asks.
CASES = {
    "bash": ("bash --norc", "bash", "shell"),
    "zsh": ("zsh -f", "[%#]", "shell"),
    "fish": ("fish --no-config", "[>#]", "shell"),
    "sh": ("sh -i", "[$#]", "shell"),
    "python": (f"{sys.executable} -q", ">>>", "repl"),
    "node": ("node", "^>", "repl"),
    "gdb": ("gdb -q -nx", "gdb", "repl"),
    "pdb": (python("breakpoint()"), "Pdb", "repl"),
    "input": (python("input('Your name')"), "name", "text"),
    "getpass": (python("import getpass; getpass.getpass()"), "Password", "password"),
    "ssh-keygen": ("ssh-keygen -t ed25519", "Enter file", "text"),
    "ssh-keygen passphrase": ("ssh-keygen -t ed25519 -f key", "passphrase", "password"),
    "npm init": ("npm init", "package name", "text"),
    "clack text": (clack("text({message: 'Project name', placeholder: 'x'})"), "└", "text"),
    "clack select": (clack("select({message: 'Pick', options: [{value: 'a'}, {value: 'b'}]})"), "└", "menu"),
    "clack confirm": (clack("confirm({message: 'Install'})"), "└", "yes-no"),
    "clack password": (clack("password({message: 'Your password'})"), "└", "password"),
    "clack's look": (listening("\033[?25l│\n◆  Pick one\n│  ● a\n│  ○ b\n└\n"), "└", "menu"),
    "inquirer input": (inquirer("input({message: 'Your name'})"), "name", "text"),
    "inquirer select": (inquirer("select({message: 'Pick', choices: ['a', 'b']})"), "❯", "menu"),
    "inquirer confirm": (inquirer("confirm({message: 'Go on?'})"), "Y/n", "yes-no"),
    "inquirer password": (inquirer("password({message: 'Password'})"), "Password", "password"),
    "inquirer's look": (listening("\033[?25l? Pick one\n❯ a\n  b"), "❯", "menu"),
    "dialog": ("dialog --yesno 'Go on?' 6 30", "No", "menu"),
    "fzf": ("seq 5 | fzf", "5/5", "menu"),
    "less": ("seq 100 | less", "^:", "pager"),
    "vim": ("vim -u NONE -i NONE", "VIM", "screen"),
    "apt": (APT, "Y/n", "yes-no"),
    "rm": ("touch a; rm -i a", "remove", "text"),
    "press enter": ("printf 'Press ENTER to continue...'; read a", "ENTER", "enter"),
    "question and newline": ("echo 'Go on (yes/no)?'; read a", "Go on", "yes-no"),
    "timed read": ("bash -c \"read -t 600 -p 'Port: '\"", "Port", "text"),
    "setsid": ("setsid -w sh -c 'printf Name; read a'", "Name", "text"),
    "cat": ("echo ready; cat", "ready", "text"),
    "bash in tmux": (in_tmux("bash --norc"), "bash-", "shell"),
    "apt in tmux": (in_tmux(APT), "Y/n", "yes-no"),
    "python in script": (in_script(f"{sys.executable} -q"), ">>>", "repl"),
    "getpass in script": (in_script(python("import getpass; getpass.getpass()")), "Password", "password"),

    "sleep": ("echo ready; sleep 600", "ready", None),
    "label": ("printf Building:; sleep 600", "Building", None),
    "label and space": ("printf 'Building: '; sleep 600", "Building", None),
    "a prompt's look": ("printf '$ '; sleep 600", r"\$", None),
    "a question's look": ("printf 'Continue? [y/N] '; sleep 600", "y/N", None),
    "no echo": ("stty -echo; echo ready; sleep 600", "ready", None),
    "raw": ("stty raw; printf 'ready> '; sleep 600", "ready", None),
    "bar": ("printf '[===>  ]'; sleep 600", "===", None),
    "percent": ("printf 'Fetching 45%%'; sleep 600", "45", None),
    "make": ("printf 'a:\\n\\t@printf \"cc a.c: \"; sleep 600' >Makefile; make", "cc a", None),
    "make -j": ("printf 'all: a b\\na b:\\n\\tsleep 600' >Makefile; make -j2", "sleep", None),
    "pytest": (PYTEST, r"test_a\[5\]", None),
    "busy loop": ("printf 'Computing: '; while :; do :; done", "Computing", None),
    "pipeline": ("printf 'Result: '; sleep 600 | cat", "Result", None),
    "tail": ("printf 'waiting> ' >log; tail -f log", "waiting", None),
    "socket": (python("import socket; s = socket.socket(socket.AF_UNIX); s.bind('s'); s.listen(); "
                      "print('client: ', end='', flush=True); s.accept()"), "client", None),
    "server that polls stdin": (python("import os, select; print('Listening on :8080'); "
                                       "select.select([0, os.pipe()[0]], [], [])"), "Listening", None),
    "server with a thread on stdin": (python("import threading, time; threading.Thread(target=input).start(); "
                                             "print('Serving'); time.sleep(600)"), "Serving", None),
    "dev server": (listening("  ➜  Local: http://localhost:5173/\n  ➜  press h + enter to show help\n"), "help", None),
    "node server": (node("process.stdin.resume(); console.log('Listening')"), "Listening", None),
    "spinner that polls stdin": (SPINNER, "Resolving", None),
    "clack spinner": (clack("spinner().start('Installing')"), "Installing", None),
    "dialog gauge": ("(echo 40; sleep 600) | dialog --gauge Copying 6 30", "40%", None),
    "gdb running": ("gdb -q -nx -ex 'shell echo ready; sleep 600'", "ready", None),
    "bash running": ("echo 'printf ready:; sleep 600' >rc; bash --rcfile rc", "ready", None),
    "sleep in tmux": (in_tmux("echo ready; sleep 600"), "ready", None),
    "bar in tmux": (in_tmux("printf '[===>  ]'; sleep 600"), "===", None),
    "pytest in script": (in_script(PYTEST), r"test_a\[5\]", None),
    "pytest in tmux": (in_tmux(PYTEST), r"test_a\[5\]", None),
    "percent in script": (in_script("printf '45%% done'; sleep 600"), "done", None),
    "spinner in script": (in_script(SPINNER), "Resolving", None),
}


def skip_if_missing(command):
    if command.startswith(("node", "npm")) and not shutil.which(command.split()[0]):
        pytest.skip("Node.js is not installed")
    for package in ("@clack/prompts", "@inquirer/prompts"):
        if package in command and subprocess.run(["node", "-p", f"require.resolve('{package}')"],
                                                 capture_output=True).returncode:
            pytest.skip(f"{package} is not on NODE_PATH")


@pytest.fixture
def sockets(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("SOCKETS", folder)
        yield
        if os.path.exists(f"{folder}/s"):
            subprocess.run(["tmux", "-S", f"{folder}/s", "kill-server"], capture_output=True)


@pytest.mark.parametrize("name", CASES)
def test_prompt(name, sockets, monkeypatch):
    command, under_way, asks = CASES[name]
    skip_if_missing(command)
    monkeypatch.setenv("HOME", os.getcwd())
    monkeypatch.setenv("SHELL", "/bin/sh")
    monkeypatch.setenv("npm_config_update_notifier", "false")
    for variable in ("PYTEST_ADDOPTS", "MAKEFLAGS"):
        monkeypatch.delenv(variable, raising=False)
    Path("test_a.py").write_text("import pytest, time\n@pytest.mark.parametrize('n', [5])\n"
                                 "def test_a(n): time.sleep(600)\n")
    session(command, "--size", "80x24")
    ctl("wait", "s", "--for", under_way)
    result = reply("wait", "s", "--prompt", "--timeout", 30 if asks else 1.5, status=None)
    assert (result["reason"], result["class"]) == ("prompt" if asks else "timeout", asks), result["lines"]
    assert result["password"] == (asks == "password")


def test_read_that_begins_in_silence():
    session("echo ready; while [ ! -e go ]; do sleep 0.05; done; read a")
    assert not reply("wait", "s", "--prompt", "--timeout", 0.3, status=1)["met"]
    Path("go").touch()
    assert reply("wait", "s", "--prompt")["class"] == "text"


def test_answered_question_is_not_seen_again():
    session("printf 'Go on? [y/N] '; read a; sleep 600")
    ctl("wait", "s", "--prompt")
    ctl("send", "s", "")
    assert not reply("wait", "s", "--prompt", "--timeout", 1, status=1)["met"]
