"""The JSON-RPC server, and what MCP shares with it."""

import base64
import json
import os
import re
import signal
import socket
import stat
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from sessions import BASH, logged, mcp, reply, session, tool, tool_text
from tools import BIN, CLIENTS, DEADLINE, ROOT, TOKEN, cast, ctl, eventually, json_lines, needs_clients, refusal, run

META = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}


def request(method, id=1, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def served(*lines, verb=("serve", "--stdio")):
    text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
    return json_lines(ctl(*verb, stdin=text.encode()))


class Client:
    def __init__(self, reader, writer):
        self.reader, self.writer, self.aside = reader, writer, []

    def send(self, message):
        self.writer.write(json.dumps(message).encode() + b"\n")
        self.writer.flush()

    def until(self, wanted):
        while not (found := [message for message in self.aside if wanted(message)]):
            self.aside.append(json.loads(self.reader.readline()))
        self.aside.remove(found[0])
        return found[0]

    def answer(self, id):
        return self.until(lambda message: message.get("id") == id)

    def told(self, kind):
        return self.until(lambda message: message.get("method") == f"session.{kind}")["params"]

    def __call__(self, op, **params):
        self.send(request(f"session.{op}", "call", **params))
        answer = self.answer("call")
        assert "result" in answer, answer
        return answer["result"]


@pytest.fixture
def servers():
    started = []

    def start(*args):
        started.append(subprocess.Popen([BIN / "reel-ctl", *args], stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        return started[-1]
    signal.alarm(DEADLINE)
    yield start
    signal.alarm(0)
    for server in started:
        server.terminate()
        server.communicate()


@pytest.fixture
def client(servers):
    server = servers("serve", "--stdio")
    return Client(server.stdout, server.stdin)


def connected(path):
    connection = socket.socket(socket.AF_UNIX)
    eventually(lambda: connection.connect_ex(path) == 0)
    return Client(connection.makefile("rb"), connection.makefile("wb"))


@pytest.mark.parametrize("line, id, code", [
    ("{broken", None, -32700),
    ('"\udcff"', None, -32700),
    ("[]", None, -32600),
    ("5", None, -32600),
    ('{"jsonrpc":"2.0","method":1,"params":"bar"}', None, -32600),
    ('{"id":4,"method":"server.capabilities"}', 4, -32600),
    ('{"jsonrpc":"2.0","id":{},"method":"server.capabilities"}', None, -32600),
    ('{"jsonrpc":"2.0","id":4,"method":"session.list","params":3}', 4, -32600),
    ('{"jsonrpc":"2.0","id":null,"method":"fly"}', None, -32601),
    ('{"jsonrpc":"2.0","id":"a","method":"session.attach"}', "a", -32601),
    ('{"jsonrpc":"2.0","id":1.5,"method":"session.read","params":["s"]}', 1.5, -32602),
    ('{"jsonrpc":"2.0","id":4,"method":"session.send","params":{"name":"s"}}', 4, -32602),
    ('{"jsonrpc":"2.0","id":4,"method":"session.start","params":{"command":[]}}', 4, -32602),
    ('{"jsonrpc":"2.0","method":"session.send","params":{"id":"]","name":"s","data":"a\\u0000b"},"id":4}', 4, -32602),
    ('{"jsonrpc":"2.0","id":4,"method":"session.send","params":{"name":"s","data":"\\ud800"}}', 4, -32602),
    ('{"jsonrpc":"2.0","id":18446744073709551617,"method":"session.read","params":{"name":"s"}}', 2 ** 64 + 1, -32000),
    ('{"jsonrpc":"2.0","id":4,"method":"x","params":{"a":"' + "x" * 17_000_000 + '"}}', None, -32600),
], ids=range(17))
def test_errors(line, id, code):
    text = f"{line}\n{json.dumps(request('server.capabilities', 'next'))}\n".encode(errors="surrogateescape")
    answers = {answer["id"]: answer for answer in json_lines(ctl("serve", "--stdio", stdin=text))}
    assert answers[id]["error"]["code"] == code and "result" in answers["next"] and len(answers) == 2


def test_batches_and_notifications():
    session("cat")
    notification = {"jsonrpc": "2.0", "method": "session.send", "params": {"name": "s", "data": "hi \U0001f600"}}
    batch, = served([request("session.wait", "w", name="s", pattern="hi \U0001f600"), notification, 1,
                     request("fly", "f"), {"jsonrpc": "2.0", "method": "fly"}], [notification], notification)
    assert {answer["id"]: answer.get("error", {}).get("code") for answer in batch} == {
        "w": None, None: -32600, "f": -32601}
    eventually(lambda: len(logged("send")) == 3)
    assert {entry["source"] for entry in logged("send")} == {"rpc"}


def test_every_listed_method_exists():
    listed = served(request("server.capabilities"))[0]["result"]
    assert {"session.start", "session.wait", "session.do", "session.grep"} < set(listed["methods"])
    assert {f"session.{kind}" for kind in ("changed", "output", "prompt", "exited")} < set(listed["notifications"])
    answers = served(*map(request, listed["methods"]))
    assert len(answers) == len(listed["methods"]) and "-32601" not in json.dumps(answers)


def test_what_is_asked_of_one_session_happens_in_order():
    answers = served(request("session.start", command=["sh", "-c", "head -n 50 | tr -d '\n'"], name="s"),
                     *(request("session.send", name="s", data=str(i % 10)) for i in range(50)),
                     request("session.wait", "last", name="s", exit=True))
    assert "0123456789" * 5 in answers[-1]["result"]["lines"]


def test_a_wait_holds_nothing_up_and_can_be_cancelled(client):
    name = client("start", command=["cat"])["name"]
    client.send(request("session.wait", 2 ** 53 - 1, name=name, pattern="never"))
    client.send(request("session.wait", 2 ** 53 - 2, name=name, pattern="soon"))
    client.send({"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": 2 ** 53 - 1}})
    assert client.answer(2 ** 53 - 1)["error"]["code"] == -32800
    client("send", name=name, data="soon")
    assert client.answer(2 ** 53 - 2)["result"]["met"]
    client("send", name=name, data="never")
    client("kill", name=name)
    assert len(logged("wait")) == 1 and client.aside == []


def test_keys_reach_a_command_that_runs(client):
    run("record", "-d", "--name", "s", *BASH)
    client.send(request("session.run", "long", name="s", data="echo go; sleep 600"))
    client.send(request("session.run", "next", name="s", data="echo next"))
    ctl("wait", "s", "--for", "^go")
    client.send({"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": "next"}})
    client("keys", name="s", keys=["ctrl-c"])
    assert client.answer("long")["result"]["status"] == 130


def test_a_stopped_recorder_delays_no_other(client):
    for name in "stuck", "fine":
        client("start", command=["cat"], name=name)
    recorder = int(subprocess.check_output(["ps", "-o", "ppid=", "-p", str(reply("info", "stuck")["pid"])]))
    os.kill(recorder, signal.SIGSTOP)
    try:
        client.send(request("session.read", "stuck", name="stuck"))
        assert client("read", name="fine")["alive"] and client.aside == []
    finally:
        os.kill(recorder, signal.SIGCONT)
    assert client.answer("stuck")["result"]["alive"]


def test_results_are_masked_unless_the_caller_says_otherwise(client):
    client("start", command=["sh", "-c", f"echo {TOKEN}; cat"], name="s")
    client("subscribe", name="s")
    asked = [("wait", {"pattern": "ghp_.*"}), ("read", {}), ("info", {}), ("list", {}), ("report", {}),
             ("transcript", {}), ("grep", {"pattern": "^...."})]
    for op, fields in asked:
        fields |= {} if op == "list" else {"name": "s"}
        assert TOKEN[4:] not in json.dumps(client(op, **fields)), op
        assert TOKEN in json.dumps(client(op, redactSecrets=False, **fields)), op
    assert client.told("output")["data"] == "*" * len(TOKEN) + "\n"


def test_a_finished_run_answers_too(client):
    run("record", "--headless", "--name", "job", "--step", "run 'echo one; false'", *BASH)
    assert [(c["command"], c["exitCode"])
            for c in client("commands", name="job")["commands"]] == [("echo one; false", 1)]
    assert [line["text"] for line in client("transcript", name="job", command="failed")["lines"]] == ["one"]
    assert [match["text"] for match in client("grep", pattern="^one", all=True)["matches"]] == ["one"]
    assert client("grep", name="job", pattern="absent")["matches"] == []
    assert client("report", name="job")["failedCount"] == 1 and "one" in client("read", name="job")["lines"]
    assert [(found["name"], found["alive"]) for found in client("list")["sessions"]] == [("job", False)]
    assert base64.b64decode(client("snap", name="job")["png"]).startswith(b"\x89PNG")
    client("subscribe", name="job")
    assert client.told("exited")["name"] == "job"


def test_notifications(client):
    client("start", command=["sh", "-c", "read a; echo got $a; printf 'Name: '; read b; exit 3"], name="s")
    client("subscribe", name="s")
    first = client.told("changed")["revision"]
    client("send", name="s", data="one")
    assert client.until(lambda message: message["params"].get("line") == "Name:")["method"] == "session.prompt"
    assert client.told("changed")["revision"] > first
    client("keys", name="s", keys=["enter"])
    assert client.told("exited") == {"name": "s", "exitCode": 3, "signal": None}
    assert "got one\n" in "".join(message["params"].get("data", "") for message in client.aside)


def test_unsubscribing(client):
    client("start", command=["cat"], name="s")
    client("subscribe", name="s")
    assert client("unsubscribe", name="s")["subscribed"]
    client("kill", name="s")
    client("list")
    assert "session.exited" not in json.dumps(client.aside)


def test_unsubscribing_spares_a_longer_name(client):
    client("start", command=["cat"], name="s2")
    client("subscribe", name="s2")
    assert not client("unsubscribe", name="s")["subscribed"]
    client("kill", name="s2")
    assert client.told("exited")["name"] == "s2"


@pytest.mark.parametrize("cell", [{"x": 3}, {"y": 3}])
def test_a_click_needs_both_coordinates(cell):
    session("cat")
    (answer,) = served(request("session.click", name="s", **cell))
    assert '"x" and "y" are needed' in answer["error"]["message"]


def test_a_picture_is_refused_rather_than_cut():
    Image.frombytes("RGB", (2400, 2400), os.urandom(2400 * 2400 * 3)).save("noise.png", compress_level=0)
    image = base64.b64encode(Path("noise.png").read_bytes()).decode()
    shown = f"\x1b]1337;File=inline=1:{image}\a"
    recording = cast(*(shown[at:at + 500_000] for at in range(0, len(shown), 500_000)), size=(250, 120))
    (answer,) = served(request("session.snap", name=str(recording)))
    assert "over 16 MB" in answer["error"]["message"]


def test_a_slow_reader_is_told_what_it_missed_and_delays_no_one(servers):
    servers("serve", "--socket", "rpc.sock")
    slow, quick = connected("rpc.sock"), connected("rpc.sock")
    count = 1_000_000
    quick("start", command=["sh", "-c", f"stty -echo; echo ready; read a; seq {count}"], name="s")
    quick("wait", name="s", pattern="ready")
    slow("subscribe", name="s")
    quick("send", name="s", data="")
    assert quick("wait", name="s", exit=True)["exitCode"] == 0
    slow.told("exited")
    outputs = [message["params"] for message in slow.aside if message["method"] == "session.output"]
    told, missed = sum(output["data"].count("\n") for output in outputs), sum(output["missed"] for output in outputs)
    assert told < count / 2 and count < told + missed < count * 1.01
    assert outputs[-1]["data"].endswith(f"\n{count}\n")


def test_two_hundred_sessions(client):
    names = [f"s{i}" for i in range(200)]
    for name in names:
        client.send(request("session.start", f"start {name}", command=["cat"], name=name))
        client.send(request("session.wait", name, name=name, pattern=f"^to {name}$"))
    for name in names:
        client.send(request("session.send", f"send {name}", name=name, data=f"to {name}"))
    assert all(client.answer(name)["result"]["met"] for name in names)
    assert len(client("list")["sessions"]) == 200
    client.send([request("session.kill", name, name=name) for name in names])
    assert len(json.loads(next(line for line in client.reader if line.startswith(b"[")))) == 200


def test_the_socket_is_private_and_replaces_only_a_stale_one(servers):
    Path("file").write_text("mine")
    Path("link").symlink_to("nowhere")
    for path in "file", "link", ".":
        assert "not a socket" in refusal("ctl", "serve", "--socket", path)
    assert Path("file").read_text() == "mine" and "too long" in refusal("ctl", "serve", "--socket", "x" * 200)
    socket.socket(socket.AF_UNIX).bind("rpc.sock")
    server = servers("serve", "--socket", "rpc.sock")
    assert connected("rpc.sock")("list")["sessions"] == []
    assert stat.S_IMODE(os.stat("rpc.sock").st_mode) == 0o600
    assert "in use" in refusal("ctl", "serve", "--socket", "rpc.sock")
    server.terminate()
    assert server.wait() == 0 and not Path("rpc.sock").exists()


@pytest.mark.parametrize("before, codes", [
    (b"content-length: 2\r\nContent-Type: x\r\n\r\n[]", [-32600, None]),
    (b"Content-Length: 17000000\r\n\r\n" + b"x" * 17_000_000, [-32600, None]),
    (b"Content-Length: many\r\n\r\n", [-32700]),
    (b'{"a":"line"}\n', [-32700]),
], ids=range(4))
def test_lsp_framing(before, codes):
    body = json.dumps(request("server.capabilities")).encode()
    done = run("ctl", "serve", "--stdio", "--framing", "lsp",
               stdin=before + b"Content-Length: %d\r\n\r\n" % len(body) + body)
    _, *parts = re.split(rb"Content-Length: (\d+)\r\n\r\n", done.stdout)
    assert [int(length) for length in parts[::2]] == [len(part) for part in parts[1::2]]
    assert [json.loads(part).get("error", {}).get("code") for part in parts[1::2]] == codes


@needs_clients
def test_with_vscode_jsonrpc():
    seen = subprocess.check_output(["node", ROOT / "tests/support/clients/lsp_client.cjs"], timeout=DEADLINE,
                                   env={**os.environ, "NODE_PATH": str(CLIENTS / "node_modules")})
    assert json.loads(seen) == {"line": "grüße 漢字", "cancelled": -32800, "exitCode": 3}


@needs_clients
@pytest.mark.parametrize("mode, version", [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_with_the_official_mcp_sdk(mode, version):
    client = ROOT / "tests/support/clients/mcp_client.py"
    seen = json.loads(subprocess.check_output([CLIENTS / "bin/python", client, mode], timeout=DEADLINE))
    assert (seen["version"], seen["picture"]) == (version, "image/png") and "hello" in seen["screen"]
    assert {"read", "wait", "grep"} < set(seen["read only"]) and "send" not in seen["read only"]


def test_mcp_without_a_handshake():
    found, listed, old, bare = served(
        request("server/discover", _meta=META), request("tools/list", _meta=META),
        request("tools/list", _meta={**META, "io.modelcontextprotocol/protocolVersion": "1900-01-01"}),
        request("server/discover"), verb=["mcp"])
    assert found["result"]["supportedVersions"] == ["2026-07-28"]
    assert listed["result"].keys() >= {"tools", "resultType", "ttlMs", "cacheScope"}
    assert old["error"]["code"] == -32022 and old["error"]["data"]["requested"] == "1900-01-01"
    assert bare["error"]["code"] == -32602


@pytest.mark.parametrize("version, is_served", [("2025-03-26", True), ("2025-06-18", False)])
def test_mcp_batches_belong_to_one_revision(version, is_served):
    _, answer = served(request("initialize", protocolVersion=version), [request("ping")], verb=["mcp"])
    assert isinstance(answer, list) == is_served


def test_mcp_ids():
    answers = served(*(request("ping", id) for id in (2 ** 53 - 1, "\u00e9", None, 1.5)), verb=["mcp"])
    assert [(answer["id"], "result" in answer) for answer in answers] == [
        (2 ** 53 - 1, True), ("\u00e9", True), (None, False), (1.5, False)]


def test_mcp_answers_during_a_wait_and_drops_a_cancelled_one():
    session("cat")
    answers = mcp({"method": "tools/call", "params": {"name": "wait", "arguments": {"name": "s", "pattern": "never"}}},
                  {"method": "ping"},
                  {"method": "tools/call", "params": {"name": "keys", "arguments": {"name": "s", "keys": ["x"]}}},
                  '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":0}}')
    assert [answer["id"] for answer in answers] == [1, 2]


def test_mcp_gives_up_before_its_client_does():
    """A stand-in for the session sees what is asked."""
    Path("store/run").mkdir(parents=True, mode=0o700)
    with socket.socket(socket.AF_UNIX) as door:
        session("cat")
        path = reply("info", "s")["socket"]
        ctl("kill", "s")
        door.bind(path)
        door.listen()
        server = subprocess.Popen([BIN / "reel-ctl", "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        Client(None, server.stdin).send(request("tools/call", name="wait", arguments={"name": "s", "prompt": True}))
        with door.accept()[0] as connection:
            assert json.loads(connection.makefile().readline())["timeoutMs"] <= 55_000
        server.communicate()


def test_the_tool_list_is_short_and_annotated():
    tools = mcp({"method": "tools/list"})[0]["result"]["tools"]
    assert {"run", "transcript", "commands", "state", "states", "do"} < {entry["name"] for entry in tools}
    assert all(entry["annotations"] for entry in tools)
    assert len(json.dumps(tools, separators=(",", ":"))) < 13_000  # under 3,500 tokens, at about 4 bytes each


def test_a_cut_result_says_how_to_get_the_rest():
    recording = cast("".join(f"é line {i}\r\n" for i in range(9000)))
    text, rest = tool_text("transcript", name=recording).split("\n[truncated: ")
    assert rest.endswith("é line 8999\n")
    while rest:
        page = tool_text("transcript", name=recording, offset=int(re.search(r"offset: (\d+)", rest)[1]))
        more, _, rest = page.partition("\n[truncated: ")
        text += more
    assert text == "".join(f"é line {i}\n" for i in range(9000))


def test_mcp_cannot_unmask():
    session(f"echo {TOKEN}; cat")
    for name, more in ("wait", {"pattern": "ghp"}), ("transcript", {}):
        assert "*" * 40 in tool_text(name, name="s", redactSecrets=False, noRedact=["ghp"], **more)
    assert TOKEN not in json.dumps(tool("wait", name="s", pattern=f"({TOKEN}"))
