"""WebKit and Firefox, each as a function that draws HTML and gives that much of it as a picture."""

import base64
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


def write_page(html):
    Path("page.html").write_text(f"<!doctype html><meta charset=utf-8><body style=margin:0>{html}")
    return Path("page.html").resolve().as_uri()


@pytest.fixture
def firefox(tmp_path):
    if not shutil.which("firefox-esr"):
        pytest.skip("`make setup-dev` installs Firefox on Debian")

    def draw(html, size):
        subprocess.run(["firefox-esr", "--headless", "--window-size", f"{size[0] + 100},{size[1] + 100}",
                        "--screenshot", tmp_path / "firefox.png", write_page(html)],
                       env={**os.environ, "HOME": str(tmp_path)}, check=True, capture_output=True, timeout=DEADLINE)
        return Image.open("firefox.png").convert("RGB").crop((0, 0, *size))
    return draw


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def webkit(tmp_path):
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("`make setup-dev` installs WebKit's driver on Debian")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def call(path, body=None):
        data = None if body is None else json.dumps(body).encode()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://127.0.0.1:{port}/session{path}", data, DEADLINE) as reply:
            return json.load(reply)["value"]

    def draw(html, size):
        call(f"/{session}/url", {"url": write_page(html)})
        picture = Image.open(io.BytesIO(base64.b64decode(call(f"/{session}/screenshot"))))
        assert picture.width >= size[0] and picture.height >= size[1]
        return picture.convert("RGB").crop((0, 0, *size))

    command = ["xvfb-run", "-a", "-s", "-screen 0 1600x4000x24", "WebKitWebDriver", f"--port={port}"]
    with subprocess.Popen(command, env={**os.environ, "HOME": str(tmp_path)}, start_new_session=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as driver:
        try:
            eventually(lambda: is_listening(port))
            session = call("", {"capabilities": {}})["sessionId"]
            call(f"/{session}/window/rect", {"width": 1500, "height": 3900})
            yield draw
        finally:
            os.killpg(driver.pid, signal.SIGTERM)
