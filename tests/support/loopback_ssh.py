"""A real sshd on loopback."""

import getpass
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PROGRAM = shutil.which("sshd", path="/usr/sbin")


@contextmanager
def server() -> Iterator[None]:
    """Makes `ssh -F ssh.conf far` open a bash whose prompt is `me@far:~$ `, with this folder as its home."""
    here = Path.cwd()
    log = here / "sshd.log"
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
    with subprocess.Popen([str(PROGRAM), "-D", "-E", log, "-f", here / "sshd.conf"]) as sshd:
        while sshd.poll() is None and not (log.exists() and "listening" in log.read_text()):
            time.sleep(0.01)
        try:
            yield
        finally:
            sshd.terminate()
