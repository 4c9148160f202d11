"""Starting a session named s, and talking to it."""

import json
import socket
from pathlib import Path

from tools import DEADLINE, ctl, json_lines, run

BASH = ["--env", "PS1=$ ", "--env", "HISTFILE=", "--", "bash", "--norc"]


def session(script, *options):
    run("record", "-d", "--name", "s", *options, "--", "sh", "-c", script)


def reply(*args, **options):
    return json.loads(ctl(*args, "--json", **options))


def connect():
    client = socket.socket(socket.AF_UNIX)
    client.settimeout(DEADLINE)
    client.connect(reply("info", "s")["socket"])
    return client.makefile("rwb")


def ask(client, request):
    client.write((request if isinstance(request, bytes) else json.dumps(request).encode()) + b"\n")
    client.flush()
    return json.loads(client.readline())


def stored(ending):
    return next(Path("store/logs").glob(f"*.{ending}")).read_text()


def logged(*types):
    return [entry for entry in json_lines(stored("jsonl")) if entry["type"] in types]


def mcp(*messages):
    lines = [m if isinstance(m, str) else json.dumps({"jsonrpc": "2.0", "id": i, **m})
             for i, m in enumerate(messages)]
    return json_lines(ctl("mcp", stdin="\n".join(lines).encode()))


def tool(tool_name, **arguments):
    return mcp({"method": "tools/call", "params": {"name": tool_name, "arguments": arguments}})[0]["result"]


def tool_text(tool_name, **arguments):
    result = tool(tool_name, **arguments)
    assert not result["isError"], result
    return result["content"][0]["text"]
