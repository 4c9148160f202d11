"""Live sessions, scripts and MCP."""

import base64
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from sessions import BASH, ask, connect, mcp, reply, session, stored, tool, tool_text
from tools import (TOKEN, cast, ctl, eventually, is_running, json_lines, measures_memory, refusal,
                   replay, replay_json, run, screen)


def test_python():
    assert run("record", "-d", "--name", "py", "--", sys.executable).out == "py\n"
    ctl("wait", "py", "--prompt")
    ctl("send", "py", "6 * 7")
    assert "\n42\n" in ctl("wait", "py", "--for", "^42$")
    run("snap", "py", "-o", "live.png")
    ctl("kill", "py")
    assert ctl("list") == "" and "\n42\n" in ctl("read", "py")
    assert (reply("info", "py")["alive"], reply("wait", "py", "--exit")["exitCode"]) == (False, 143)
    assert reply("wait", "py", "--for", "never", status=1)["reason"] == "exit"
    assert "ended" in refusal("ctl", "send", "py", "x")
    assert [(e["type"], e.get("source")) for e in replay_json("py", "--events")] == [
        ("start", None), ("wait", "cli"), ("send", "cli"), ("wait", "cli"), ("processes", None), ("kill", "cli"),
        ("exit", None)]


def test_less_follows_keys_and_resizes():
    session("seq 100 >text; exec less text", "--size", "30x10")
    ctl("wait", "s", "--for", "^9$")
    ctl("keys", "s", "down", "down")
    assert ctl("wait", "s", "--for", "^11$").startswith("3\n")
    ctl("resize", "s", "30x20")
    assert reply("wait", "s", "--for", "^21$")["rows"] == 20


def test_start_failure_is_reported():
    assert "no-such" in refusal("record", "-d", "no-such", status=127)
    assert "nobody" in refusal("ctl", "read", "nobody")
    assert "../x" in refusal("ctl", "read", "../x")


@pytest.mark.parametrize("modes, verb, sent", [
    ("", "keys up f5 C-c shift-tab alt-x ctrl-left ctrl-j é", "\x1b[A\x1b[15~\x03\x1b[Z\x1bx\x1b[1;5D\né"),
    ("[?1h", "keys up", "\x1bOA"),
    ("", "paste hi", "hi"),
    ("[?2004h", "paste hi", "\x1b[200~hi\x1b[201~"),
    ("", "paste a\nb\r\nc", "a\rb\rc"),
    ("", "keys a up --repeat 2 --delay 1ms", "a\x1b[Aa\x1b[A"),
    ("", "keys shift-enter", "\r"),
    ("[>4;2m", "keys shift-enter ctrl-a ctrl-1 a", "\x1b[27;2;13~\x1b[27;5;97~\x1b[27;5;49~a"),
    ("[>4;1m", "keys shift-enter ctrl-a", "\x1b[27;2;13~\x01"),
    ("[>1u", "keys shift-enter enter escape ctrl-c alt-x a", "\x1b[13;2u\r\x1b[27u\x1b[99;5u\x1b[120;3ua"),
    ("[>11u", "keys a", "\x1b[97u\x1b[97;1:3u"),
    ("[>1u\\033[<u", "keys escape", "\x1b"),
    ("[>1u\\033[?1049h", "keys shift-enter", "\r"),
    ("", "send hi", "hi\r"),
    ("", "type héllo --delay 5ms", "héllo"),
    ("[?1000h", "click 2 3", "\x1b[M #$\x1b[M##$"),
    ("[?1002;1006h", "drag 0 0 4 1", "\x1b[<0;1;1M\x1b[<32;5;2M\x1b[<0;5;2m"),
    ("[?1000;1006h", "scroll down 2 --x 0 --y 0", "\x1b[<65;1;1M" * 2),
])
def test_input_follows_modes(modes, verb, sent):
    session(f"stty raw -echo; printf '\\033{modes or '[m'}ready'; head -c {len(sent.encode()) + 1} >got")
    ctl("wait", "s", "--for", "ready")
    ctl("resize", "s", "80x24")
    assert "bogus" in refusal("ctl", "keys", "s", "a", "bogus")
    ctl(verb.split(" ")[0], "s", *verb.split(" ")[1:])
    ctl("send", "s", ".", "--no-enter")
    ctl("wait", "s", "--exit")
    assert Path("got").read_bytes() == sent.encode() + b"."


