"""Real shells under the recorder: their marks, their start-up files, and `run`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from real_shells import RC, SHELLS, STARTS, SUGGESTIONS, commands, home, press, start  # noqa: F401 (a fixture)
from tools import BIN, TOKEN, ctl, eventually, output_of, refusal, replay, replay_json, run


def shell_run(line, *args, status=0):
    return ctl("run", "s", line, *args, status=status)


@pytest.mark.parametrize("shell", SHELLS)
def test_commands_have_text_status_folder_and_duration(shell):
    start(shell)
    Path("a b%").mkdir()
    assert shell_run("echo 'hi; 100% é'") == "hi; 100% é\n"
    assert shell_run("cd 'a b%'") == ""
    assert shell_run("sh -c 'printf \"\\na\\tb\\n\\nend\"; sleep 0.3; exit 3'", status=3) == "\na\tb\n\nend\n"
    here = os.getcwd()
    assert commands("n", "kind", "exitCode", "cwd") == [
        (1, "command", 0, here), (2, "command", 0, here), (3, "command", 3, f"{here}/a b%")]
    assert commands("command")[0] == "echo 'hi; 100% é'"
    assert commands("duration")[2] >= 0.25
    assert replay("s", "--command", "failed") == "\na       b\n\nend\n"
    shell_run("exit 7", status=7)
    assert replay("s", "--command", "last") == replay("s", "--command", 3)


@pytest.mark.parametrize("shell", SHELLS)
def test_output_is_whole_however_far_it_scrolled(shell):
    start(shell)
    expected = "".join(f"{i}\n" for i in range(1, 5001)) + "0" * 200 + "\n"
    assert shell_run("seq 5000; printf '%0200d\\n' 0") == expected
    shell_run("echo next")
    assert replay("s", "--command", 1) == expected


@pytest.mark.parametrize("shell", SHELLS)
def test_the_command_is_what_was_run(shell):
    start(shell, rc=f"source {SUGGESTIONS}" if shell == "zsh" else "")
    Path("unusual-name").write_text("content\n")
    shell_run("echo first and more")
    press("echo first", ["enter"], "cat unus", ["tab"], ["enter"], "cho wrong", ["ctrl-w"], "right",
          ["ctrl-a"], "e", ["enter"], ["up"], ["enter"], ["enter"], "abandoned", ["ctrl-c"],
          "echo 'two", ["enter"], "lines'", ["enter"])
    shell_run("true")
    assert [text.strip() for text in commands("command")] == [
        "echo first and more", "echo first", "cat unusual-name", "echo right", "echo right",
        "echo 'two\nlines'", "true"]


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_history_expansion_and_syntax_errors(shell):
    start(shell)
    shell_run("echo one")
    shell_run("!! two")
    assert "near" in shell_run("echo )", status=None)
    assert commands("command") == ["echo one", "echo one two", "echo )"]
    assert commands("exitCode")[2] > 0


@pytest.mark.parametrize("setting", ["HISTCONTROL=ignoreboth", "set +o history", "set -u", "HISTTIMEFORMAT='%F '"])
def test_bash_without_the_help_of_history(setting):
    start("bash", rc=setting)
    for line in ("echo a", " echo b", "echo a", "echo a"):
        shell_run(line)
    assert commands("command") == ["echo a", "echo b", "echo a", "echo a"]


def test_a_paste_of_several_commands_in_bash():
    start("bash")
    assert shell_run("echo one\n(exit 3)\necho two") == "one\ntwo\n"
    assert commands("command", "exitCode") == [("echo one", 0), ("(exit 3)", 3), ("echo two", 0)]


def test_what_is_typed_without_echo_is_not_stored():
    start("bash")
    shell_run("stty -echo")
    shell_run(": hunter2hunter2", "--secret")
    ctl("kill", "s")
    assert not [path for path in Path("store/logs").iterdir() if "hunter2" in path.read_text()]


BUSY_PROMPTS = {
    "bash": r"""PROMPT_COMMAND='s=$?; echo "hook $s"; PS1="[\W $s]\n> "'""",
    "zsh": r"""precmd_functions=(); precmd() { echo "hook $?" }; PS1=$'[%1~ %?]\n> '; RPS1='right %?'""",
    "fish": r"""function fish_prompt; printf '[%s]\n> ' $status; end; function fish_right_prompt; echo right; end""",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_marks_do_not_change_how_it_looks(shell):
    screens = []
    for flags in ((), ("--no-shell-marks",)):
        start(shell, rc=BUSY_PROMPTS[shell], flags=flags)
        ctl("wait", "s", "--for", "^>")
        press("printf x; false", ["enter"], ["enter"], "echo typed")
        screens.append(ctl("read", "s", "--format", "attrs"))
        ctl("kill", "s")
        if not flags:
            assert commands("command", "exitCode") == [("printf x; false", 1)]
            assert replay("s", "--command", 1) == "x\n"
    assert screens[0] == screens[1] and " 1]" in screens[0].replace("[1]", " 1]")


@pytest.mark.parametrize("shell", SHELLS)
def test_starship(shell):
    if not shutil.which("starship"):
        pytest.skip("starship is not installed")
    start(shell, rc="starship init fish | source" if shell == "fish" else f'eval "$(starship init {shell})"')
    assert shell_run("echo hi; false", status=1) == "hi\n"
    shell_run("true")
    assert commands("command", "exitCode") == [("echo hi; false", 1), ("true", 0)]


def test_a_shell_that_already_marks():
    start("bash", rc=r"""PS1='\[\e]133;A\a\]$ \[\e]133;B\a\]'; PS0='\e]133;C\a'
                         PROMPT_COMMAND='printf "\e]133;D;%s\a" $?'""")
    assert shell_run("echo hi; false", status=1) == "hi\n"
    shell_run("true")
    assert commands("command", "exitCode") == [("echo hi; false", 1), ("true", 0)]


@pytest.mark.parametrize("shell", SHELLS)
def test_marks_survive_reading_the_start_up_file_again(shell):
    start(shell, rc=BUSY_PROMPTS[shell])
    shell_run(f"source {RC[shell]}")
    assert shell_run("echo hi; false", status=1) == "hi\n"


@pytest.mark.parametrize("words, read", [
    ("bash", "bashrc"), ("bash -i", "bashrc"), ("bash --norc", ""), ("bash -l", "bash_profile"),
    ("bash --noprofile --login", ""), ("bash --rcfile other", "other"), ("env A=1 bash -O extglob", "bashrc"),
    ("zsh", "zshenv zshrc"), ("zsh -l", "zshenv zprofile zshrc"), ("zsh -f", ""), ("zsh -fi", ""),
    ("env ZDOTDIR=dots zsh", "dots")])
def test_the_same_start_up_files_are_read(words, read):
    Path("dots").mkdir()
    for name in (".bashrc", ".bash_profile", ".profile", "other", ".zshenv", ".zprofile", ".zshrc"):
        Path(name).write_text(f'READ="$READ {name.lstrip(".")}"\n')
    Path("dots/.zshrc").write_text("READ=dots\n")
    run("record", "-d", "--name", "s", "--", *words.split())
    assert shell_run("echo x $READ").split() == ["x", *read.split()]
    leaked = shell_run("env | grep -E '^(TTYREEL_SHELL|ENV=|HISTFILE=|ZDOTDIR=/)'", status=None)
    assert leaked == ""
    if "bash" in words:
        assert shell_run("shopt -qo posix || echo ${HISTFILE##*/}") == ".bash_history\n"


@pytest.mark.parametrize("command", [["bash", "-c", "echo $-"], ["bash", "-ec", "echo $-"], ["bash", "script"],
                                     ["zsh", "script"], ["fish", "-c", "echo hi"]])
def test_a_shell_that_is_not_interactive_is_left_alone(command):
    Path("script").write_text("echo ran $TTYREEL_SHELL_FILES\n")
    run("record", "-o", "out.cast", "--", *command)
    assert "\x1b]133" not in output_of("out.cast") and not Path("store/shell").exists()


def test_without_marks_run_says_why():
    start("bash", flags=["--no-shell-marks"])
    assert "--no-shell-marks" in refusal("ctl", "run", "s", "touch ran", status=125)
    assert not Path("ran").exists()


def test_run_times_out_and_the_next_waits_its_turn():
    start("bash")
    reply = json.loads(shell_run("echo early; until [ -e go ]; do sleep 0.05; done", "--timeout", "2", "--json",
                                 status=124))
    assert (reply["output"], reply["status"], reply["timedOut"]) == ("early\n", None, True)
    assert "nothing was sent" in run("ctl", "run", "s", "touch ran", "--timeout", "0.2", status=124).err
    Path("go").touch()
    reply = json.loads(shell_run("ls ran 2>/dev/null; sleep 0.2; (exit 4)", "--json", status=4))
    assert (reply["output"], reply["status"]) == ("", 4) and reply["durationMs"] >= 150


def test_runs_at_once_each_get_their_own_output():
    start("bash")
    callers = [subprocess.Popen([BIN / "reel-ctl", "run", "s", f"echo {i}; (exit {i})"], stdout=subprocess.PIPE)
               for i in range(6)]
    assert [(c.communicate()[0], c.returncode) for c in callers] == [(b"%d\n" % i, i) for i in range(6)]


@pytest.mark.parametrize("shell", SHELLS)
def test_an_unfinished_line_is_cancelled(shell):
    start(shell)
    assert "not closed" in refusal("ctl", "run", "s", "echo 'open", status=125)
    assert shell_run("echo fine") == "fine\n"


def test_run_never_types_into_something_else():
    start("bash")
    shell_run("(sleep 0.2; echo from the job) & disown")
    ctl("wait", "s", "--for", "from the job$", "--new")
    assert shell_run("echo after") == "after\n"
    press("rm -rf ")
    assert "text at the prompt" in refusal("ctl", "run", "s", "echo x", status=125)
    press(["ctrl-c"], "less /etc/passwd", ["enter"])
    assert "reads keys" in refusal("ctl", "run", "s", "echo x", status=125)


def test_own_failures_of_run_are_125():
    assert "no session" in refusal("ctl", "run", "nobody", "true", status=125)
    assert "TEXT" in refusal("ctl", "run", "nobody", status=125)
    assert "nothing to run" in refusal("ctl", "run", "nobody", " ", status=125)


def test_run_in_a_script():
    steps = ["run 'echo one'", "run false", "run 'echo two'"]
    done = run("record", "--headless", *(word for step in steps for word in ("--step", step)), "--", "bash", "--norc")
    assert done.out == "one\ntwo\n"
    run("record", "--headless", "--step", "run 'sleep 60' --timeout 0.5", "--", "bash", "--norc", status=1)


def test_run_over_mcp_is_brief_and_masked():
    start("bash")
    Path("token").write_text(f"{TOKEN}\n" + "filler\n" * 2000 + f"{TOKEN[8:30]}\n")
    lines = ["echo hi", "echo no; false", "cat token | uniq; cat token >/dev/null", "cat token"]
    calls = [{"jsonrpc": "2.0", "id": i, "method": "tools/call",
              "params": {"name": "run", "arguments": {"name": "s", "data": line}}} for i, line in enumerate(lines)]
    replies = ctl("mcp", stdin="".join(json.dumps(call) + "\n" for call in calls).encode()).splitlines()
    texts = [json.loads(reply)["result"]["content"][0]["text"] for reply in replies]
    assert texts[:2] == ["hi\n", "no\n[status 1]"]
    assert all("filler" in text and TOKEN[10:24] not in text for text in texts[2:])


def test_sections_of_a_recorded_run_become_markers():
    script = r"echo ::group::Build; echo a; echo ::endgroup::; printf 'section_start:1:test\r\033[0KTest\nb\n'"
    run("record", "-o", "out.cast", "--", "sh", "-c", script)
    assert [marker["label"] for marker in replay_json("out.cast", "--info")[0]["markers"]] == ["Build", "test"]
    assert [(c["kind"], c["command"]) for c in replay_json("out.cast", "--commands")] == [
        ("section", "Build"), ("section", "test")]
    assert replay("out.cast", "--command", 1) == "a\n"


@pytest.mark.parametrize("view, first, second", [
    (["--transcript"], "one", "two"), (["--grep", "^(one|two)"], "one", "two"),
    (["--commands"], "echo one", "echo two"), (["--events"], "echo one", "echo two")])
@pytest.mark.parametrize("masks", [False, True])
def test_follow_prints_as_it_comes(view, first, second, masks):
    start("bash")
    shell_run("echo one")
    with open("followed", "w") as out:
        follower = subprocess.Popen([BIN / "reel-replay", "s", "--follow", *view, *["--redact-secrets"] * masks],
                                    stdout=out, stdin=subprocess.PIPE)
    follower.stdin.write(b"touch typed\n")
    follower.stdin.flush()
    eventually(lambda: first in Path("followed").read_text())
    shell_run(f"echo two {TOKEN[:12]}\\c >/dev/null; printf 'two {TOKEN[:9]}'; sleep 1; echo {TOKEN[9:]} # {TOKEN}")
    eventually(lambda: second in Path("followed").read_text())
    assert follower.poll() is None
    shell_run("exit 0")
    assert follower.wait(30) == 0 and not Path("typed").exists()
    follower.stdin.close()
    followed = Path("followed").read_text()
    assert (TOKEN in followed) != masks and not (masks and f"two {TOKEN[:9]}\n" in followed)
    if not masks and view[0] != "--grep":
        assert followed == replay("s", *view)
