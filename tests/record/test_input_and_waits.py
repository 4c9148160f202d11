"""The pace of input, settling, and waits for what follows input."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from sessions import BASH, ask, connect, logged, reply, session, stored, tool_text
from tools import TOKEN, ctl, eventually, gif_frames, refusal, replay, run

# Notes each read, and how long after the one before it came.
READER = """
import json, os, time, tty
tty.setraw(0)
os.write(1, b"ready")
reads, last = [], time.monotonic()
while (data := os.read(0, 999)) != b".":
    reads.append((data.decode(), time.monotonic() - last))
    last = time.monotonic()
    time.sleep(0.01)
json.dump(reads, open("reads", "w"))
"""


def reads_after(*steps):
    steps = ["wait --for ready", *steps, "keys .", "wait --exit"]
    run("record", *(word for step in steps for word in ("--step", step)), "--", sys.executable, "-c", READER)
    return json.loads(Path("reads").read_text())


@pytest.mark.parametrize("steps", [["keys escape j"], ["keys escape", "keys j"], ["keys escape", "send j --no-enter"]])
def test_escape_stands_alone(steps):
    (first, _), (second, gap) = reads_after(*steps)
    assert (first, second) == ("\x1b", "j") and gap > 0.1


@pytest.mark.parametrize("before, after, pasted", [("l", "h", "\x1b[200~hi\x1b[201~"), ("h", "l", "hi")])
def test_paste_is_in_the_mode_that_the_key_before_it_chose(before, after, pasted):
    program = f"""import os, time, tty; tty.setraw(0); os.write(1, b"\\033[?2004{before}ready"); os.read(0, 1)
