"""The claude-code adapter, on made-up screens in that program's style."""

import sys
from pathlib import Path

import pytest
from sessions import reply
from tools import cast, ctl, refusal, replay_json, run

RULE = "─" * 60
BOX = f"{RULE}\n❯\u00a0\n{RULE}\n  ? for shortcuts"
BANNER = "Claude Code v2.1.0\n\n"
ASKED = "❯ Tidy the shed\n\n"
DONE = "\n\n✻ Cooked for 4s\n\n" + BOX
EDIT = f"{RULE}\n Edit file\n shed.txt\n\n Do you want to make this edit?\n ❯ 1. Yes\n   2. Yes, always\n   3. No"
SCREENS = [
    ("starting", ""),
    ("ready", BANNER + BOX),
    ("ready", BANNER + f'╭{RULE}╮\n│ > Try "sort the rakes" │\n╰{RULE}╯'),
    ("thinking", ASKED + "⏺ Bash(ls)\n  ⎿  Error: 1\n\n✢ Raking… (3s · esc to interrupt)\n  ⎿  ☐ Sweep\n" + BOX),
    ("thinking", "⏺ Old\n\n✻ Cooked for 2s\n\n" + ASKED + "⏺ First I will\n\n" + BOX),
    ("waiting_for_trust", " Do you trust the files in this folder?\n\n ❯ 1. Yes, proceed\n   2. No, exit"),
    ("waiting_for_plan_approval", " 1. Sweep\n 2. Paint\n\n Would you like to proceed?\n\n"
                                  "   1. Yes\n ❯ 2. No, keep planning"),
    ("waiting_for_permission", ASKED + EDIT),
    ("waiting_for_user_input", ASKED + f"{RULE}\nWhich colour?\n\n❯ 1. Green\n     As it was\n  2. Red"),
    ("waiting_for_user_input", ASKED + "  ⎿  Interrupted · What should Claude do instead?\n\n" + BOX),
    ("completed_turn", ASKED + "⏺ It asks:\n  Do you want to proceed?\n  ❯ 1. Yes\n    2. No" + DONE),
    ("completed_turn", ASKED + "⏺ Bash(ls)\n  ⎿  Error: Exit code 1\n\n⏺ The steps:\n  * Loading… is slow" + DONE),
    ("error", ASKED + "  ⎿  API Error: 529 Overloaded" + DONE),
]


@pytest.mark.parametrize("state, screen", SCREENS, ids=[state for state, _ in SCREENS])
def test_states(state, screen):
    cast(screen.replace("\n", "\r\n") or " ", "", size=(80, 30))
    assert replay_json("in.cast", "--states", "--adapter", "claude-code")[-1]["state"] == state


STAND_IN = f"""import os, tty
def show(screen): os.write(1, ("\\x1b[H\\x1b[2J" + screen.replace("\\n", "\\r\\n")).encode())
tty.setraw(0)
show({BANNER + BOX!r})
while True:
    while not os.read(0, 999).endswith(b"\\r"): pass
    show({ASKED + EDIT!r})
    show({ASKED!r} + "⏺ Got " + repr(os.read(0, 9)) + {DONE!r})
"""


def test_intents():
    Path("stand_in.py").write_text(STAND_IN)
    run("record", "-d", "--name", "s", "--adapter", "claude-code", "--", sys.executable, "stand_in.py")
    for intent, key in [("approve", "b'1'"), ("deny", r"b'\x1b'"), ("cancel", r"b'\x1b'")]:
        ctl("do", "s", "send_prompt", "Tidy the shed")
        assert reply("state", "s")["metadata"] == {"tool": "Edit", "summary": "shed.txt",
                                                   "options": ["Yes", "Yes, always", "No"]}
        assert "a dialog is open" in refusal("ctl", "do", "s", "send_prompt", "1")
        assert f"Got {key}" in ctl("do", "s", intent, "--settle")
    ctl("do", "s", "approve", status=1)
    assert reply("state", "s")["state"] == "completed_turn"