@pytest.mark.parametrize("mode, text", [("raw", b"0123456789" * 100_000), ("icanon", b"x" * 999_999 + b"\n")],
                         ids=["raw", "canonical"])
def test_large_paste_into_a_slow_reader(mode, text):
    session(f"stty {mode} -echo; echo ready; while [ ! -e go ]; do sleep 0.05; done; head -c 1000000 >got")
    ctl("wait", "s", "--for", "ready")
    ctl("paste", "s", "-", stdin=text)
    assert reply("info", "s")["alive"]
    Path("go").touch()
    ctl("wait", "s", "--exit")
    assert Path("got").read_bytes() == text


def test_paste_cannot_end_its_own_bracket():
    session("stty raw -echo; printf '\\033[?2004hready'; head -c 1 >got")
    ctl("wait", "s", "--for", "ready")
    assert "ends a paste" in refusal("ctl", "paste", "s", "a\x1b[201~rm -r b\n")
    ctl("send", "s", ".", "--no-enter")
    ctl("wait", "s", "--exit")
    assert Path("got").read_text() == "."


def test_waits():
    session("echo old; printf busy; read a; printf '\\033[H\\033[J'; while :; do printf '\\rsame'; sleep 0.02; done")
    assert reply("wait", "s", "--for", "OLD", "-i")["reason"] == "pattern"
    timed_out = run("ctl", "wait", "s", "--for", "old", "--new", "--timeout", "0.2", status=1)
    assert "timeout" in timed_out.err and "busy" in timed_out.out
    assert reply("wait", "s", "--idle", "0.1")["reason"] == "idle"
    ctl("send", "s", "")
    assert reply("wait", "s", "--gone", "busy")["reason"] == "gone"
    assert reply("wait", "s", "--for", "same", "--stable", "0.2", "--all")["reason"] == "stable"


def test_wait_misses_nothing_that_scrolls_past():
    run("record", "--step", "send go", "--step", "wait --for '^777$' --timeout 30",
        "--", "sh", "-c", "read a; seq 100000; sleep 600")
    assert [e["reason"] for e in replay_json("--events") if e["type"] == "wait"] == ["pattern"]


@pytest.mark.parametrize("flag", ["", "-e"], ids=["canonical", "line editor"])
def test_a_script_reads_no_output_between_an_input_and_its_wait(flag):
    Path("a.reel").write_text("".join(f"send {n}\nwait --new --for 'got {n}$' --timeout 30\n" for n in range(1000)))
    run("record", "--script", "a.reel", "--", "bash", "-c", f"while read {flag} -p '$ ' a; do echo got $a; done")
    assert "got 999" in replay()


def test_keep_and_scrollback():
    session("seq 100; exit 4", "--keep")
    assert reply("wait", "s", "--exit")["exitCode"] == 4
    assert "ended" in ctl("list")
    assert ctl("read", "s", "--scrollback").split() == [str(i) for i in range(1, 101)]
    ctl("kill", "s")
    assert ctl("list") == ""


def test_name_is_free_once_the_exit_is_reported():
    for _ in range(20):
        session("read a")
        assert ask(connect(), b'{"op":"send","data":""}\n{"op":"wait","exit":true}')["ok"]
        ctl("wait", "s", "--exit")
        assert screen("s", "--info")["live"] is False


def test_kill_ends_a_stubborn_group():
    session("trap '' TERM HUP; sleep 600 & echo $!; wait")
    pid = int(ctl("wait", "s", "--for", r"\d"))
    assert reply("kill", "s")["signal"] == "SIGKILL"
    eventually(lambda: not is_running(pid))


def test_secrets_stay_out_of_the_log():
    session("stty -echo; printf 'Password: '; read a; stty echo -icanon; echo; printf 'Next> '; cat >/dev/null")
    assert reply("wait", "s", "--prompt")["password"] is True
    ctl("keys", "s", "Q")
    ctl("send", "s", "hunter2")
    assert reply("wait", "s", "--for", "Next", "--prompt", "--all")["password"] is False
    ctl("type", "s", "swordfish", "--secret", "--delay", 0)
    ctl("send", "s", "public")
    log = stored("jsonl")
    assert "public" in log and not any(secret in log for secret in ("hunter2", "swordfish", '"Q"'))