time.sleep(0.05); os.write(1, b"\\033[?2004{after}"); open("pasted", "wb").write(os.read(0, 99))"""
    steps = ["wait --for ready", "keys i", "paste hi", "wait --exit"]
    run("record", *(word for step in steps for word in ("--step", step)), "--", sys.executable, "-c", program)
    assert Path("pasted").read_text() == pasted


@pytest.mark.parametrize("steps", [["send hi"], ["paste hi", "keys enter"], ["type 'hi\n' --delay 0"]])
def test_enter_is_no_part_of_a_burst(steps):
    (first, _), (second, gap) = reads_after(*steps)
    assert (first, second) == ("hi", "\r") and gap > 0.12


def test_each_key_is_one_read():
    assert [data for data, _ in reads_after("keys down a --repeat 3")] == ["\x1b[B", "a"] * 3


def test_client_that_leaves_loses_no_input():
    session("stty raw -echo; echo ready; head -c 6 >got")
    ctl("wait", "s", "--for", "ready")
    with connect() as client:
        client.write(b'{"op":"send","data":"a"}\n' * 3)
    ctl("wait", "s", "--exit", "--timeout", 20)
    assert Path("got").read_bytes() == b"a\r" * 3


def test_escape_leaves_fzf():
    session("seq 5 | fzf; echo left $?; cat")
    ctl("wait", "s", "--for", "5/5")
    # A late redraw would pass for its answer to Escape.
    ctl("wait", "s", "--stable", "500ms")
    ctl("keys", "s", "escape", "j")
    ctl("wait", "s", "--for", "left 130")


def test_interrupt_passes_input_that_is_not_read():
    session("stty -icanon; echo ready; sleep 600")
    ctl("wait", "s", "--for", "ready")
    ctl("keys", "s", "a", "b", "c", "ctrl-c")
    assert reply("wait", "s", "--exit", "--timeout", 8)["exitCode"] == 130


def test_key_is_spelled_for_the_modes_that_it_meets():
    session("stty raw -echo; printf '\\033[>1uready'; head -c 1 >enter; printf '\\033[<u'; head -c 1 >got")
    ctl("wait", "s", "--for", "ready")
    ctl("keys", "s", "enter", "ctrl-c", "--delay", "300ms")
    ctl("wait", "s", "--exit")
    assert Path("got").read_text() == "\x03"


def test_key_that_a_terminal_lacks_sends_nothing():
    session("cat")
    assert "kitty" in refusal("ctl", "keys", "s", "a", "ctrl-1")
    assert "limited" in refusal("ctl", "keys", "s", "a", "--repeat", 2_000_000)
    assert ctl("send", "s", "b", "--settle") == "b\nb\n"


SHELLS = {"bash": ["bash", "--norc"], "zsh": ["zsh", "-f"], "fish": ["fish", "--no-config"], "sh": ["sh", "-i"],
          "unmarked bash": ["sh", "-c", "bash --norc"], "unmarked zsh": ["sh", "-c", "zsh -f"],
          "bash in script": ["script", "-qc", "bash --norc", "/dev/null"]}


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("way", ["send", "type", "wrapped", "ahead"])
def test_since_input_meets_the_output_and_not_the_echo(shell, way, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    run("record", "-d", "--name", "s", "--size", "60x10", "--", *SHELLS[shell])
    ctl("wait", "s", "--prompt")
    line = "sleep 0.3; " + ("true " + "x" * 70 + "; ") * (way == "wrapped") + "touch ran; echo DONE"
    for _ in range(2):
        Path("ran").unlink(missing_ok=True)
        if way == "ahead":
            ctl("send", "s", "sleep 0.4")
            ctl("sleep", 0.1)
        if way == "type":
            ctl("type", "s", line, "--delay", "2ms")
        ctl(*(["keys", "s", "enter"] if way == "type" else ["send", "s", line]))
        result = reply("wait", "s", "--since-input", "--for", "DONE")
        assert Path("ran").exists() and result["matched"]["line"].endswith("DONE"), result["lines"]
        ctl("wait", "s", "--prompt")


@pytest.mark.parametrize("shell", ["bash", "unmarked bash", "bash in script"])
def test_since_input_leaves_out_text_typed_ahead_and_redrawn_on_its_row(shell):
    run("record", "-d", "--name", "s", "--", *SHELLS[shell])
    ctl("wait", "s", "--prompt")
    ctl("send", "s", "echo bu''sy; until [ -e go ]; do sleep 0.05; done")
    ctl("wait", "s", "--for", "busy")
    ctl("type", "s", "echo '$ DONE'", "--delay", 0)
    ctl("wait", "s", "--for", "DONE'")
    Path("go").touch()
    ctl("wait", "s", "--for", "DONE.*DONE'")
    ctl("wait", "s", "--since-input", "--for", "DONE", "--timeout", 0.2, status=1)


def test_since_input_leaves_out_a_line_from_history():
    run("record", "-d", "--name", "s", *BASH)
    ctl("run", "s", "sleep 0.3; echo DONE")
    ctl("send", "s", "sleep 0.5")
    ctl("sleep", 0.1)
    ctl("keys", "s", "up", "up", "enter")
    assert reply("wait", "s", "--since-input", "--for", "DONE")["matched"]["line"] == "DONE"
    ctl("send", "s", "(sleep 0.3; echo LATE) &")
    assert reply("wait", "s", "--since-input", "--for", "LATE")["matched"]["line"] == "$ LATE"


def test_since_input_keeps_what_has_gone():
    session("echo 1234; read a; seq 5000; printf 'brief\\r\\033[K'; echo over; cat")
    ctl("wait", "s", "--prompt")
    ctl("send", "s", "go")
    ctl("wait", "s", "--for", "over")
    ctl("wait", "s", "--since-input", "--for", "^17$", "--for", "brief", "--all", "--timeout", 0)
    ctl("wait", "s", "--since-input", "--for", "go", "--timeout", 0.1, status=1)
    ctl("send", "s", "twice")
    assert ctl("wait", "s", "--since-input", "--for", "twice").endswith("twice\ntwice\n")
    ctl("wait", "s", "--since-input", "--for", "over", "--timeout", 0.1, status=1)


def test_since_input_after_a_flood():
    session("echo early; read a; seq 400000; read b; cat")
    ctl("wait", "s", "--prompt")
    assert ask(client := connect(), b'{"op":"send","data":""}\n{"op":"wait","sinceInput":true,"pattern":"^350000$"}')
    assert json.loads(client.readline())["met"]
    ctl("wait", "s", "--prompt")
    ctl("wait", "s", "--since-input", "--for", "^17$", "--for", "^399500$", "--all", "--timeout", 0)
    ctl("wait", "s", "--since-input", "--for", "early", "--timeout", 0, status=1)


def test_since_input_on_a_run_that_has_ended():
    session("echo before; read a; seq 5000")
    ctl("wait", "s", "--prompt")
    ctl("send", "s", "typed")
    eventually(lambda: ctl("list") == "")
    assert reply("wait", "s", "--since-input", "--for", "^(1)7$")["matched"]["captures"] == ["1"]
    ctl("wait", "s", "--since-input", "--for", "before|typed", status=1)


def test_several_patterns():
    session("echo port 8080 open; read a; echo FAILED x; echo passed; cat")
    assert reply("wait", "s", "--for", "never", "--for", r"port (\d+)( shut)?")["matched"] == {
        "pattern": r"port (\d+)( shut)?", "text": "port 8080", "captures": ["8080", None], "line": "port 8080 open"}
    ctl("wait", "s", "--for", "never", "--for", "port", "--all", "--timeout", 0.1, status=1)
    ctl("wait", "s", "--gone", "never", "--gone", "port", "--all", "--timeout", 0.1, status=1)
    assert reply("wait", "s", "--cursor", "0,1")["reason"] == "cursor"
    ctl("wait", "s", "--cursor", "1,1", "--timeout", 0.1, status=1)
    ctl("send", "s", "")
    failed = reply("wait", "s", "--for", "passed", "--fail-on", "FAILED .", status=1)
    assert (failed["reason"], failed["met"], failed["matched"]["text"]) == ("fail", False, "FAILED x")
    assert "X,Y" in refusal("ctl", "wait", "s", "--cursor", "3")
    assert not ask(connect(), {"op": "wait", "pattern": ["a", 1]})["ok"]


@pytest.mark.parametrize("has_ended", [False, True])
def test_match_is_masked(has_ended):
    session(f"echo é {TOKEN} end; cat")
    ctl("wait", "s", "--for", "end")
    if has_ended:
        ctl("kill", "s")
    matched = reply("wait", "s", "--for", r"_.(\w{4})\w+ (end)", "--redact-secrets")["matched"]
    assert matched["captures"] == ["****", "end"] and TOKEN[5:9] not in json.dumps(matched["line"] + matched["text"])


def test_settle():
    run("record", "-d", "--name", "s", *BASH)
    before = reply("wait", "s", "--prompt")["revision"]
    result = reply("send", "s", "sleep 0.8; echo $((6 * 7))", "--settle")
    assert result["lines"][1:3] == ["42", "$"] and result["changed"] and result["settled"]
    assert result["revision"] > before
    unchanged = reply("keys", "s", "right", "--settle")
    assert (unchanged["changed"], unchanged["settled"], unchanged["revision"]) == (False, True, result["revision"])
    assert tool_text("send", name="s", data="echo $((2 * 4))", settle=True) == "8\n$\n[status 0]"
    restless = reply("send", "s", "while sleep 0.02; do echo $RANDOM; done", "--settle", "--timeout", 1)
    assert restless["changed"] and not restless["settled"]


def test_settle_waits_for_a_shell_behind_a_relay():
    session("script -qc 'bash --norc' /dev/null")
    ctl("wait", "s", "--prompt")
    assert "\n42\n" in ctl("send", "s", "sleep 0.8; echo $((6 * 7))", "--settle", "--timeout", 60)


def test_settle_waits_for_what_comes_of_silent_work():
    session("printf 'Go? '; read a; sleep 1; stty raw; sleep 0.1; echo result; cat")
    ctl("wait", "s", "--prompt")
    assert "result" in ctl("send", "s", "y", "--settle", "--timeout", 60)


def test_settle_waits_for_the_echo_of_enter():
    Path("link.py").write_text("""import os, select, tty
