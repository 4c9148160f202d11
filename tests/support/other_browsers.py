"""WebKit through its WebDriver and Firefox through Marionette, which has the same commands."""

import base64
import contextlib
import io
import json
import os
import shutil
import signal
import socket
import subprocess
import urllib.request
from pathlib import Path

import pytest
from PIL import Image
from tools import DEADLINE, eventually

CONTROL, ENTER = "\ue009", "\ue007"


class Engine:
    """`command` takes Marionette's name for a command, WebDriver's path, and its parameters."""

    def __init__(self, command):
        self.command = command
        command("SetWindowRect", "window/rect", {"width": 1500, "height": 3900})

    def open(self, address):
        url = address if address.startswith("http") else f"{Path.cwd().as_uri()}/{address}"
        self.command("Navigate", "url", {"url": url})

    def evaluate(self, expression):
        return self.command("ExecuteScript", "execute/sync", {"script": f"return {expression}", "args": []})

    def wait_for(self, expression):
        return eventually(lambda: self.evaluate(expression))

    def press(self, *keys):
        """Holds them down together."""
        steps = [{"type": "keyDown", "value": key} for key in keys] + [{"type": "keyUp", "value": key} for key in keys]
        self.command("PerformActions", "actions", {"actions": [{"type": "key", "id": "keys", "actions": steps}]})

    def clipboard(self):
        self.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
        self.press(CONTROL, "v")
        return self.evaluate("[document.activeElement.value, document.activeElement.remove()][0]")

    def picture(self):
        return Image.open(io.BytesIO(base64.b64decode(self.command("TakeScreenshot", "screenshot", None))))

    def draw(self, html, size):
        Path("page.html").write_text(f"<!doctype html><meta charset=utf-8><body style=margin:0>{html}")
        self.open("page.html")
        return self.picture().convert("RGB").crop((0, 0, *size))


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def on_a_screen(port, *command):
    with subprocess.Popen(["xvfb-run", "-a", "-s", "-screen 0 1600x4000x24", *command],
                          env={**os.environ, "HOME": os.getcwd()}, start_new_session=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: is_listening(port))
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextlib.contextmanager
def firefox(port):
    Path("profile").mkdir()
    Path("profile/user.js").write_text(f'user_pref("marionette.port", {port});\n')
    with on_a_screen(port, "firefox-esr", "--marionette", "--profile", "profile"), \
            socket.create_connection(("127.0.0.1", port), DEADLINE) as connection:
        stream = connection.makefile("rb")

        def receive():
            return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1) or b":", b":")))))

        def command(name, _, parameters):
            text = json.dumps([0, 1, f"WebDriver:{name}", parameters or {}])
            connection.sendall(f"{len(text)}:{text}".encode())
            _, _, error, result = receive()
            assert not error, error
            return result.get("value")
        receive()
        command("NewSession", "", {})
        yield Engine(command)


@contextlib.contextmanager
def webkit(port):
    def call(path, body):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        data = None if body is None else json.dumps(body).encode()
        with opener.open(f"http://127.0.0.1:{port}/session{path}", data, DEADLINE) as reply:
            return json.load(reply)["value"]
    with on_a_screen(port, "WebKitWebDriver", f"--port={port}"):
        session = call("", {"capabilities": {}})["sessionId"]
        yield Engine(lambda _, path, parameters: call(f"/{session}/{path}", parameters))


@pytest.fixture(params=[(webkit, "WebKitWebDriver"), (firefox, "firefox-esr")], ids=["webkit", "firefox"])
def other_engine(request):
    start, program = request.param
    if not (shutil.which(program) and shutil.which("xvfb-run")):
        pytest.skip("`make setup-dev` installs WebKit and Firefox on Debian")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with start(port) as engine:
        yield engine
