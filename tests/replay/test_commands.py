"""Commands, sections and errors, as they are read from recordings."""

from pathlib import Path

import pytest
from recordings import PROMPT, four_commands, osc, shell_cast
from tools import CELL_H, TOKEN, cast, gif_frames, output_of, refusal, replay, replay_json, run, snap


def texts(recording, *args):
    return [command["command"] for command in replay_json(recording, "--commands", *args)]


def test_commands_as_json_and_for_people():
    assert replay_json(four_commands(), "--commands")[2] == {
        "n": 3, "kind": "command", "command": "test", "cwd": "/work/2", "start": 21, "duration": 8.5, "exitCode": 1,
        "outcome": "failed", "inferred": False, "parent": None}
    assert replay(four_commands(), "--commands").splitlines()[:2] == [
        "in /work/0", "   1        1.000  exit 2      3.0s  make"]
    assert texts(four_commands(), "--from", 5, "--to", 25) == ["ls", "test"]


def test_choosing_a_command():
    assert replay(four_commands(), "--command", 2) == "a.c\n"
    assert replay(four_commands(), "--command", "last") == ""
    assert replay(four_commands(), "--command", "failed").splitlines()[::40] == ["case 0", "2 failed"]
    assert "the last is 4" in refusal("replay", four_commands(), "--command", 5, status=1)
    assert "expected a number" in refusal("replay", four_commands(), "--command", 0)
    assert "no command failed" in refusal("replay", shell_cast(("ls", "", 0, 0)), "--command", "failed", status=1)
    assert "none was entered" in refusal("replay", shell_cast(), "--commands", status=1)


def test_positions_of_commands():
    assert replay(four_commands(), "--at", "command-start:2").splitlines()[-2:] == ["a.c:1: error: no", "$ ls"]
    assert replay(four_commands(), "--at", "command:2").splitlines()[-2:] == ["$ ls", "a.c"]
    assert replay_json(four_commands(), "--at", "-1s:command:failed")[0]["time"] == 28.5
    assert "invalid position" in refusal("replay", four_commands(), "--at", "command:x")


def test_a_command_that_never_ended():
    name = cast(PROMPT, "sleep 9\r\n" + osc("133;C"), "zzz\r\n")
    assert [(c["duration"], c["exitCode"], c["cwd"]) for c in replay_json(name, "--commands")] == [(None, None, None)]
    assert replay(name, "--command", "last") == "zzz\n"
    assert replay_json(name, "--at", "command:1")[0]["time"] == 2


@pytest.mark.parametrize("typed, text", [
    ("lx\b \bs -l\r\n", "ls -l"),
    ("ls\x1b[90m -suggested\x1b[m\x1b[11D\x1b[K\r\n", "ls"),
    ("echo " + "x" * 70 + "\r\n", "echo " + "x" * 70),
    ("\x1b[36Gright\x1b[3Gls\r\n", "ls"),
    ("for i in 1\r\n" + osc("133;A;k=s") + "for> " + osc("133;B") + "do :; done\r\n", "for i in 1\ndo :; done"),
    ("echo a \\\r\n> b\r\n", "echo a \\\nb"),
    ("\r\x1b[K(search)`l': ls\r\x1b[K" + PROMPT + "ls\r\n", "ls"),
    ("x\r\n" + osc(r"633;E;echo a\x3bb\\;nonce"), "echo a;b\\")])
def test_the_line_is_read_from_the_screen_unless_it_is_told(typed, text):
    assert texts(cast(PROMPT, typed + osc("133;C"), osc("133;D;0"))) == [text]


def test_marks_of_vs_code():
    name = cast(osc("633;P;Cwd=/a\\x3bb") + osc("633;A") + "$ " + osc("633;B"), "ls\r\n" + osc("633;C"), "out\r\n",
                osc("633;D;2"))
    assert [(c["command"], c["cwd"], c["exitCode"]) for c in replay_json(name, "--commands")] == [("ls", "/a;b", 2)]


def test_a_told_command_cannot_act_on_a_terminal():
    name = cast(PROMPT, osc("133;C;cmdline_url=a%1B]0;x%07%FF%0Ab"), osc("133;D;1"))
    for view in ("--commands", "--info"):
        assert "a\\x1b]0" in replay(name, view)
        assert "\x1b" not in replay(name, view)


