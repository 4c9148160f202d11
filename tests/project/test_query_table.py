"""Each query gives the same answer, and the same warnings, wherever it is asked."""

import json
import re
from pathlib import Path

import pytest
from recordings import four_commands
from sessions import mcp, tool_text
from tools import ROOT, TOKEN, ctl, json_lines, run

ROWS = re.findall(r'^    \{"(\w+)", "([\w-]+)", "[A-Z]', (ROOT / "replay/query/queries.c").read_text(), re.M)
LABEL, OTHER = "a-2026-01-01T00-00-00-000Z", "b-2026-01-01T00-00-00-000Z"
# The queries whose option has a value, with its name as a parameter.
VALUES = {"screen": {"at": "12"}, "grep": {"pattern": "case 1"}, "diff": {"other": OTHER}}


def rpc(method, **params):
    request = {"jsonrpc": "2.0", "id": 1, "method": f"session.{method}", "params": params}
    return json.loads(ctl("serve", "--stdio", stdin=json.dumps(request).encode()))


@pytest.fixture(autouse=True)
def store():
    text = Path(four_commands()).read_text()
    Path("store/logs").mkdir(parents=True)
    Path(f"store/logs/{OTHER}.cast").write_text(text)
    Path(f"store/logs/{LABEL}.cast").write_text(text + f'[41,"o","{TOKEN}"]\n[42,"m","here"]\ndamaged\n[43,"o",""]\n')
    Path(f"store/logs/{LABEL}.jsonl").write_text('{"t":1,"type":"state","state":"ready","start":1}\n')


def test_the_table_was_found():
    assert len(ROWS) >= 10


@pytest.mark.parametrize("name, option", ROWS)
def test_a_query_is_the_same_everywhere(name, option, site):
    recording, values = [] if name == "runs" else [LABEL], VALUES.get(name, {})
    arguments = [*recording, f"--{option}", *values.values(), "--redact-secrets"]
    params = {**values, **({"name": LABEL} if recording else {})}
    printed = run("replay", *arguments, "--format", "json", status=None)
    items, notes = json_lines(printed.out), printed.err.replace("reel-replay: ", "")
    assert items and "warning: " in notes

    address = "/".join(["ask", name, *recording]) + "?" + "".join(f"{k}={v}" for k, v in values.items())
    for reply in rpc(name, **params)["result"], site.json(address.replace(" ", "%20")):
        assert reply.pop("ok") and reply.pop("notes") == notes
        got = [reply] if name in ("screen", "report") else reply.popitem()[1]
        assert sorted(got, key=str) == sorted(items, key=str)
    text = run("replay", *arguments, status=None).out
    assert tool_text("info" if name == "report" else name, **params) == text + notes


def test_an_agent_reads_a_plain_log():
    Path("plain.log").write_text("one\ntwo\n")
    assert tool_text("transcript", name="plain.log") == "one\ntwo\n"
    listed = {entry["name"]: entry for entry in mcp({"method": "tools/list"})[0]["result"]["tools"]}
    assert "job" in listed["grep"]["inputSchema"]["properties"]


def test_a_parameter_that_a_query_would_ignore_is_refused():
    assert rpc("report", name=LABEL, at="1")["error"]["message"] == '"at" does not apply to report'
    assert '"other" must be a string' in rpc("diff", name=LABEL)["error"]["message"]
    assert "from 0 to 1000" in rpc("grep", name=LABEL, pattern="a", context=1001)["error"]["message"]
