"""The code that macOS and the BSDs get, run on Linux with stand-ins for their `poll` and `security`."""

import os
import subprocess
from pathlib import Path

import pytest
from tools import BIN, BUILD, DEADLINE, ctl, replay, run

MACOS = BUILD / "tests/macos"

# After security(1) and what it prints. Another program's item is in the keychain too.
SECURITY = r'''#!/usr/bin/env python3
import json, os, sys
with open("arguments", "a") as log:
    print(*sys.argv, file=log)
verb, *words = sys.stdin.readline(4096).split() if sys.argv[1] == "-i" else sys.argv[1:]
option = dict(zip(words, words[1:]))
items = json.load(open("keychain")) if os.path.exists("keychain") else {"mail work": "00"}
key = f"{option.get('-s')} {option.get('-a')}"
if verb == "add-generic-password":
    assert "-U" in words or key not in items
    items[key] = option["-X"]
elif verb == "dump-keychain":
    for service, account in map(str.split, items):
        print(f'keychain: "login"\nattributes:\n    "acct"<blob>="{account}"\n    "svce"<blob>="{service}"')
elif key not in items:
    print("security: The specified item could not be found in the keychain.", file=sys.stderr)
    sys.exit(44)
elif verb == "delete-generic-password":
    del items[key]
else:
    text = bytes.fromhex(items[key]).decode()
    is_plain = text.isascii() and "\\" not in text
    print(f'password: "{text}"' if is_plain else f'password: 0x{items[key].upper()}  "..."', file=sys.stderr)
json.dump(items, open("keychain", "w"))
'''


@pytest.mark.parametrize("recorder, sees_the_read", [(BIN, True), (MACOS, False)])
def test_without_the_kernel_only_what_looks_like_a_prompt_is_one(recorder, sees_the_read):
    script = "printf 'Name: '; read a; echo $a; printf busy; read a; wc -c"
    subprocess.run([recorder / "reel-record", "-d", "--name", "s", "--", "sh", "-c", script], check=True)
    assert ctl("wait", "s", "--prompt") == "Name:\n"
    ctl("send", "s", "x")
    ctl("wait", "s", "--for", "busy")
    ctl("wait", "s", "--prompt", "--timeout", 20 if sees_the_read else 2, status=0 if sees_the_read else 1)
    ctl("send", "s", "")
    ctl("send", "s", "x" * 5000)
    ctl("keys", "s", "ctrl-d")
    assert ctl("wait", "s", "--exit").endswith("\n5001\n")


def test_a_terminal_is_read_without_poll():
    run("record", "-d", "--name", "outer", "--", MACOS / "reel-record", "--name", "s", "--",
        "sh", "-c", "printf 'Name: '; read a; echo got $a")
    ctl("wait", "outer", "--for", "Name:")
    ctl("send", "outer", "typed")
    assert "got typed" in ctl("wait", "outer", "--exit") and "got typed" in replay("s")


@pytest.mark.parametrize("value", ["c0ffee", 'two "words"', "gr\\üße"])
def test_credentials_in_the_keychain(value, monkeypatch):
    Path("security").write_text(SECURITY)
    Path("security").chmod(0o755)
    monkeypatch.setenv("PATH", f"{os.getcwd()}:{os.environ['PATH']}")

    def cred(*words, given=""):
        done = subprocess.run([MACOS / "reel-ctl", "cred", *words], input=given, capture_output=True, text=True,
                              timeout=DEADLINE)
        return done.returncode, done.stdout + done.stderr
    assert cred("set", "db", given="old")[0] == cred("set", "db", given=value)[0] == 0
    assert cred("list") == (0, "db\n")
    subprocess.run([MACOS / "reel-record", "--headless", "--step", "wait --for Password", "--step", "send --cred db",
                    "--step", "wait --exit", "--", "sh", "-c",
                    'stty -echo; printf "Password: "; read -r a; printf %s "$a" >got'], check=True, timeout=DEADLINE)
    assert Path("got").read_text() == value
    assert value not in Path("arguments").read_text() and value.encode().hex() not in Path("arguments").read_text()
    assert "at most" in cred("set", "long", given="x" * 3000)[1]
    assert cred("rm", "db")[0] == 0 and "does not have it" in cred("rm", "db")[1] and cred("list")[1] == ""