def test_sections_nest_and_groups_do_not():
    def gitlab(verb, name):
        return f"section_{verb}:1:{name}\r\x1b[0K\r\n"
    name = cast(gitlab("start", "job"), "::group::a\r\n", "in a\r\n", "::group::b\r\n", "in b\r\n",
                gitlab("end", "job"), "::endgroup::\r\nafter\r\n")
    assert [(c["command"], c["start"], c["duration"]) for c in replay_json(name, "--commands")] == [
        ("job", 0, 5), ("a", 1, 2), ("b", 3, 2)]
    assert replay(name, "--command", 2) == "in a\n"
    assert replay_json(name, "--at", "marker:B")[0]["time"] == 3


def test_a_picture_has_the_line_and_all_the_output():
    picture = snap(four_commands(), "--command", "failed")
    lines = ["$ test", *(f"case {i}" for i in range(40)), "2 failed"]
    assert picture.height == 42 * CELL_H
    assert picture.tobytes() == snap(cast("\r\n".join(lines), size=(40, 42), name="tall.cast"), "--no-cursor").tobytes()


def test_too_much_output_for_a_picture():
    name = shell_cast(("yes", "y\n" * 5000, 0, 1))
    assert "more than 780 rows" in refusal("snap", name, "--command", 1, "-o", "a.png")
    assert snap(name, "--command", 1, "--crop", "0,0,40x3").height == 3 * CELL_H


def test_a_clip_of_a_command():
    name = cast((0, PROMPT), (1, "a\r\n" + osc("133;C")), (4, "b\r\n" + osc("133;D;0") + PROMPT), (6, "later"))
    run("export", name, "--command", 1, "-o", "a.gif", "--hold", 1)
    assert sum(delay for _, delay, _ in gif_frames("a.gif")) == 400
    run("export", four_commands(), "--command", 2, "-o", "clip.cast")
    assert replay("clip.cast").splitlines()[-2:] == ["$ ls", "a.c"]
    assert [(c["command"], c["exitCode"]) for c in replay_json("clip.cast", "--commands")] == [("ls", 0)]


def test_exported_casts_keep_the_marks_masked():
    name = cast(osc(f"7;file://h/{TOKEN}") + PROMPT, "x\r\n" + osc(f"133;C;cmdline_url=login {TOKEN}"),
                "error: bad\r\n" + osc("133;D;1") + PROMPT, f"echo {TOKEN}\r\n" + osc("133;C"), f"{TOKEN}\r\n",
                osc("133;D;0"), size=(80, 6))
    run("export", name, "-o", "out.cast")
    assert TOKEN[4:20] not in output_of("out.cast")
    assert replay_json("out.cast", "--commands") == replay_json(name, "--commands", "--redact-secrets")
    assert texts("out.cast")[0].startswith("login ***")


@pytest.mark.parametrize("view", [["--info"], ["--command", 2], ["--diff", "other.cast"]])
def test_every_view_masks(view):
    cast("nothing", name="other.cast")
    name = cast(osc("133;C;cmdline_url=" + TOKEN), f"error: {TOKEN}\r\n" + osc("133;D;1") + PROMPT,
                "x\r\n" + osc("133;C"), f"{TOKEN[3:30]}\r\n", size=(80, 6))
    shown = replay(name, *view, "--redact-secrets", status=None)
    assert "****" in shown and TOKEN[4:20] not in shown


def test_info_leads_with_what_failed():
    report = replay(four_commands(), "--info")
    assert report.index("2 failed") < report.index("a.c:1: error: no\nIn `make`, status 2") < report.index("Outcome")
    assert report[report.index("Outcome"):].splitlines()[:9] == [
        "Outcome:  unknown: no exit was recorded; 2 of 4 commands failed", "", "Failed:",
        "   1        1.000  exit 2      3.0s  make", "   3       21.000  exit 1      8.5s  test", "",
        "Slowest:", "   3       21.000  exit 1      8.5s  test", "   1        1.000  exit 2      3.0s  make"]
    assert "Duration: 1m 12s\n" in replay(cast((72.31, "x")), "--info")


def first_error(line):
    return replay_json(cast(f"start\r\n{line}\r\nend\r\n"), "--info")[0]["firstError"]


@pytest.mark.parametrize("line", [
    "src/a.c:3:1: error: expected ';'", "error[E0308]: mismatched types", "a.ts(1,2): error TS2304: no name",
    "make: *** No rule to make target 'x'.  Stop.", "fatal: not a git repository",
    "panic: runtime", "thread 'main' panicked at a.rs", "npm ERR! code 1", "[ERROR] COMPILATION", "CRITICAL x",
    "--- FAIL: TestA (0.00s)", "FAILED a.py::test", "E   assert 1 == 2", "ValueError: x", "Exception in thread a",
    "java.lang.NullPointerException", "Segmentation fault",
    "Aborted (core dumped)", "a.o: undefined reference to `f'", "sh: x: command not found",
    "cat: a: No such file or directory", "a: Permission denied", "Connection refused", "No space left on device",
    "Out of memory", "connect ECONNREFUSED", "ETIMEDOUT", "listen EADDRINUSE", "open ENOENT", "open EACCES",
    "= 3 failed, 2 passed =", '{"level":"error"}', "level=fatal msg=x", "Build failed",
    "x" * 37 + " error: across the edge"])
