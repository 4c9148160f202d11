"""What a coding agent does over MCP: each answer in one call, and none that misleads."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from real_shells import home, sshd  # noqa: F401 (fixtures)
from sessions import BASH, mcp, reply, session, tool, tool_text
from tools import CLIENTS, DEADLINE, ROOT, TOKEN, ctl, json_lines, needs_clients, refusal, run


def do_task(name, calls, tokens):
    """A token is taken to be four characters."""
    client = ROOT / "tests/support/clients/agent_tasks.py"
    done = json.loads(subprocess.check_output([CLIENTS / "bin/python", client, name], timeout=DEADLINE))
    assert done["calls"] <= calls and done["characters"] <= 4 * tokens, done
    assert not any("timed out" in text for text in done["replies"])
    return done["replies"]


@needs_clients
def test_questions_come_back_at_once():
    _, rebase, _, add, added, log, _, password, length, _ = do_task("questions", 10, 1200)
    assert "pick " in rebase and "full-screen" in rebase
    assert "+more" in add and "Stage this hunk" in add and added.endswith("[status 0]")
    assert "q quits" in log and "commit " in log and "password" in password and length.startswith("11\n")


@needs_clients
def test_five_commands_behind_ssh(sshd):  # noqa: F811
    replies = do_task("ssh", 8, 600)
    assert replies[2:5] == ["Linux\n", "[status 0]", "/etc\n"] and replies[6] == "[status 0]"
    assert replies[5] == "ls: cannot access 'missing': No such file or directory\n[status 2]"


@needs_clients
def test_a_long_output_has_its_cause():
    (text,) = do_task("long_output", 1, 2200)
    assert text.startswith("cc -O2 -c src/module1.c\n") and "\nsrc/order.c:41:7: error: 'total' undeclared" in text
    assert "Error 2\n" in text and "transcript" in text and text.endswith("[status 2]")


@needs_clients
@pytest.mark.parametrize("debugger, answer", [("gdb", "(struct node *) 0x0"), ("pdb", "[]")])
def test_a_debugger_does_not_repeat_itself(debugger, answer):
    replies = do_task(debugger, 6, 450)
    assert answer in replies[3] and len(replies[3].splitlines()) == 2


def bash():
    run("record", "-d", "--name", "s", *BASH)


def test_run_tells_what_is_asked_and_wait_gives_the_rest():
    bash()
    asked = reply("run", "s", "echo one; read -p 'Name: ' n; echo hi $n; (exit 3)", status=124)
    assert asked["waiting"] == {"class": "text", "line": "Name:"} and asked["output"] == "one\nName:\n"
    assert asked["status"] is None and "Name:" in asked["lines"] and "timedOut" not in asked
    assert "Name:" in run("ctl", "wait", "s", "--command", status=124).err
    ctl("send", "s", "Ann")
    assert ctl("wait", "s", "--command", status=3) == "Ann\nhi Ann\n"
    assert ctl("wait", "s", "--command", status=3) == ""


def test_wait_follows_a_run_that_timed_out_or_a_line_that_was_sent():
    bash()
    ctl("wait", "s", "--prompt")
    assert "no command" in refusal("ctl", "wait", "s", "--command", status=125)
    assert ctl("run", "s", "echo a; until [ -e go ]; do sleep .1; done; seq 3000; false", "--timeout", "1500ms",
               status=124) == "a\n"
    Path("go").touch()
    assert ctl("wait", "s", "--command", status=1).split() == [str(n) for n in range(1, 3001)]
    ctl("send", "s", "seq 2")
    assert reply("wait", "s", "--command").items() >= {"output": "1\n2\n", "status": 0, "met": True}.items()
    assert "no other condition" in refusal("ctl", "wait", "s", "--command", "--for", "x", status=125)


def test_a_question_is_masked():
    bash()
    asked = reply("run", "s", f"read -p 'Revoke {TOKEN}? ' a", "--redact-secrets", status=124)
    assert asked["waiting"]["line"] == f"Revoke {'*' * len(TOKEN)}?" and TOKEN not in str(asked)


def test_a_slow_line_is_no_question_and_the_autopilot_gets_its_turn():
    run("record", "-d", "--name", "s", "--auto", *BASH)
    assert ctl("run", "s", "printf 'Checking: '; sleep 2; echo ok") == "Checking: ok\n"
    assert ctl("run", "s", "read -p 'Continue? [Y/n] ' a; echo got$a").endswith("goty\n")
    assert reply("run", "s", "read -p 'Delete all? [y/N] ' a", status=124)["waiting"]["class"] == "yes-no"


@pytest.mark.parametrize("line", ["top", "watch -n 0.1 date +%N"])
def test_a_screen_that_only_a_key_ends_is_told(line):
    bash()
    assert reply("run", "s", line, status=124)["waiting"]["class"] == "screen"


def test_run_keeps_tabs_and_gives_the_message_of_the_shell():
    bash()
    assert ctl("run", "s", r"printf 'a\tb\t\tc\n\td\n1234567\te  f\n'") == "a\tb\t\tc\n\td\n1234567\te  f\n"
    assert "!there: event not found" in refusal("ctl", "run", "s", 'echo "hi!there"', status=125)


@pytest.mark.parametrize("line", ["seq 5000", "seq 900; echo 'a.c:1: error: no'; seq 900; false",
                                  "python3 -c 'print(\"é\" * 5000)'", "yes 'error: x' | head -999; false"])
@pytest.mark.parametrize("limit", [200, 1000])
def test_max_bytes_is_a_bound_that_is_told(line, limit):
    bash()
    whole, cut = (reply("run", "s", line, *more, status=None) for more in ([], ["--max-bytes", limit]))
    assert len(cut["output"].encode()) <= limit and cut["truncated"] and "left out]" in cut["output"]
    assert whole["output"].startswith(cut["output"][:2]) and whole["output"].endswith(cut["output"][-4:])
    assert ("a.c:1: error: no\n" in cut["output"]) == ("a.c" in line)
    if "é" not in line:
        kept = [text for text in cut["output"].splitlines() if "left out]" not in text]
        assert len(kept) + cut["linesLeftOut"] == len(whole["output"].splitlines())


def test_settling_gives_all_that_is_new_and_no_more():
    session("while read line; do eval $line; done")
    assert reply("send", "s", "seq 100", "--settle")["output"].split() == [str(n) for n in range(1, 101)]
    assert tool_text("send", name="s", data=f"echo {TOKEN}", settle=True) == "*" * len(TOKEN) + "\n"
    assert tool_text("send", name="s", data="stty -echo", settle=True) == "[no output]"
    assert tool_text("keys", name="s", keys=["space"], settle=True) == "[nothing changed]"
    assert tool_text("send", name="s", data=r"printf '\\033[?1049h\\033[Hfull'", settle=True) == "full\n"


def test_start_gives_the_first_screen_or_the_exit():
    started = tool("start", command=["sh", "-c", 'read -p "$A? " a'], name="test_x[a-1]", env={"A": "Ready"})
    name, first = (part["text"] for part in started["content"])
    assert re.fullmatch(r"test_x_a-1_-\w{4}\n", name) and first == "Ready?\n"
    assert tool("start", command=["sh", "-c", "echo no; exit 4"])["content"][1]["text"] == (
        "[the command has ended, with status 4]\nno\n")


def test_a_wait_over_mcp_counts_from_the_last_input_or_the_start():
    session("echo early; seq 3000; echo old; cat")
    ctl("wait", "s", "--for", "old")
    assert "[matched: early]" in tool_text("wait", name="s", pattern="early")
    ctl("send", "s", "x")
    assert "not met" in tool_text("wait", name="s", pattern="old", timeoutMs=200)


def test_an_unknown_field_is_refused_with_the_nearest():
    session("cat")
    request = {"jsonrpc": "2.0", "id": 1, "method": "session.wait", "params": {"name": "s", "patern": "x"}}
    error = json.loads(ctl("serve", "--stdio", stdin=json.dumps(request).encode()))["error"]
    assert error["code"] == -32602 and '"pattern"' in error["message"]
    for wrong, right in [("timeout", "timeoutMs"), ("for", "pattern")]:
        result = tool("wait", name="s", **{wrong: "1"})
        assert result["isError"] and f'"{right}"' in result["content"][0]["text"]


def test_each_tool_stands_alone_and_an_error_has_no_null_id():
    listed, broken = mcp({"method": "tools/list"}, "{")
    tools = listed["result"]["tools"]
    assert all(each["description"] for item in tools for each in item["inputSchema"]["properties"].values())
    assert broken["error"]["code"] == -32700 and "id" not in broken


def test_adapters_are_listed_and_checked():
    listed = {item["name"]: item for item in json_lines(ctl("adapters", "--json"))}
    assert listed["claude-code"]["intents"] == ["approve", "cancel", "deny", "send_prompt"]
    assert "ready" in listed["gdb"]["states"]
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "adapter.list"}).encode()
    assert json.loads(ctl("serve", "--stdio", stdin=request))["result"]["adapters"] == list(listed.values())
    Path("bad.lua").write_text("return {\nclassify = function(s) return s.no.field end}")
    assert "bad.lua:2" in refusal("ctl", "adapters", "bad.lua")


def sent_bytes(modes, *steps):
    session(rf"stty raw -echo; printf '\033[{modes}  Save  Quit Quit'; cat >got")
    ctl("wait", "s", "--for", "Save")
    for step in steps:
        ctl(step[0], "s", *step[1:])
    ctl("keys", "s", "enter", "--settle")
    return Path("got").read_text().replace("\x1b", "^")[:-1]


def test_the_mouse_in_parts_with_modifiers_and_by_text():
    assert sent_bytes("?1003;1006h", ["mouse", "move", 0, 0], ["mouse", "press", 1, 1], ["mouse", "move", 2, 1],
                      ["mouse", "release", 2, 1], ["click", "--text", "Sa.e", "--mods", "ctrl+shift"],
                      ["scroll", "left", "--x", 0, "--y", 0]) == (
        "^[<35;1;1M^[<0;2;2M^[<32;3;2M^[<0;3;2m^[<20;4;1M^[<20;4;1m^[<66;1;1M")
    assert "ambiguous" in refusal("ctl", "click", "s", "--text", "Quit")
    assert "no such text" in refusal("ctl", "click", "s", "--text", "Open")
    assert "invalid mods" in refusal("ctl", "click", "s", 1, 1, "--mods", "hyper")


def test_other_names_of_keys():
    assert sent_bytes(">1u", ["keys", "ArrowUp", "KeyA", "Digit1", "super-a", "Control+KeyB"]) == "^[Aa1^[97;9u^[98;5u"


def test_what_a_program_has_not_asked_for_is_refused():
    sent_bytes("?1000h")
    assert "has not asked" in refusal("ctl", "mouse", "s", "move", 1, 1)
    assert "has no key" in refusal("ctl", "keys", "s", "super-a")


def test_the_page_for_agents_taken_literally():
    page = (ROOT / "docs/agents.md").read_text()
    Path("Makefile").write_text("test:\n\t@printf 'Go on? [y/N] '; read a; sleep 4; echo got $$a; false\n")
    (first, arguments), *steps = re.findall(r"`(\w+) (\{.*?\})`", page)
    name = tool_text(first, **json.loads(arguments)).strip()
    asked, answered, rest, _ = (tool_text(step, name=name, **json.loads(arguments)) for step, arguments in steps)
    assert "Go on? [y/N]" in asked and "still working" in answered
    assert "got y\n" in rest and rest.endswith("[status 2]") and ctl("list") == ""
    tools = mcp({"method": "tools/list"})[0]["result"]["tools"]
    listed = {word for item in tools for word in [item["name"], *item["inputSchema"]["properties"]]}
    assert set(re.findall(r"`(\w+)(?:`|: | \{)", page)) <= listed
