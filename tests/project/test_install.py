"""Completions, the doctor, and the packages."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from sessions import session
from test_build_and_layers import TOOLS
from tools import BIN, BUILD, ROOT, SANITIZED, TOKEN, cast, ctl, eventually, json_lines, make, refusal, replay, run

FILES = ""
LOADERS = {
    "bash": (["bash", "--norc"], "source {}.bash"),
    "zsh": (["zsh", "-f"], "mkdir f; cp {}.zsh f/_ttyreel; fpath+=$PWD/f; autoload compinit; compinit -u -D"),
    "fish": (["fish", "--no-config"], "set fish_autosuggestion_enabled 0; source {}.fish"),
}


def offered(line):
    return [candidate.split("\t")[0] for candidate in ctl("complete", *line.split(" ")).split("\n")[:-1]]


@pytest.mark.parametrize("line, wanted", [
    ("reel-snap --high", ["--highlight"]), ("reel-web --p", ["--port"]),
    ("reel-ctl wait s --wid", ["--widget", "--widget-gone"]),
    ("reel-snap --format ", ["png", "svg", "html", "txt"]),
    ("reel-export --theme drac", ["dracula", FILES]),
    ("reel-snap --window-bar=r", ["--window-bar=rings", "--window-bar=rings-right"]),
    ("reel-replay b", ["build", FILES]), ("reel-replay build --diff b", ["build", FILES]), ("reel-snap -o b", [FILES]),
    ("reel-ctl do", ["do", "doctor"]), ("reel-ctl send ", ["s"]),
    ("reel-ctl scroll s ", ["up", "down", "left", "right"]),
    ("reel-ctl cred ", ["set", "list", "rm"]), ("reel-record --cwd-of ", ["s"]), ("reel-record make --h", [FILES]),
    ("reel-snap build --at m", ["marker:tests"]), ("reel-export --fps 5 build --cut 1 m", ["marker:tests"]),
    ("reel-export build --cut 1 2 b", ["build", FILES]), ("reel-snap missing --at ", ["start", "end"]),
    ("reel-snap --font-size ", []),
])
def test_candidates(line, wanted):
    for _ in range(2):
        run("record", "--name", "build", "reel-ctl", "mark", "build", "tests")
    session("cat")
    assert offered(line) == wanted


def test_candidates_are_masked_and_cannot_act():
    name = cast((0, "m", TOKEN), (1, "m", "a\x1b[2J"), (2, "m", "b\nc"))
    assert offered(f"reel-snap {name} --at m") == ["marker:" + "*" * len(TOKEN)]
    assert "one of our tools" in refusal("ctl", "complete", "sh", "")


@pytest.mark.parametrize("shell", LOADERS)
def test_tab_in_a_real_shell(shell, monkeypatch):
    monkeypatch.setenv("HOME", os.getcwd())
    cast("first", (1, "m", "half $(touch ran)"), (2, " second"), name="some take.cast")
    command, loader = LOADERS[shell]
    run("record", "-d", "--name", "s", "--", *command)
    ctl("wait", "s", "--prompt")
    ctl("run", "s", loader.format(ROOT / "record/cli/completion"))
    for typed, then in [("reel-replay some", "take.cast"), ("--form", "--format"), ("te", "text"),
                        ("--at marker:h", "ran")]:
        ctl("type", "s", "--", typed)
        ctl("keys", "s", "tab")
        ctl("wait", "s", f"--for={then}", "--timeout", 20)
    ctl("send", "s", ">shown")
    assert eventually(lambda: Path("shown").exists() and Path("shown").read_text(), lambda: replay("s")) == "first\n"
    assert not Path("ran").exists()


@pytest.mark.parametrize("tool", TOOLS)
def test_help_is_short_and_has_an_example(tool):
    usage = run(tool, "--help").out
    assert f"\nExample: reel-{tool} " in usage and usage.count("\n") <= 100


def doctor(status=0, **changes):
    environment = {**os.environ, "HOME": os.getcwd(), "SHELL": shutil.which("bash"), "DBUS_SESSION_BUS_ADDRESS": "",
                   **changes}
    return {result["check"]: result for result in json_lines(ctl("doctor", "--json", env=environment, status=status))}


def test_doctor_on_a_sound_machine():
    assert {name for name, result in doctor().items() if not result["ok"]} <= {"icon font", "keyring"}
    assert replay("--list", status=None) == ""


def test_doctor_names_what_is_missing_and_its_cure():
    Path("fonts.conf").write_text("<fontconfig/>")
    results = doctor(PATH=str(BIN), FONTCONFIG_FILE=os.path.abspath("fonts.conf"), SHELL="/bin/sh")
    assert [name for name, result in results.items() if result["ok"]] == ["store", "sockets", "configuration"]
    assert "fonts-noto-cjk" in results["CJK font"]["cure"] and "not on the PATH" in results["ffmpeg: mp4"]["problem"]


def test_doctor_fails_on_what_is_required():
    Path("file").touch()
    Path("config/ttyreel").mkdir(parents=True)
    Path("config/ttyreel/config.json").write_text("{")
    results = doctor(status=1, TTYREEL_HOME=os.path.abspath("file"))
    assert "file" in results["store"]["problem"] and "config.json" in results["configuration"]["problem"]
    assert not results["sockets"]["ok"]
    assert "BROKEN   configuration: " in ctl("doctor", status=1, env={**os.environ, "SHELL": "/bin/sh"})


@pytest.mark.skipif(SANITIZED or not shutil.which("lintian"), reason="needs lintian and a plain build")
def test_the_package_passes_lintian():
    done = make("-C", ROOT, "deb", f"BUILD={os.path.relpath(BUILD, ROOT)}", f"DIST_DIR={os.getcwd()}")
    assert done.returncode == 0, done.stderr
    (package,) = Path().glob("ttyreel_*.deb")
    subprocess.run(["lintian", "--fail-on", "error", package], check=True)
    fields = subprocess.check_output(["dpkg-deb", "--field", package, "Depends", "Recommends"], text=True)
    assert "libvterm0" in fields and "Recommends: ffmpeg" in fields
