"""Credentials: where they come from, where they are typed, and where they never are."""

import json
import os
from pathlib import Path

import pytest
from sessions import logged, mcp, reply, session, tool
from tools import BIN, ctl, refusal, replay, run

VALUE = "zebra 9 häns"
HIDDEN = "stty -echo; printf 'Password: '; read a; stty echo; echo \"$a\" >got"


def assert_typed_and_not_kept():
    ctl("wait", "s", "--exit")
    assert Path("got").read_text() == VALUE + "\n"
    assert not any(b"zebra" in path.read_bytes() for path in Path("store").rglob("*") if path.is_file())


def test_keyring(keyring):
    for name in ("db", "api"):
        ctl("cred", "set", name, stdin=f"{VALUE}\n".encode())
    assert ctl("cred", "list") == "api\ndb\n"
    session(HIDDEN)
    ctl("send", "s", "--cred", "db")
    assert_typed_and_not_kept()
    assert [(entry["ref"], entry["secret"]) for entry in logged("send")] == [("db", True)]
    ctl("cred", "rm", "db")
    assert reply("cred", "list") == {"name": "api"}
    assert "does not have it" in refusal("ctl", "cred", "rm", "db")


def test_set_does_not_echo_and_a_rule_fetches(keyring):
    run("record", "--step", "wait --prompt", "--step", f"send '{VALUE}'", "--step", "wait --exit",
        "--", "reel-ctl", "cred", "set", "db")
    Path("p.json").write_text('{"rules": [{"name": "db", "match": "Password", "action": "credential", "ref": "db"}]}')
    session(HIDDEN, "--policy", "p.json")
    assert_typed_and_not_kept()
    assert "rule:db gave the credential db" in replay("s", "--info")


def test_no_keyring_says_what_to_install(monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={os.getcwd()}/none")
    assert "gnome-keyring" in refusal("ctl", "cred", "list")
    assert "libsecret-tools" in refusal("ctl", "cred", "set", "a", env={"PATH": str(BIN)})
    assert "hunter2" not in refusal("ctl", "cred", "set", "a", "hunter2")


@pytest.mark.parametrize("saved", [VALUE, f"{VALUE}\n", f"\ufeff{VALUE}\r\n"], ids=["bare", "lf", "windows"])
def test_file(saved):
    Path("pw").write_bytes(saved.encode())
    session(HIDDEN)
    assert reply("send", "s", "--cred", "file:pw") == {"ok": True}
    assert_typed_and_not_kept()


@pytest.mark.parametrize("script", [HIDDEN, "script -qc 'sh program' /dev/null"])
def test_variable_of_the_caller(script):
    Path("program").write_text(HIDDEN)
    session(script)
    ctl("wait", "s", "--prompt")
    ctl("send", "s", "--cred", "env:PW", env={**os.environ, "PW": VALUE})
    assert_typed_and_not_kept()


def test_file_is_read_at_the_last_moment():
    Path("p.json").write_text('{"rules": [{"class": "password", "action": "credential", "ref": "file:pw"}]}')
    session(f"until [ -e pw ]; do sleep 0.05; done; {HIDDEN}", "--policy", "p.json")
    Path("new").write_text(VALUE)
    Path("new").rename("pw")
    assert_typed_and_not_kept()


@pytest.mark.parametrize("script", ["printf 'Password: '; read a", "stty -echo; sleep 600", "bash --norc",
                                    "bash -c \"read -e -p 'Password: '\""])
def test_not_typed_where_it_would_show(script, monkeypatch):
    monkeypatch.setenv("PW", VALUE)
    session(script)
    message = refusal("ctl", "send", "s", "--cred", "env:PW")
    assert "env:PW was not typed" in message and "zebra" not in message
    assert "z" not in ctl("keys", "s", "left", "--settle").split(":")[-1]


@pytest.mark.parametrize("ref, cause", [("env:UNSET", "not set"), ("file:none", "No such file"), ("file:.", "regular"),
                                        ("file:two", "one line"), ("file:empty", "empty"), ("zebra 9", "env:NAME")])
def test_bad_credential(ref, cause):
    Path("two").write_text("zebra\nzebra\n")
    Path("empty").touch()
    session(HIDDEN)
    message = refusal("ctl", "send", "s", "--cred", ref)
    assert cause in message and "zebra" not in message


def test_masked_if_the_program_prints_it(monkeypatch):
    monkeypatch.setenv("PW", VALUE)
    session(HIDDEN + "; echo wrong: $a; cat")
    ctl("send", "s", "--cred", "env:PW")
    assert "zebra" not in ctl("wait", "s", "--for", "wrong", "--redact-secrets")


def test_not_offered_over_mcp(monkeypatch):
    monkeypatch.setenv("PW", VALUE)
    session(HIDDEN)
    assert '"cred"' not in json.dumps(mcp({"method": "tools/list"}))
    assert tool("send", name="s", cred="env:PW")["isError"] and not logged("send")
