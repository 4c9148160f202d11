"""A value that we were told is secret reaches no file, however the program shows it."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest
from sessions import logged, reply, session, stored
from tools import ctl, eventually, output_of, replay, replay_json, run

VALUE = "Vx7kQ2mZp9Lr4TbW"
HIDDEN = "stty -echo; printf 'Key: '; read -r a; stty echo; echo; "


def assert_in_no_file(value, shortest=4):
    files = [path for path in Path().rglob("*") if path.suffix in (".cast", ".jsonl")]
    text = "".join(path.read_text() + (output_of(path) if path.suffix == ".cast" else "") for path in files)
    parts = [value[i:i + shortest] for i in range(len(value) - shortest + 1)]
    assert files and [part for part in parts if part in text] == []


def told(script, value=VALUE, *options):
    session(script, *options)
    ctl("wait", "s", "--prompt")
    ctl("send", "s", "--secret", "--", value)
    ctl("wait", "s", "--exit")
    return replay("s", "--transcript").splitlines()


def python(expression):
    Path("show.py").write_text(f"import json, os, sys, time, urllib.parse\nv = sys.argv[1]\nfor part in {expression}:\n"
                               "    os.write(1, part.encode())\n    time.sleep(0.02)\n")
    return HIDDEN + f'{sys.executable} show.py "$a"'


@pytest.mark.parametrize("parts", [
    "['<', v, '>']", "['<', *v, '>']", "['<' + v[:3], v[3:] + '>']",
    "['<', *(f'\\x1b[3{i % 8}m{c}' for i, c in enumerate(v)), '>']",
    "['<' + v[:5] + '\\x1b[', '1m' + v[5:9] + '\\x1b]2;a title\\a', v[9:], '>']",
    "['<' + v[:6], ' \\r\\x1b[7C', v[6:], '>']"])
def test_printed_in_any_pieces(parts):
    assert told(python(parts))[-1].replace(" ", "") == "<" + "*" * 16 + ">"
    assert_in_no_file(VALUE)


@pytest.mark.parametrize("value", ["k9'Vq\"w\\xz", "zebra 9 häns", "пароль漢字", "hunter", "4711", "p@ss/w:rd%z"])
@pytest.mark.parametrize("script", [
    HIDDEN + "bash -xc ': \"$0\"' \"$a\"", HIDDEN + "LC_ALL=C bash -c 'printf \"%q\\n\" \"$0\"' \"$a\"",
    "[json.dumps(v)]", "[urllib.parse.quote(v)]", "['\\x1b]0;' + v[:2], v[2:] + '\\a*']", "list(v)"])
def test_quoted_and_encoded(script, value):
    shown = told(python(script) if script[0] in "[l" else script, value)[-1]
    assert "*" in shown and not any(c.isalnum() for c in shown), shown
    assert_in_no_file(value, len(value) - 1) if not value.isdigit() else None


@pytest.mark.parametrize("how", [["send", VALUE], ["type", VALUE + "\n", "--delay", "30ms"], ["paste", VALUE + "\n"],
                                 ["keys", *VALUE, "enter"]], ids=lambda how: how[0])
@pytest.mark.parametrize("read", ["read", "read -e"])
def test_echoed_at_the_edge_of_the_screen(how, read):
    session(f"bash -c '{read} -p \"Your answer? \" a; echo got $a; cat'", "--size", "20x6")
    ctl("wait", "s", "--prompt")
    ctl(how[0], "s", "--secret", *how[1:])
    ctl("keys", "s", "enter")
    ctl("wait", "s", "--for", f"got {VALUE}")
    assert replay("s", "--transcript").split()[:5] == ["Your", "answer?", "*" * 16, "got", "*" * 16]
    assert_in_no_file(VALUE, 3)


@pytest.mark.parametrize("shell", [["bash", "--norc"], ["zsh", "-f"], ["fish", "--no-config", "--private"]])
def test_in_a_command_of_a_shell(shell):
    run("record", "-d", "--name", "s", "--size", "30x9", "--env", "HISTFILE=", "--", *shell)
    assert ctl("run", "s", "--secret", f"echo '{VALUE}'; echo ok") == f"{VALUE}\nok\n"
    ctl("run", "s", f"printf '::group::%s\\n' {VALUE}")
    ctl("log", "s", f"used {VALUE}")
    ctl("kill", "s")
    assert [command["exitCode"] for command in replay_json("s", "--commands")][:2] == [0, 0]
    assert_in_no_file(VALUE, 6)


def test_sent_key_by_key_or_at_a_password_prompt_without_the_option():
    session(HIDDEN + "printf 'Password: '; read b; echo $a $b")
    ctl("wait", "s", "--prompt")
    for key in [*"hunter2", "enter"]:
        ctl("keys", "s", "--secret", key)
    ctl("wait", "s", "--for", "Password")
    ctl("send", "s", VALUE)
    ctl("wait", "s", "--exit")
    assert replay("s").splitlines()[-1] == "*" * 7 + " " + "*" * 16


def test_credentials(monkeypatch):
    monkeypatch.setenv("PW", VALUE)
    session(HIDDEN + "set -x; : $a")
    ctl("send", "s", "--cred", "env:PW")
    ctl("wait", "s", "--exit")
    Path("p.json").write_text(json.dumps({"rules": [{"class": "password", "action": "credential", "ref": "env:PW"}]}))
    run("record", "--policy", "p.json", "-o", "rule.cast", "sh", "-c", f"echo {VALUE}; {HIDDEN} echo $a")
    assert replay("rule.cast").split() == ["*" * 16, "Key:", "*" * 16]
    assert_in_no_file(VALUE)


def test_a_cast_on_a_pipe():
    done = run("record", "-o", "-", "--step", "wait --prompt", "--step", f"send --secret {VALUE}",
               "--step", "wait --exit",
               "sh", "-c", python("[*v, ' ', v[:3]]"))
    assert replay("-", stdin=done.stdout).splitlines()[-1] == "*" * 16 + " " + VALUE[:3]


def test_a_short_value_masks_only_its_echo():
    assert told("printf 'Ready? '; read a; echo yes, any $a", "y") == ["Ready? *", "yes, any y"]


def test_other_output_is_as_it_was():
    assert told(HIDDEN + "seq 9; echo 1 2 3 4 123 234", "1234")[1:] == [*"123456789", "1 2 3 4 123 234"]


def test_what_was_shown_survives_a_kill():
    session(HIDDEN + f"echo $PPID >pid; printf 'a %s b {VALUE[:3]}' $a; sleep 600")
    ctl("wait", "s", "--prompt")
    ctl("send", "s", "--secret", VALUE)
    ctl("wait", "s", "--for", " b ")
    os.kill(int(Path("pid").read_text()), signal.SIGKILL)
    eventually(lambda: ctl("list") == "")
    done = run("replay", "s")
    assert (done.out.splitlines()[-1], done.err) == (f"a {'*' * 16} b {VALUE[:3]}", "")


def test_the_screen_that_a_resume_writes():
    session("read a; echo $a; cat")
    ctl("pause", "s")
    ctl("send", "s", "--secret", VALUE, "--settle")
    ctl("resume", "s")
    assert replay("s").split() == ["*" * 16] * 2


@pytest.mark.parametrize("undo, stays", [("\\033]2;\\007", False), ("\\033[23;0t", False), ("", True)])
def test_a_title_of_a_pause_is_kept_only_if_it_still_stands(undo, stays):
    session(f"read a; printf '\\033[22;0t\\033]2;%s\\007{undo}done' $((6 * 7))title; cat")
    ctl("pause", "s")
    ctl("send", "s", "", "--settle")
    ctl("resume", "s")
    assert ("42title" in stored("cast")) == stays


@pytest.mark.parametrize("after", ["echo; sleep 600", "sleep 600"])
def test_an_answered_prompt_is_over(after):
    Path("program").write_text(f"stty -echo; printf \"Enter passphrase for key 'k': \"; read a; stty echo; {after}")
    session("script -qc 'sh program' /dev/null")
    assert reply("wait", "s", "--prompt")["password"]
    ctl("send", "s", "--secret", VALUE, "--settle")
    assert reply("wait", "s", "--prompt", "--timeout", 1.5, status=1)["reason"] == "timeout"
    assert len(logged("send")) == 1