def test_pause():
    run("record", "--step", "wait --prompt", "--step", "mark before", "--step", "pause",
        "--step", "send 'echo hidden; clear; echo shown$?'", "--step", "wait --for shown0",
        "--step", "sleep 2", "--step", "resume", "--step", "mark after", *BASH)
    assert "hidden" not in stored("cast") + stored("jsonl")
    assert (replay("--at", "marker:before"), replay("--at", "marker:after")) == ("$\n", "shown0\n$\n")
    before, after = (marker["time"] for marker in screen("--info")["markers"])
    assert after - before < 2


def test_script_file():
    Path("s.reel").write_bytes(b"\xef\xbb\xbf# set up\r\nwait --prompt\r\n\r\n"
                               b"type \"echo \\\"a  #b\\\"\" --delay 1ms  # why\r\nkeys enter\r\n"
                               b"wait --for '^a  #b$'\r\nread\r\n")
    assert "\na  #b\n" in run("record", "--headless", "--script", "s.reel", *BASH).out


@pytest.mark.parametrize("line", ["jump", "keys bogus", "wait --for (", "send 'open", "sleep soon", "attach"])
def test_script_is_checked_before_the_command_starts(line):
    Path("s.reel").write_text(f"sleep 0\n{line}\n")
    assert "s.reel, line 2" in refusal("record", "--script", "s.reel", "touch", "ran", status=125)
    assert not Path("ran").exists()


def test_failing_step_shows_the_screen():
    Path("s.reel").write_text("wait --for evidence\nwait --for never --timeout 0.1\n")
    failure = run("record", "--headless", "--script", "s.reel", "sh", "-c", "echo evidence; cat", status=1).err
    assert "line 2" in failure and failure.endswith("\nevidence\n")


def test_command_marks_its_own_recording():
    run("record", "sh", "-c", 'echo one; reel-ctl mark "$TTYREEL_SESSION" tests; echo two')
    assert replay("--at", "marker:tests") == "one\n"


def test_attach(tmux):
    session("printf '\\033[?1049hpainted\\n'; exec cat", "--size", "60x10")
    ctl("wait", "s", "--for", "painted")
    tmux.start()
    tmux.enter("reel-ctl attach s; echo over$?")
    tmux.wait_for("painted")
    tmux.enter("keystrokes")
    tmux.wait_for("keystrokes\nkeystrokes")
    tmux("send-keys", "C-]")
    tmux.wait_for("over0")
    assert tmux.state("#{alternate_on}") == "0" and reply("info", "s")["alive"]
    eventually(lambda: '"detach"' in stored("jsonl"))
    assert "keystrokes" not in stored("jsonl")


def test_socket_is_private_even_with_a_long_home(monkeypatch):
    monkeypatch.setenv("TTYREEL_HOME", str(Path("h" * 200).resolve()))
    session("cat")
    assert ask(connect(), {"op": "info"})["name"] == "s"
    assert Path(reply("info", "s")["socket"]).parent.stat().st_mode & 0o777 == 0o700


def test_socket_folder_that_others_can_enter_is_refused():
    os.makedirs("store/run")
    os.chmod("store/run", 0o755)
    assert "0700" in refusal("record", "-d", "cat", status=125)


def test_bad_requests_get_errors_and_the_connection_goes_on():
    session("cat")
    client = connect()
    for request in [b"nonsense", b"[1]", b'{"op":"info"} x', b"[" * 5000, b"\xff\0", b"x" * 17_000_000,
                    {"op": "fly"}, {"op": "send"}, {"op": "send", "data": 5}, {"op": "send", "data": "a\0b"},
                    {"op": "resize", "cols": 1e99, "rows": 5}, {"op": "wait", "pattern": "("},
                    {"op": "keys", "keys": [1]}, b'{"op":"keys","keys":["\xff"]}', {"op": "click", "x": 1, "y": 1}]:
        answer = ask(client, request)
        assert answer["ok"] is False and answer["error"]
    assert ask(client, {"op": "send", "data": "fine", "enter": True}) == {"ok": True}
    assert ask(client, {"op": "wait", "pattern": "FINE", "flags": "i"})["lines"][0] == "fine"


