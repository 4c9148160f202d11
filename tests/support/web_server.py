"""A running reel-web, and requests to it."""

import http.client
import json
import subprocess
from urllib.parse import urlsplit

import pytest
from tools import BIN, DEADLINE


class Site:
    def __init__(self):
        self.process = subprocess.Popen([BIN / "reel-web"], stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().strip()
        self.port, self.root = urlsplit(self.url).port, urlsplit(self.url).path

    def call(self, path, body=None, **headers):
        """The status and the body. A path is sent as it is written."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=DEADLINE)
        connection.request("GET" if body is None else "POST", path if path.startswith("/") else self.root + path,
                           body if body is None else json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, response.read()

    def json(self, path):
        status, body = self.call(path)
        assert status == 200, body
        return json.loads(body)

    def open(self, path):
        """The connection, with the request sent and the response not yet read."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=DEADLINE)
        connection.request("GET", self.root + path)
        return connection

    def jobs(self):
        return subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True, text=True).stdout.split()


@pytest.fixture
def site():
    served = Site()
    yield served
    served.process.terminate()
    assert served.process.wait(DEADLINE) == 0
