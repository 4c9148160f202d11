"""Adapters: the states that they name, live and afterwards, their intents, and their bounds."""

import json
import re
from pathlib import Path

import pytest
from sessions import logged, reply, session, stored, tool_text
from tools import ROOT, TOKEN, cast, ctl, eventually, refusal, replay, replay_json, run

LAST_WORD = """return {
  classify = function(screen)
    local line = screen.lines[screen.cursor.y + 1]
    return {state = line:match("%a+$") or "blank", evidence = line, metadata = {x = screen.cursor.x}}
  end,
  intents = {
    say = function(a, b) return {{op = "send", data = a .. b, enter = false}, {op = "wait", state = a .. b}} end,
    steal = function() return {{op = "mark", label = "first"}, {op = "send", cred = "file:adapter.lua"}} end,
    kill = function() return {{op = "kill"}} end,
  },
}"""


def adapter(source=LAST_WORD):
    Path("adapter.lua").write_bytes(source.encode())
    return ["--adapter", "adapter.lua"]


def classifying(body):
    return adapter(f"return {{classify = function(screen)\n  local t = {{}}\n  {body}\nend}}")


def states(recording, *options):
    return [(state["state"], state["start"], state["duration"])
            for state in replay_json(recording, "--states", *options)]


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/data/adapters/*/*.cast")),
                         ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_recorded_screens(path):
    """ADAPTER/STATE.WHAT.cast ends on a screen in that state."""
    assert states(path, "--adapter", path.parent.name)[-1][0] == path.name.split(".")[0]


def test_states_of_a_finished_run_change_only_on_a_settled_screen():
    recording = cast((1, "\r\x1b[Kidle"), (3, "\r\x1b[Kflicker"), (3.01, "\r\x1b[Kwork"), (4, "\r\x1b[Kstill work"),
                     (5, "\x1b[?2026h\r\x1b[Khalf"), (6, "\r\x1b[Kidle\x1b[?2026l"), (10, ""))
    assert states(recording, *adapter()) == [("idle", 1, 2.01), ("work", 3.01, 2.99), ("idle", 6, 4)]
    assert states(recording, *adapter(), "--from", 4, "--to", 7) == [("work", 3.01, 2.99), ("idle", 6, 1)]
    assert replay_json(recording, "--info", *adapter())[0]["states"] == [
        {"state": "idle", "duration": 6.01, "count": 2}, {"state": "work", "duration": 2.99, "count": 1}]
    assert "idle (2x)" in replay(recording, "--info", *adapter())
    assert "--adapter" in refusal("replay", recording, "--states", status=1)


def test_a_screen_that_is_painted_again_and_again_has_settled():
    recording = cast(*((i / 100, "\rsame") for i in range(100)), (1, "\rnext"))
    assert [state[0] for state in states(recording, *adapter())] == ["same", "next"]


def test_a_file_as_windows_saves_it():
    assert states(cast("ok"), *adapter("\ufeff" + LAST_WORD.replace("\n", "\r\n"))) == [("ok", 0, 0)]


def test_live_states_are_logged_and_waited_for():
    session("stty -echo; printf one; read a; sleep 0.3; printf ' two'; read b", *adapter())
    assert reply("wait", "s", "--state", "one")["reason"] == "state"
    assert reply("state", "s") == {"ok": True, "state": "one", "evidence": "one", "metadata": {"x": 3}, "settled": True}
    ctl("keys", "s", "enter")
    assert reply("wait", "s", "--state", "three", "--state", "two")["state"] == "two"
    ctl("wait", "s", "--state", "one", "--timeout", "0.1", status=1)
    ctl("kill", "s")
    assert [entry["state"] for entry in logged("state") if entry["state"] != "blank"] == ["one", "two"]
    assert states("s")[-1][0] == reply("state", "s")["state"] == "two"
    assert reply("wait", "s", "--state", "two")["met"]


def test_a_state_from_before_the_input_does_not_count():
    session("stty -echo; printf ready; read a; sleep 0.2; printf '\nbusy'; sleep 0.3; printf '\nagain ready'; cat",
            *adapter())
    ctl("wait", "s", "--state", "ready")
    ctl("keys", "s", "enter")
    assert "again" in ctl("wait", "s", "--state", "ready")


def test_intents():
    session("cat", *adapter())
    assert ctl("do", "s", "say", "he", "llo", "--settle") == "hello\n"
    ctl("keys", "s", "enter")
    assert "[state: abc]" in tool_text("do", name="s", intent="say", args=["ab", "c"])
    ctl("do", "s", "say", "1", "2", "--timeout", "0.2", status=1)
    assert "adapter.lua:7:" in refusal("ctl", "do", "s", "say")
    assert "no intent 'fly'" in refusal("ctl", "do", "s", "fly")
    for intent in "steal", "kill":
        assert "no cred and an op of" in refusal("ctl", "do", "s", intent)
    assert reply("info", "s")["alive"] and not logged("mark")


def test_without_an_adapter():
    session("cat")
    for verb in ["state", "s"], ["do", "s", "x"], ["wait", "s", "--state", "x"]:
        assert "--adapter" in refusal("ctl", *verb)


def test_evidence_is_masked():
    session(f"printf '{TOKEN} x'; cat", *adapter())
    ctl("wait", "s", "--state", "x")
    assert TOKEN in ctl("state", "s")
    for text in (ctl("state", "s", "--redact-secrets"), tool_text("state", name="s"), tool_text("states", name="s"),
                 tool_text("states", name="s", adapter="adapter.lua"), replay("s", "--events", "--redact-secrets")):
        assert "*" * 40 in text and TOKEN[4:] not in text


FAULTS = [
    ("return t.a.b", "attempt to index"),
    ("while true do end", "1 s of processor time"),
    ("while true do pcall(function() while true do end end) end", "1 s of processor time"),
    ("('a'):rep(9999):find('.-.-.-.-.-b')", "1 s of processor time"),
    ("for i = 1, 1e9 do t[i] = ('x'):rep(1e6) .. i end", "64 MB"),
    ("local function f() return 1 + f() end f()", "(stack overflow|64 MB)"),
    ("t.t = t t.state = 'a' return t", "plain data"),
    ("return {state = 5}", "must return a table with a state"),
    ("error({})", "an error"),
    ("io.open('made', 'w')", "global 'io'"),
    ("os.execute('touch made')", "global 'os'"),
    ("require('io')", "global 'require'"),
    ("dofile('adapter.lua')", "global 'dofile'"),
    ("load('return 1')", "global 'load'"),
    ("debug.sethook()", "global 'debug'"),
]


@pytest.mark.parametrize("body, cause", FAULTS)
def test_a_faulty_adapter_gives_its_file_and_line(body, cause):
    assert re.search(f"adapter.lua:3: .*{cause}", refusal("replay", cast("a"), "--states", *classifying(body)))
    assert not Path("made").exists()


@pytest.mark.parametrize("body", [FAULTS[0][0], FAULTS[3][0], FAULTS[4][0]])
def test_a_faulty_adapter_never_costs_the_recording(body):
    session("echo one; read a; echo two; exit 4", *classifying(body))
    assert "adapter.lua:3:" in refusal("ctl", "wait", "s", "--state", "any")
    assert "adapter.lua:3:" in refusal("ctl", "state", "s")
    ctl("keys", "s", "enter")
    assert reply("wait", "s", "--exit")["exitCode"] == 4 and "two" in stored("cast")
    assert len(logged("adapterError")) == 1


@pytest.mark.parametrize("source, cause", [("return {\n classify = = 1}", "adapter.lua:2:"), ("return 1", "classify"),
                                           ("\x1bLuaT\0", "not an adapter"), ("while true do end", "adapter.lua:1:")])
def test_an_adapter_that_cannot_load_is_refused_before_the_command_runs(source, cause):
    assert cause in refusal("record", *adapter(source), "--", "touch", "ran", status=125)
    assert not Path("ran").exists() and "built in are" in refusal("replay", cast("a"), "--states", "--adapter", "pyton")


def start(name, *command):
    run("record", "-d", "--name", "s", "--adapter", name, "--size", "80x24", "--", *command)


def test_python():
    start("python", "python3", "-q")
    ctl("wait", "s", "--state", "ready")
    assert "\n0\n1\n>>>" in ctl("do", "s", "eval", 'for i in range(2):\n    print(i, end="\\n")', "--settle")
    ctl("do", "s", "eval", "1 / 0")
    assert reply("state", "s")["metadata"]["exception"].startswith("ZeroDivisionError")
    ctl("send", "s", "import time; time.sleep(600)")
    ctl("wait", "s", "--state", "busy")
    assert reply("do", "s", "interrupt")["state"] == "ready"
    assert reply("do", "s", "quit")["exitCode"] == 0


def test_gdb():
    start("gdb", "gdb", "-q", "-nx")
    ctl("wait", "s", "--state", "ready")
    assert "$1 = 42" in ctl("do", "s", "print", "6 * 7", "--settle")
    assert reply("do", "s", "command", "define twice")["state"] == "continuation"
    assert reply("do", "s", "command", "end")["state"] == "ready"
    assert reply("do", "s", "quit")["exitCode"] == 0


def test_vim():
    start("vim", "vim", "--clean", "-n", "notes.txt")
    ctl("wait", "s", "--state", "normal")
    ctl("do", "s", "insert", "one\ntwo")
    ctl("do", "s", "normal", "v")
    ctl("wait", "s", "--state", "visual")
    ctl("do", "s", "command", "nonsense")
    assert json.dumps(reply("state", "s")["metadata"]).startswith('{"error": "E492')
    ctl("do", "s", "save")
    eventually(lambda: Path("notes.txt").exists() and Path("notes.txt").read_text() == "one\ntwo\n")
    ctl("do", "s", "quit")
    assert reply("wait", "s", "--exit")["exitCode"] == 0


def test_an_intent_waits_for_the_program_to_start():
    run("record", "-d", "--name", "s", "--adapter", "vim", "sh", "-c", "sleep 1; exec vim -u NONE -i NONE -n")
    ctl("do", "s", "insert", "still alive")
    ctl("wait", "s", "--for", "still alive")


def test_an_intent_waits_for_the_first_screen():
    Path("slow.py").write_text("import time, tty\ntty.setcbreak(0)\ntime.sleep(1)\ntty.setcbreak(0)\n"
                               "print('> ', end='', flush=True)\nprint(open(0).read(2), end='', flush=True)\n"
                               "time.sleep(600)")
    run("record", "-d", "--name", "s", *adapter(), "python3", "slow.py")
    ctl("do", "s", "say", "o", "k", "--timeout", 20)
    assert ctl("read", "s") == "> ok\n"
