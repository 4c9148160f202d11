"""The system keyring, for tests."""

import subprocess
import tempfile
from pathlib import Path

import pytest
from tools import eventually, run


@pytest.fixture
def keyring(monkeypatch):
    """A real gnome-keyring, on a bus of its own."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("HOME", "XDG_RUNTIME_DIR", "XDG_DATA_HOME"):
            monkeypatch.setenv(name, folder)
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={folder}/bus")
        Path("bus.conf").write_text(
            f"<busconfig><type>session</type><listen>unix:path={folder}/bus</listen><policy context='default'>"
            "<allow send_destination='*'/><allow receive_sender='*'/><allow own='*'/></policy></busconfig>")
        bus = subprocess.Popen(["dbus-daemon", "--config-file=bus.conf", "--nofork"])
        eventually(Path(f"{folder}/bus").exists)
        daemon = subprocess.Popen(["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"],
                                  stdin=subprocess.PIPE)
        daemon.stdin.write(b"login")
        daemon.stdin.close()
        try:
            eventually(lambda: run("ctl", "cred", "list", status=None).returncode == 0)
            yield
        finally:
            for process in (daemon, bus):
                process.terminate()
                process.wait()
