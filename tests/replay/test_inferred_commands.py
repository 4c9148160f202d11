"""Commands in recordings that have no marks."""

import json
import os
import re
from pathlib import Path

import pytest
from real_shells import RC, SUGGESTIONS, commands, home, sshd, start  # noqa: F401 (fixtures)
from tools import cast, ctl, events_of, output_of, refusal, replay, replay_json, run, typed

ON, OFF = "\x1b[?2004h", "\x1b[?2004l"
PROMPTS = {
    "bash plain": ("bash", ""),
    "bash with host and folder": ("bash", r"PS1='\[\e[32m\]\u@\h\[\e[m\]:\W\$ '"),
    "bash on two lines": ("bash", r"PS1='[\t] \W\n> '"),
    "bash with starship": ("bash", 'command -v starship >/dev/null && eval "$(starship init bash)"'),
    "zsh plain": ("zsh", "PS1='%m%# '"),
    "zsh without a sign": ("zsh", f"PS1='➜  %c git:(main) '; RPS1='%T'; source {SUGGESTIONS}"),
    "zsh on two lines": ("zsh", "PS1=$'%~\\n❯ '"),
    "fish's own": ("fish", "functions -e fish_prompt; source $__fish_data_dir/functions/fish_prompt.fish"),
    "fish with a right prompt": ("fish", "function fish_right_prompt; date +%T; end"),
}
LINES = ["echo one", "echo 'a $ b # c > d'", "mkdir sub", "cd sub", "printf 'no newline'", "false", "seq 30",
         "echo " + "long " * 20 + "end", "echo 漢字 é", "printf '$ make\\n# note\\n'", "clear", "cd .."]


def rest():
    ctl("wait", "s", "--stable", "100ms")


def enter(*lines):
    for line in lines:
        ctl("send", "s", line, "--settle")
        rest()


def press(*keys):
    ctl("keys", "s", *keys, "--settle")
    rest()


def begin(*args, **options):
    start(*args, **options)
    ctl("wait", "s", "--prompt")
    rest()


def without_marks():
    path = next(Path("store/logs").glob("*.cast"))
    events = [(time, re.sub(r"\x1b\]133;[^\a\x1b]*(\a|\x1b\\)", "", text))
              for time, code, text in events_of(path) if code == "o"]
    return cast(*events, size=(60, 10), command=json.loads(path.read_text().splitlines()[0])["command"])


def texts(recording):
    return [command["command"] for command in replay_json(recording, "--commands")]


@pytest.mark.parametrize("shell, rc", PROMPTS.values(), ids=PROMPTS)
def test_the_commands_are_those_that_the_marks_give(shell, rc):
    begin(shell, rc=rc)
    enter(*LINES, "")
    ctl("type", "s", "echo tpyo", "--delay", "10ms")
    press("backspace", "backspace", "backspace", "y", "p", "o", "enter")
    press("up", "ctrl-a", "ctrl-e", "2", "enter")
    ctl("run", "s", "true")
    stripped = without_marks()
    assert texts(stripped) == commands("command") == [*LINES, "echo typo", "echo typo2", "true"]
    for number in (1, 5, 7, 10):
        assert replay(stripped, "--command", number).rstrip("#%⏎\n") == replay("s", "--command", number).rstrip("#%⏎\n")
    assert {(c["inferred"], c["exitCode"], c["outcome"]) for c in replay_json(stripped, "--commands")} == {
        (True, None, None)}


@pytest.mark.parametrize("rest_of_line, command", [
    ("\x1b[38;2;85;85;85mb/ -l", "cd su"), ("\x1b[90mb/", "cd su"), ("\x1b[36mb/", "cd sub/"), ("b/", "cd sub/"),
    ("\x1b[90mb\x1b[m -l", "cd sub -l")])
def test_a_suggestion_that_is_left_on_the_line_is_no_part_of_it(rest_of_line, command):
    prompt = "\x1b[?2004hme@here ~> "
    entered = f"{rest_of_line}\x1b[m\r\x1b[16C\r\n\x1b[?2004l"
    assert texts(cast(prompt, "cd su", entered, prompt)) == [command]


