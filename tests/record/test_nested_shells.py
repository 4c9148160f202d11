"""`run` in a shell that the recorder did not start."""

import re
import shutil
from pathlib import Path

import pytest
from real_shells import RC, STARTS, commands, home, sshd, start  # noqa: F401 (fixtures)
from sessions import reply, stored
from tools import ctl, refusal, replay, run

INNER = {"bash": "bash", "zsh": "zsh", "zsh with vi keys": "EDITOR=vi zsh", "fish": "fish", "dash": "PS1='$ ' dash",
         "busybox": "PS1='$ ' busybox sh"}
HISTORY = "HISTFILE=~/history; HISTSIZE=99; SAVEHIST=99; setopt incappendhistory"


def enter(line):
    assert reply("run", "s", line, status=124)["waiting"]["class"] == "shell"


def histories():
    names = ["history", ".bash_history", ".local/share/fish/fish_history"]
    return "".join(Path(name).read_text() for name in names if Path(name).exists())


@pytest.mark.parametrize("inner", INNER)
def test_each_command_has_its_status_and_leaves_no_trace(inner):
    if inner == "busybox" and not shutil.which(inner):
        pytest.skip("`make setup-dev` installs BusyBox")
    Path(RC["zsh"]).write_text(f"{STARTS['zsh']}\n{HISTORY}\n")
    Path(RC["fish"]).write_text(STARTS["fish"] + "\n")
    Path(RC["bash"]).write_text(STARTS["bash"] + "\n")
    start("env", "HISTFILE=", "PS1=outer$ ", "bash", "--norc")
    enter("env -u HISTFILE " + INNER[inner])
    assert ctl("run", "s", "echo first") == "first\n"
    assert ctl("run", "s", "sh -c 'echo wrong; exit 7'", status=7) == "wrong\n"
    assert ctl("run", "s", "echo 'a\tb'\necho " + "long " * 30) == "a\tb\n" + "long " * 29 + "long\n"
    ctl("send", "s", "echo by hand")
    assert ctl("wait", "s", "--command") == "by hand\n"
    ctl("run", "s", "exit")
    assert ctl("run", "s", "echo back") == "back\n"
    assert commands("exitCode", "parent")[:3] == [(0, None), (0, 1), (7, 1)] and commands("parent")[-1] is None
    assert "__reel" not in stored("cast") + stored("jsonl") and "histignore" not in stored("cast")
    assert re.search(r"\n\$ +echo first\nfirst\n\$ ", replay("s", "--transcript"))
    assert not any(word in histories() for word in ("reel", "first", "wrong", "long"))
    assert ("by hand" in histories()) == (inner not in ("dash", "busybox"))
    run("export", "s", "-o", "out.cast")
    assert replay("out.cast", "--command", 3) == replay("s", "--command", 3)


def test_behind_ssh_and_in_a_shell_in_that(sshd):  # noqa: F811
    run("record", "-d", "--name", "s", "--", "ssh", "-F", "ssh.conf", "far")
    ctl("wait", "s", "--prompt")
    ctl("send", "s", "(exit 5)", "--settle")
    assert ctl("run", "s", "echo $?") == "5\n"
    assert ctl("run", "s", "printf 'Checking: '; sleep 0.5; seq 2") == "Checking: 1\n2\n"
    assert reply("run", "s", "read -sp 'Password: ' a", status=124)["waiting"]["class"] == "password"
    ctl("keys", "s", "ctrl-c")
    ctl("wait", "s", "--command", status=130)
    enter("bash --norc")
    ctl("run", "s", "false", status=1)
    ctl("run", "s", "exit 9", status=9)
    assert len(reply("send", "s", "seq 100", "--settle")["output"].splitlines()) == 101
    assert commands("command", "exitCode")[-4:] == [("bash --norc", 9), ("false", 1), ("exit 9", None), ("seq 100", 0)]
    assert "__reel" not in stored("cast")


FAKE = "python3 -c 'print(\"got\", input(\"me@far:~$ \"))'"


@pytest.mark.parametrize("line", [FAKE, "read -ep 'me@far:~$ ' a; echo got $a", "python3 -q", "cat"])
@pytest.mark.parametrize("is_far", [False, True], ids=["here", "behind ssh"])
def test_nothing_is_typed_into_what_is_no_shell(line, is_far, request):
    start("bash")
    if is_far:
        request.getfixturevalue("sshd")
        enter("ssh -F ssh.conf far")
    ctl("run", "s", line, "--timeout", 3, status=124)
    before = ctl("read", "s")
    run("ctl", "run", "s", "echo typed", "--timeout", 3, status=124 if is_far and line == "cat" else 125)
    assert ctl("read", "s") == before


def test_text_at_the_prompt_is_left_alone():
    start("bash")
    enter("bash")
    ctl("type", "s", "rm -r ", "--delay", 0)
    assert "use send" in refusal("ctl", "run", "s", "echo typed", status=125)
    assert ctl("read", "s").endswith("$ rm -r\n")
