"""Speaks termwright's protocol badly or well, as each line of its input says in Python."""

import base64
import hmac
import json
import os
import socket
import struct
import sys

TOKEN = os.environ["TERMWRIGHT_TOKEN"]
channel = session = None


def frame(message):
    body = message if isinstance(message, bytes) else json.dumps(message).encode()
    channel.sendall(struct.pack(">I", len(body)) + body)


def connect(token=TOKEN):
    global channel, session
    channel = socket.socket(socket.AF_UNIX)
    channel.connect(os.environ["TERMWRIGHT_ENDPOINT"])
    frame({"type": "hello", "protocol": "termwright/3", "token": token, "capabilities": ["logs"]})
    session = json.loads(channel.recv(4096)[4:]).get("sessionId")


def node(id, role, name="", x=0, y=0, width=8, height=1, **more):
    rect = {"row": y, "column": x, "width": width, "height": height}
    return {"id": id, "role": role, "name": name, "geometry": {"visibleRect": {"status": "known", "value": rect}},
            **more}


def snapshot(revision, *nodes):
    frame({"type": "semantic-full", "snapshot": {"revision": revision, "columns": 80, "rows": 24, "nodes": nodes}})


def marker(revision, token=TOKEN):
    mac = base64.urlsafe_b64encode(hmac.digest(token.encode(), f"{session}:{revision}".encode(), "sha256")[:16])
    print(f"\x1b]8487;twm;{revision};{mac.decode().rstrip('=')}\a", end="")


def show(revision, *nodes):
    snapshot(revision, *nodes)
    marker(revision)


def until_closed():
    try:
        while channel.recv(4096):
            pass
    except ConnectionError:
        pass


for count, path in enumerate(sys.stdin):
    with open(path.strip().split("m")[-1]) as orders:  # a click may have come before the name
        exec(orders.read())
    print(f"done {count}", flush=True)
