import glob
import os
import signal
import subprocess
import zlib

import pytest
from browser import browser, chromium, visit  # noqa: F401 (fixtures)
from other_browsers import other_engine  # noqa: F401 (fixture)
from secret_service import keyring  # noqa: F401 (fixture)
from tools import BIN, CLIENTS, ROOT, SANITIZED, Tmux, json_lines
from web_server import site  # noqa: F401 (fixture)

# A shell starts its background jobs with SIGINT ignored, which every program under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

# For cleaning up. A sanitized program takes seven times as long to start.
PLAIN_CTL = ROOT / "build/bin/reel-ctl"
QUICK_CTL = PLAIN_CTL if SANITIZED and PLAIN_CTL.exists() else BIN / "reel-ctl"


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    """Every test has a folder and a store of its own, and leaves no session behind."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BIN}:{os.environ['PATH']}:{CLIENTS}/starship/bin")
    monkeypatch.setenv("NODE_PATH", str(CLIENTS / "node_modules"))
    monkeypatch.setenv("TTYREEL_HOME", str(tmp_path / "store"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("LANG", "C.UTF-8")
    for name in ("TTYREEL_KEEP_DAYS", "TTYREEL_KEEP_SIZE", "NO_COLOR", "TMUX", "LC_ALL", "LESS"):
        monkeypatch.delenv(name, raising=False)
    yield
    if glob.glob("run/*.lock", root_dir=os.environ.get("TTYREEL_HOME", "")):
        listing = subprocess.run([QUICK_CTL, "list", "--json"], capture_output=True, text=True)
        for session in json_lines(listing.stdout):
            subprocess.run([QUICK_CTL, "kill", session["name"]], timeout=30)


@pytest.fixture
def tmux():
    terminal = Tmux()
    yield terminal
    terminal.close()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "other_engine"} & set(item.fixturenames):
            item.add_marker(pytest.mark.browser)
    # Workers get runs of neighbouring tests, so a slow file would leave one of them working alone at the end.
    items.sort(key=lambda item: zlib.crc32(item.nodeid.encode()))


def pytest_unconfigure(config):
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    passed, failed, errors, skipped = (
        len(stats.get(key, [])) for key in ("passed", "failed", "error", "skipped"))
    print(f"{passed} passed, {failed + errors} failed" + (f", {skipped} skipped" if skipped else ""))
