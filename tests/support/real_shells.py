"""Real shells in a session named s."""

from pathlib import Path

import loopback_ssh
import pytest
from tools import ctl, replay_json, run

SHELLS = ["bash", "zsh", "fish"]
RC = {"bash": ".bashrc", "zsh": ".zshrc", "fish": ".config/fish/config.fish"}
STARTS = {"bash": "PS1='$ '", "zsh": "PS1='$ '",
          "fish": "set fish_greeting; function fish_prompt; echo -n '$ '; end"}
SUGGESTIONS = "/usr/share/zsh-autosuggestions/zsh-autosuggestions.zsh"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("ZDOTDIR", "ENV", "HISTFILE", "PS1", "PROMPT_COMMAND", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    # Without this folder, fish starts a job that reads all manual pages.
    Path(".local/share/fish/generated_completions").mkdir(parents=True)
    Path(".config/fish").mkdir(parents=True)


def start(shell, *args, rc="", flags=()):
    if shell in RC:
        Path(RC[shell]).write_text(f"{STARTS[shell]}\n{rc}\n")
    run("record", "-d", "--name", "s", "--size", "60x10", *flags, "--", shell, *args)


def commands(*keys):
    return [tuple(command[key] for key in keys) if len(keys) > 1 else command[keys[0]]
            for command in replay_json("s", "--commands")]


def press(*steps):
    """A step is text, or a list of keys. Each waits for the screen to stand still."""
    for step in steps:
        ctl(*(["send", "s", step, "--no-enter"] if isinstance(step, str) else ["keys", "s", *step]))
        ctl("wait", "s", "--stable", "300ms")


@pytest.fixture
def sshd():
    if not loopback_ssh.PROGRAM:
        pytest.skip("`make setup-dev WITH_SSHD=1` installs sshd")
    with loopback_ssh.server():
        yield
