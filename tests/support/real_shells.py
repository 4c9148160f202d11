"""Real shells in a session named s, and a real sshd on loopback."""

import getpass
import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from tools import ctl, eventually, replay_json, run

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
    """Makes `ssh -F ssh.conf far` open a bash whose prompt is `me@far:~$ `, on a server of the test's own."""
    program = shutil.which("sshd", path="/usr/sbin")
    if not program:
        pytest.skip("`make setup-dev WITH_SSHD=1` installs sshd")
    here = Path.cwd()
    for name in ("host_key", "user_key"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", name], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    Path("sshd.conf").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {here}/host_key\nAuthorizedKeysFile {here}/user_key.pub\n"
        "StrictModes no\nUsePAM yes\nPidFile none\nPrintLastLog no\nKbdInteractiveAuthentication no\n"
        f"PasswordAuthentication no\nForceCommand cd {here}; env HOME={here} PS1='me@far:~$ ' bash --norc\n")
    Path("ssh.conf").write_text(
        f"Host far\nHostName 127.0.0.1\nPort {port}\nUser {getpass.getuser()}\nIdentityFile {here}/user_key\n"
        "StrictHostKeyChecking no\nUserKnownHostsFile /dev/null\nLogLevel error\nIdentityAgent none\n")
    if os.getuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    with subprocess.Popen([program, "-D", "-E", here / "sshd.log", "-f", here / "sshd.conf"]) as server:
        eventually(lambda: Path("sshd.log").exists() and "listening" in Path("sshd.log").read_text())
        yield
        server.terminate()
