"""Where a run happened, what it cost, and what it was stuck on."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from tools import TOKEN, ctl, replay, replay_json, run


def info(*args):
    return replay_json("s", "--info", *args)[0]


def git(*args):
    return subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@b", *args], check=True, text=True,
                          capture_output=True).stdout.strip()


def test_the_folder_and_the_commit():
    def place(folder):
        run("record", "--name", "s", "--cwd", folder, "--", "true")
        assert info()["cwd"] == os.path.abspath(folder)
        return info()["commit"]
    git("init", "repo")
    Path("repo/sub").mkdir()
    assert place("repo") is None
    git("-C", "repo", "commit", "--allow-empty", "-m", "one")
    commit = git("-C", "repo", "rev-parse", "HEAD")
    assert place("repo/sub") == commit
    git("-C", "repo", "worktree", "add", "../tree")
    git("-C", "repo", "pack-refs", "--all")
    git("-C", "repo", "checkout", "--detach")
    assert place("tree") == place("repo") == commit
    assert f"Commit:   {commit}\n" in replay("s", "--info")


def test_the_cost():
    run("record", "--name", "s", "--", "sh", "-c",
        f"{sys.executable} -c 'import time\nx = b\"x\" * 90_000_000\nwhile time.process_time() < 0.3: pass'; true")
    assert 300 <= info()["cpuMs"] < 3000 and 85_000 < info()["maxRssKb"] < 200_000


@pytest.mark.parametrize("code, words", [
    ("import socket; a, b = socket.socketpair(); print('on'); a.recv(1)", "waiting on a socket"),
    ("import select, socket; a, b = socket.socketpair(); print('on'); select.select([a], [], [])",
     "waiting on a socket"),
    ("import time; print('on'); time.sleep(99)", "sleeping"), ("print('on'); input()", "waiting for input"),
    ("print('on')\nwhile True: pass", "computing")])
def test_what_it_was_waiting_for(code, words):
    Path("a.py").write_text(code)
    run("record", "-d", "--name", "s", "--", "sh", "-c", f"{sys.executable} a.py; true")
    ctl("wait", "s", "--for", "on")
    ctl("wait", "s", "--idle", "600ms")
    ctl("kill", "s")
    assert f"; `python3` had been {words} for " in replay("s", "--info").splitlines()[0]
    assert [(p["name"], p["waitsFor"]) for p in info()["processes"]][0] == ("sh", "child")


def test_a_timeout_and_a_crash_in_words():
    run("record", "--name", "s", "--timeout", "1s", "--", "sleep", "99", status=124)
    assert "\nOutcome:  timed out; `sleep` had been sleeping for " in replay("s", "--info")
    run("record", "--name", "s", "--", "sh", "-c", "exit 137", status=137)
    assert "status 137 (SIGKILL: killed from outside, often for lack of memory)" in replay("s", "--info")


def test_it_is_masked():
    Path(TOKEN).mkdir()
    run("record", "--name", "s", "--cwd", TOKEN, "--", "true")
    for view in ("--info", "--events", "--commands"):
        assert TOKEN in replay("s", view) and TOKEN[4:] not in replay("s", view, "--redact-secrets")
