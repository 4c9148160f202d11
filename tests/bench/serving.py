"""How long the JSON-RPC server takes for a send and the wait for its echo."""

import json
import statistics
import subprocess
import time

from measure import row


def bench_serving(_: int) -> None:
    with subprocess.Popen(["reel-ctl", "serve", "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        def call(op: str, **params: object) -> None:
            assert server.stdin and server.stdout
            request = {"jsonrpc": "2.0", "id": 1, "method": f"session.{op}", "params": params}
            server.stdin.write(json.dumps(request).encode() + b"\n")
            server.stdin.flush()
            assert "result" in json.loads(server.stdout.readline())

        def exchange(name: str, text: str) -> float:
            began = time.perf_counter()
            call("send", name=name, data=text)
            call("wait", name=name, pattern=text)
            return time.perf_counter() - began

        for count, sessions in (1, "1 session"), (200, "200 sessions in turn"):
            names = [f"bench-{count}-{i}" for i in range(count)]
            for name in names:
                call("start", command=["cat"], name=name)
            times = [exchange(names[i % count], f"line {i}") for i in range(2000)]
            row(f"JSON-RPC: a send and its wait, {sessions}", f"{statistics.median(times) * 1000:.2f} ms", "", "")
            for name in names:
                call("kill", name=name)
