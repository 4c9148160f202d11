"""Runs the `console` examples of a page in order, in a copy of the samples, and compares what they print."""

import os
import re
import shutil
import subprocess

from tools import DEADLINE


def without_sizes(text):
    """A file's size depends on the versions of the fonts."""
    return re.sub(r"[\d.]+ KB$", "N KB", text.replace("\r\n", "\n"), flags=re.M)


def follow_guide(page, samples, **changes):
    shutil.copytree(samples, "samples")
    sessions = "".join(re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S))
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions, re.M)
    assert len(steps) >= 3
    for command, shown in steps:
        done = subprocess.run([shutil.which("bash"), "-c", command], cwd="samples", env=os.environ | changes,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              timeout=DEADLINE)
        assert (done.returncode, without_sizes(done.stdout)) == (0, without_sizes(shown)), command
        for name in re.findall(r"(?:-o |wrote )(\S+)", command + " " + shown) * ("||" not in command):
            assert os.path.getsize(f"samples/{name}") > 100