def test_stalled_and_vanished_clients_delay_nothing():
    session("read a; seq 600000; echo finished; cat")
    reader, viewer, partial, vanishing = (connect() for _ in range(4))
    for client, text in [(reader, b'{"op":"read"}\n' * 5000), (viewer, b'{"op":"attach"}\n'),
                         (partial, b'{"op":'), (vanishing, b'{"op":"wait","pattern":"never"}\n')]:
        client.write(text)
        client.flush()
    vanishing.close()
    ctl("send", "s", "")
    assert "finished" in ctl("wait", "s", "--for", "finished")


def test_viewer_that_falls_behind_skips_to_the_present():
    session("read a; seq 1500000; echo finished; cat", "--size", "20x5")
    viewer = connect()
    assert ask(viewer, {"op": "attach"})["ok"]
    ctl("send", "s", "")
    present = ctl("wait", "s", "--for", "finished")
    seen = b""
    while b"finished" not in seen:
        seen += viewer.read1()
    assert len(seen) < 4_000_000
    assert replay(cast(seen.decode(), size=(20, 5))) == present


def test_many_sessions_and_clients():
    names = {run("record", "-d", "cat").out.strip() for _ in range(49)}
    session("cat")
    assert {entry["name"] for entry in json_lines(ctl("list", "--json"))} == names | {"s"} and len(names) == 49
    clients = [connect() for _ in range(20)]
    for client in clients:
        client.write(b'{"op":"wait","pattern":"go"}\n')
        client.flush()
    ctl("send", "s", "go")
    assert {json.loads(client.readline())["reason"] for client in clients} == {"pattern"}


@measures_memory
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_idle_session_sleeps_in_little_memory():
    session("yes $(seq 40) | head -n 5000; echo pid $PPID; cat")
    pid = ctl("wait", "s", "--for", r"pid \d+").split()[-1]

    def status(key):
        return int(Path(f"/proc/{pid}/status").read_text().split(f"\n{key}:")[1].split()[0])

    ctl("sleep", 0.3)
    wakings = status("voluntary_ctxt_switches")
    ctl("sleep", 0.5)
    assert status("voluntary_ctxt_switches") == wakings and status("VmRSS") < 9700


def test_mcp_protocol():
    hello, listing, *errors = mcp(
        {"method": "initialize", "params": {"protocolVersion": "2025-03-26"}},
        '{"jsonrpc":"2.0","method":"notifications/initialized"}', {"method": "tools/list"},
        "{broken", {"method": "fly"}, {"method": "tools/call", "params": {"name": "fly"}})
    assert hello["result"]["protocolVersion"] == "2025-03-26"
    assert {entry["name"] for entry in listing["result"]["tools"]} >= set(
        "start send keys mouse resize read wait list kill snap grep info export".split())
    assert [error["error"]["code"] for error in errors] == [-32700, -32601, -32602]
    assert tool("read", name="nobody")["isError"] and tool("start")["isError"]


def test_mcp_drives_a_session_and_masks_secrets():
    assert tool_text("start", command=["sh", "-c", f"read a; echo $a {TOKEN}; cat"], name="s") == "s\n"
    tool_text("send", name="s", data="key:")
    results = [tool_text("wait", name="s", pattern="key: g"), tool_text("read", name="s"), tool_text("list"),
               tool_text("grep", name="s", pattern="key: "), tool_text("info", name="s")]
    assert all("*" * 40 in text and TOKEN[4:12] not in text for text in results)
    assert base64.b64decode(tool("snap", name="s")["content"][0]["data"]).startswith(b"\x89PNG")
    tool_text("kill", name="s")
    tool_text("export", name="s", output="clip.gif")
    subprocess.run(["gifsicle", "--info", "clip.gif"], check=True)
    assert '"source":"mcp"' in stored("jsonl")


def test_mcp_results_are_bounded():
    text = tool_text("grep", name=cast("".join(f"line {i}\r\n" for i in range(20000))), pattern="line")
    assert len(text) < 33000 and "truncated" in text and "line 19999" in text