def test_lines_that_look_like_errors(line):
    assert first_error(line) == {"time": 0, "line": line}


@pytest.mark.parametrize("line", [
    "0 errors, 0 warnings", "5 passed, 0 failed", "cc -Werror -c error.c", "Compiling thiserror v1.0",
    "test_error_handling PASSED", "test ValueError: raised ... ok", "# FAIL:  0", "# ERROR: 0", "LOG_LEVEL=ERROR",
    "std::error::Error", "a.c: warning: Failed to inline", "-DFAIL_FAST"])
def test_lines_that_do_not(line):
    assert first_error(line) is None


def test_a_typed_line_is_no_error():
    assert replay_json(shell_cast(("grep error: log", "", 0, 0)), "--info")[0]["firstError"] is None


def test_the_index_changes_no_command_and_no_error(monkeypatch):
    filler = "".join(f"line {i:060}\n" for i in range(9000))
    commands = [(f"step {i}", filler + (f"error: {i}\n" if i % 7 == 3 else ""), i % 5, 2) for i in range(30)]
    name = shell_cast(*commands, size=(80, 6))
    views = (["--commands"], ["--info"], ["--command", 18], ["--at", "command-start:failed"])
    answers = [[replay(name, *view) for view in views] for _ in range(2)]
    assert any(Path("store/index").iterdir())
    monkeypatch.setenv("TTYREEL_INDEX", "0")
    assert answers == [[replay(name, *view) for view in views]] * 2
    assert "error: 3\n" in answers[0][1] and "error: 24\n" in answers[0][1]


def test_the_transcript_of_a_recorded_tmux():
    run("record", "-o", "out.cast", "--headless", "--size", "40x6", "--", "tmux", "-S", "socket", "-f", "/dev/null",
        "new", "sleep 0.5; for i in $(seq 20); do echo line $i; sleep 0.05; done; sleep 0.3")
    plain = run("replay", "out.cast", "--transcript")
    assert plain.out == "[exited]\n" and "--alt-screen" in plain.err
    lines = replay("out.cast", "--transcript", "--alt-screen").splitlines()
    assert [line for line in lines if line.startswith("line")] == [f"line {i}" for i in range(1, 21)]
    assert lines[-1] == "[exited]"


def test_a_run_of_one_command():
    run("record", "--name", "s", "--", "sh", "-c", "echo boom; exit 2", status=2)
    assert [(c["n"], c["command"], c["exitCode"]) for c in replay_json("s", "--commands")] == [
        (1, "sh -c 'echo boom; exit 2'", 2)]
    assert replay("s", "--command", "failed") == "boom\n"
    run("record", "--name", "s", "--", "sh", "-c", "echo ::group::a; echo ::endgroup::; echo boom; exit 2", status=2)
    assert texts("s") == ["a"] and replay("s", "--command", "failed").endswith("::\nboom\n")


@pytest.mark.parametrize("line, status, outcome", [
    ("sleep 9", 130, "interrupted"), ("git log", 141, "interrupted"), ("grep x a", 1, "no-match"),
    ("cat a|sudo grep 'x|y'", 1, "no-match"), ("git grep x", 1, "no-match"), ("grep x missing", 2, "failed"),
    ("make && grep x a", 1, "failed"), ("grep x a | make", 1, "failed"), ("make grep", 1, "failed")])
def test_what_is_no_failure(line, status, outcome):
    name = shell_cast((line, "", status, 0))
    assert replay_json(name, "--commands")[0]["outcome"] == outcome
    assert replay_json(name, "--info")[0]["failedCount"] == (outcome == "failed")


@pytest.mark.parametrize("sent, text", [
    (r'echo\ \"a\ b\"', 'echo "a b"'), (r"$'echo \'\303\251\'\nls'", "echo 'é'\nls"), (r"'a \n b'", r"a \n b"),
    ("echo 'a b'", "echo 'a b'")])
def test_kitty_quotes_the_command(sent, text):
    assert texts(cast(osc("133;A") + "$ ", osc(f"133;C;cmdline={sent}"))) == [text]
