"""Running the tools, and making and reading their files."""

import json
import os
import re
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from PIL import Image, ImageChops

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TTYREEL_BUILD", ROOT / "build"))
BIN = BUILD / "bin"
SCREENS = ROOT / "tests/data/screens"
REAL = sorted((SCREENS / "real").glob("*.cast"))
DEADLINE = 120
CELL_W, CELL_H = 10, 21
BG, FG = (0x16, 0x18, 0x1D), (0xD8, 0xDE, 0xE9)
TOKEN = "ghp_" + "Ab3dEf6hIj9kLm2nOp5qRs8tUv1wXy4zZ0a7"

SANITIZED = bool(re.search(b"__[at]san_init", (BIN / "reel-replay").read_bytes()))
measures_memory = pytest.mark.skipif(SANITIZED or "TTYREEL_EMULATED" in os.environ,
                                     reason="the sanitizers and qemu add their own memory")
CLIENTS = ROOT / "build/clients"
needs_clients = pytest.mark.skipif(not (CLIENTS / "installed").exists(), reason="`make setup-dev` installs the clients")


def run(tool, *args, status=0, stdin=None, **options):
    options |= {"stdin": subprocess.DEVNULL} if stdin is None else {"input": stdin}
    done = subprocess.run([BIN / f"reel-{tool}", *map(str, args)], capture_output=True,
                          timeout=DEADLINE, start_new_session=True, **options)
    done.out, done.err = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    assert status in (None, done.returncode), done.err
    return done


def refusal(tool, *args, status=2, **options):
    """The one line with which a tool refuses."""
    lines = run(tool, *args, status=status, **options).err.splitlines()
    assert len(lines) == 1 and lines[0].startswith(f"reel-{tool}: "), lines
    return lines[0]


def replay(*args, **options):
    return run("replay", *args, **options).out


def ctl(*args, **options):
    return run("ctl", *args, **options).out


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def replay_json(*args):
    return json_lines(replay("--format", "json", *args))


def screen(*args):
    return replay_json(*args)[0]


def cast(*events, size=(40, 6), name="in.cast", **header):
    """An event is its text (a second after the one before), (time, text) or (time, code, data)."""
    lines, now = [{"version": 2, "width": size[0], "height": size[1], **header}], -1
    for event in events:
        event = (now + 1, event) if isinstance(event, str) else event
        now = event[0]
        lines.append([now, "o", event[1]] if len(event) == 2 else list(event))
    Path(name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return name


def typed(text, start=1.0):
    return [(round(start + i / 10, 3), key) for i, key in enumerate(text)]


def events_of(path):
    return json_lines(Path(path).read_text())[1:]


def output_of(path):
    return "".join(event[2] for event in events_of(path) if event[1] == "o")


def snap(recording, *args):
    run("snap", recording, "-o", "snap.png", "--padding", 0, *args)
    return Image.open("snap.png").convert("RGBA" if "--window" in args else "RGB")


def cell(picture, x, y=0, cells=1):
    return picture.crop((x * CELL_W, y * CELL_H, (x + cells) * CELL_W, (y + 1) * CELL_H))


def colors(picture):
    return {color for _, color in picture.getcolors(picture.width * picture.height)}


def gif_frames(path, mode="RGB"):
    """Each frame as (start, delay, picture), with times in centiseconds."""
    with Image.open(path) as gif:
        start = 0
        for index in range(gif.n_frames):
            gif.seek(index)
            delay = gif.info["duration"] // 10
            yield start, delay, gif.convert(mode)
            start += delay


def export(recording, *options, to="clip.gif"):
    run("export", recording, "-o", to, *([] if str(to).endswith(".cast") else ["--padding", 0]), *options)
    return to


def delays(recording, *options):
    """As gifsicle reads them."""
    info = subprocess.run(["gifsicle", "--info", export(recording, *options)], capture_output=True, text=True)
    assert info.stderr == ""
    return [round(100 * float(word[:-1])) for line in info.stdout.splitlines() if "delay" in line
            for word in line.split()[-1:]]


def rsvg(path):
    subprocess.run(["rsvg-convert", path, "-o", "rsvg.png"], check=True)
    return Image.open("rsvg.png").convert("RGB")


def share_unlike(a, b):
    """The share of pixels that differ by more than antialiasing does."""
    assert a.size == b.size
    return sum(ImageChops.difference(a, b).convert("L").histogram()[80:]) / (a.width * a.height)


def limited(kind, amount):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (amount, amount))}


def eventually(condition, describe=lambda: ""):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline, f"the condition never held\n{describe()}"
        time.sleep(0.02)
    return result


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


class Tmux:
    """A real terminal, on a private socket."""

    def __init__(self):
        self.folder = tempfile.mkdtemp()

    def __call__(self, *args, check=True):
        return subprocess.run(["tmux", "-u", "-S", f"{self.folder}/socket", "-f", "/dev/null", *args],
                              capture_output=True, text=True, check=check).stdout

    def start(self, size=(80, 24)):
        self("new-session", "-d", "-x", str(size[0]), "-y", str(size[1]),
             "env HISTFILE=/dev/null PS1='shell> ' bash --norc", ";", "set", "status", "off", ";",
             "resize-window", "-x", str(size[0]), "-y", str(size[1]))
        self.wait_for("shell>")

    def enter(self, line):
        self("send-keys", "-l", "--", line)
        self("send-keys", "Enter")

    def text(self):
        return self("capture-pane", "-p")

    def wait_for(self, text):
        eventually(lambda: text in self.text(), self.text)

    def state(self, format):
        return self("display", "-p", format).strip()

    def close(self):
        self("kill-server", check=False)
        shutil.rmtree(self.folder)


def bytes_read(*command):
    counters = subprocess.run(["sh", "-c", '"$@" >/dev/null 2>&1; cat /proc/$$/io', "sh", *command],
                              capture_output=True, text=True, check=True).stdout
    return int(counters.split()[1])


def make(*args):
    environment = {key: value for key, value in os.environ.items() if key not in ("MAKEFLAGS", "BUILD")}
    return subprocess.run(["make", "-s", *args], env=environment, capture_output=True, text=True)