tty.setraw(0)
os.write(1, b"far$ ")
while select.select([0], [], []):
    keys = os.read(0, 99)
    os.write(1, keys.replace(b"\\r", b""))
    if b"\\r" in keys:
        select.select([0], [], [], 0.6)
        os.write(1, b"\\r\\nanswered\\r\\nfar$ ")
""")
    session("python3 link.py")
    ctl("wait", "s", "--prompt")
    assert "answered" in ctl("send", "s", "ask", "--settle", "--timeout", 60)


def test_repainting_is_no_change():
    session("stty raw -echo; while sleep 0.02; do printf '\\rsame'; done")
    ctl("wait", "s", "--for", "same")
    result = reply("keys", "s", "a", "--settle")
    assert result["settled"] and not result["changed"]


def test_mark_after_input_has_the_result():
    run("record", "--step", "wait --prompt", "--step", "type 'sleep 0.3; echo $((6 * 7))' --delay 0",
        "--step", "keys enter", "--step", "mark s", *BASH)
    assert "\n42\n" in replay("--at", "marker:s")


def test_clip_lasts_through_a_final_sleep():
    run("record", "--step", "wait --for a", "--step", "sleep 4", "--", "sh", "-c", "echo a; cat")
    run("export", "-o", "a.gif")
    assert sum(delay for _, delay, _ in gif_frames("a.gif")) >= 400
    run("export", "-o", "a.gif", "--hold", 1)
    assert sum(delay for _, delay, _ in gif_frames("a.gif")) < 300


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_cwd_of():
    Path("a b").mkdir()
    run("record", "-d", "--name", "s", *BASH)
    ctl("run", "s", "cd 'a b'")
    assert run("record", "--cwd-of", "s", "pwd").out.strip() == str(Path("a b").resolve())
    assert "nobody" in refusal("record", "--cwd-of", "nobody", "pwd", status=125)


def test_no_log_keeps_no_files():
    run("record", "--name", "s", "echo", "older")
    session("cat", "--no-log")
    assert ctl("send", "s", "hi", "--settle") == "hi\nhi\n"
    ctl("kill", "s")
    assert len(list(Path("store/logs").glob("*.cast"))) == 1 and "was not a file" in refusal("ctl", "read", "s")
    assert not subprocess.run(["grep", "-rw", "hi", "store"], capture_output=True).stdout


def test_pause_key(tmux):
    assert "ctrl-p" in refusal("record", "--pause-key", "p", "true", status=125)
    tmux.start()
    tmux.enter("reel-record --name s --pause-key ctrl-p -- "
               "sh -c \"echo re''ady; read a; clear; echo ne''xt; head -n 1 >got\"")
    tmux.wait_for("ready")
    tmux("send-keys", "C-p", "hidden", "Enter")
    tmux.wait_for("next")
    tmux("send-keys", "C-p", "shown", "Enter")
    eventually(lambda: logged("exit"))
    assert Path("got").read_text() == "shown\n" and "hidden" not in stored("cast") and "shown" in replay("s")


def test_settling_says_that_the_program_is_still_working():
    run("record", "-d", "--name", "s", *BASH)
    ctl("wait", "s", "--prompt")
    done = run("ctl", "send", "s", "until [ -e go ]; do sleep 1; done", "--settle", "--json")
    assert [json.loads(done.out)[key] for key in ("settled", "working")] == [False, True]
    Path("go").touch()
    ctl("wait", "s", "--prompt")
    assert "still working" in run("ctl", "send", "s", "sleep 600", "--settle").err
    ctl("keys", "s", "ctrl-c", "--settle")
    assert "42" in ctl("send", "s", "sleep 2.5; echo $((6 * 7))", "--settle", "--timeout", 60)