@pytest.mark.parametrize("rc", ["", "bind 'set enable-bracketed-paste off'"])
def test_completion_a_line_given_up_and_a_line_that_goes_on(rc):
    for name in ("alpha1", "alpha2"):
        Path(name).touch()
    begin("bash", rc=f"PS1='me@here:~$ '\n{rc}", flags=["--no-shell-marks"])
    ctl("send", "s", "ls alpha", "--no-enter", "--settle")
    press("tab", "tab")
    press("1", "enter")
    ctl("send", "s", "rm never", "--no-enter", "--settle")
    press("ctrl-c")
    enter("for i in 1 2", "do echo $i; done", "echo last")
    assert commands("command") == ["ls alpha1", "for i in 1 2\ndo echo $i; done", "echo last"]
    assert replay("s", "--command", 2) == "1\n2\n"


@pytest.mark.parametrize("flags", [[], ["--no-shell-marks"]])
def test_the_lines_of_a_repl_or_a_question_are_no_commands(flags):
    begin("bash", flags=flags)
    enter("python3 -q", "1 + 1", "exit()", "sqlite3", "select 1;", ".quit", "gdb -q", "quit", "node", "2", ".exit",
          "read -e -p 'Name: ' name", "bob", "echo done")
    assert commands("command") == ["python3 -q", "sqlite3", "gdb -q", "node", "read -e -p 'Name: ' name", "echo done"]


def test_a_build_that_echoes_its_commands_is_one_command():
    run("record", "--name", "s", "--", "sh", "-c", "for i in 1 2; do echo \"$ cc $i.c\"; sleep 0.1; "
        "printf '50%% '; sleep 0.1; echo done; printf '$ '; sleep 0.1; echo ld; done")
    assert commands("inferred", "exitCode") == [(False, 0)]


@pytest.mark.parametrize("flags", [[], ["--no-shell-marks"]])
def test_shells_inside_shells(flags, sshd):  # noqa: F811
    begin("bash", flags=flags)
    enter("ssh -F ssh.conf far")
    ctl("wait", "s", "--for", "me@far")
    rest()
    enter("cat missing", "PS1='inner$ ' dash", "echo deep", "exit", "echo back", "exit")
    ctl("wait", "s", "--for", r"^\$$")
    enter("bash", "echo same prompt", "exit", "echo home")
    assert commands("command", "parent") == [
        ("ssh -F ssh.conf far", None), ("cat missing", 1), ("PS1='inner$ ' dash", 1), ("echo deep", 3), ("exit", 3),
        ("echo back", 1), ("exit", 1), ("bash", None), ("echo same prompt", 8), ("exit", 8), ("echo home", None)]
    assert replay("s", "--command", 2) == "cat: missing: No such file or directory\n"
    assert "deep" in replay("s", "--command", 1) and "home" not in replay("s", "--command", 8)


@pytest.mark.skipif(os.getuid() != 0, reason="su asks others for a password")
def test_su():
    begin("bash")
    enter("su -s /bin/sh nobody", "id -un", "exit")
    assert commands("command", "parent", "inferred") == [
        ("su -s /bin/sh nobody", None, False), ("id -un", 1, True), ("exit", 1, True)]
    assert replay("s", "--command", 2) == "nobody\n"


@pytest.mark.parametrize("flags", [[], ["--no-shell-marks"]])
def test_commands_inside_tmux(flags):
    Path("tmux.conf").write_text("set -g default-command 'bash'\n")
    begin("bash", rc="PS1='me@here:~$ '", flags=flags)
    enter("tmux -S socket -f tmux.conf")
    ctl("wait", "s", "--for", r"\[0\]")
    ctl("wait", "s", "--stable", "500ms")
    lines = ["echo one", "for i in $(seq 15); do echo $i; sleep 0.03; done", "cat missing", "seq 9000", "clear",
             "echo two"]
    for line in lines:
        ctl("send", "s", line, "--no-enter", "--settle")
        press("enter")
        ctl("wait", "s", "--stable", "400ms")
    enter("exit")
    ctl("wait", "s", "--for", "exited")
    rest()
    enter("echo home")
    assert commands("command", "parent") == [
        ("tmux -S socket -f tmux.conf", None), *((line, 1) for line in [*lines, "exit"]), ("echo home", None)]
    assert replay("s", "--command", 3).split() == [str(i) for i in range(1, 16)]
    assert replay("s", "--command", 4) == "cat: missing: No such file or directory\n"
    assert "cat: missing" in replay("s", "--command", 1) and "[0]" not in replay("s", "--command", 1)


def test_the_exit_that_ends_tmux_in_one_write_with_the_next_prompt():
    prompt = "\x1b]133;A\a$ \x1b]133;B\a"
    name = cast(prompt, "tmux\r\n\x1b]133;C\a\x1b[?1049h\x1b[H", "me@here:~$ ", "exit",
                "\r\nexit\r\n\x1b[H\x1b[2J\x1b[?1049l[exited]\r\n\x1b]133;D;0\a" + prompt)
    assert texts(name) == ["tmux", "exit"]


def old_session(prompt, *entries, **options):
    """As a shell without bracketed paste writes it. Each entry is a line and its output."""
    events = []
    for i, (line, output) in enumerate(entries):
        events += [(10 * i, prompt), *typed(line, 10 * i + 1), (10 * i + 5, "\r\n" + output)]
    return cast(*events, (10 * len(entries), prompt), size=(60, 10), **options)


@pytest.mark.parametrize("prompt", ["$ ", "bash-3.2$ ", "Mac:src me$ ", "[me@box src]# ", "~/src % ", "❯ "])
def test_a_shell_without_bracketed_paste(prompt):
    name = old_session(prompt, ("make", "$ cc a.c\r\n"), ("ls", "a.c\r\n"))
    assert [(c["command"], c["start"], c["duration"]) for c in replay_json(name, "--commands")] == [
        ("make", 5, 5), ("ls", 15, 5)]
    assert replay(name, "--command", 1) == "$ cc a.c\n"


@pytest.mark.parametrize("prompt", [">>> ", "db=# ", "sqlite> ", "irb(main):001> ", "? Name › ", "(gdb) "])
def test_prompts_of_programs(prompt):
    assert "no commands" in refusal("replay", old_session(prompt, ("x", "")), "--commands", status=1)


def test_ssh_to_a_host_with_the_same_prompt():
    name = old_session("me@box:~$ ", ("ssh box", "Welcome\r\n"), ("ls", ""), ("exit", "logout\r\n"), ("pwd", ""))
    assert [c["parent"] for c in replay_json(name, "--commands")] == [None, 1, 1, None]


def test_a_zsh_prompt_that_grows_and_one_that_shrinks():
    draw = "\r\x1b[J"
    name = cast(draw + "➜ src " + ON, draw + "➜ src git:(main) ", "l", "s", OFF + "\r\r\na.c\r\n",
                draw + "~/src\r\n╰─ " + ON, "pwd", "\x1b[A" + draw + "❯ pwd" + OFF + "\r\r\n")
    assert texts(name) == ["ls", "pwd"]


def test_a_line_that_comes_with_its_prompt():
    assert texts(cast(f"{ON}me@box:~$ ls\r\n{OFF}\ra.c\r\n{ON}me@box:~$ echo $ x\r\n{OFF}\r")) == ["ls", "echo $ x"]


def test_pictures_and_clips_have_them():
    name = old_session("$ ", ("make", "built\r\n"), ("ls", "a.c\r\n"))
    run("snap", name, "--command", 2, "-o", "a.svg")
    assert "a.c" in Path("a.svg").read_text() and "built" not in Path("a.svg").read_text()
    run("export", name, "-o", "all.cast")
    assert texts("all.cast") == ["make", "ls"]
    run("export", name, "--command", 1, "-o", "one.cast")
    assert "built" in output_of("one.cast") and "a.c" not in output_of("one.cast")


def test_time_at_a_prompt_is_no_silence():
    name = cast((0, "$ "), (100, "sleep 9"), (101, "\r\n"), (110, "$ "), (200, ""))
    assert [(s["time"], s["duration"]) for s in replay_json(name, "--info")[0]["stalls"]] == [(101, 9)]


def test_the_index_changes_none(monkeypatch):
    filler = "".join(f"line {i:050}\r\n" for i in range(10000))
    name = old_session("me@box:~$ ", *((f"step {i}", filler) for i in range(30)))
    assert [texts(name) for _ in range(2)] == [[f"step {i}" for i in range(30)]] * 2
    assert any(Path("store/index").iterdir())
