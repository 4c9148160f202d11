"""Completions, the doctor, and the packages."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from guides import follow_guide
from sessions import session
from test_build_and_layers import TOOLS
from tools import BIN, BUILD, ROOT, SANITIZED, TOKEN, cast, ctl, eventually, json_lines, make, refusal, replay, run

FILES = ""
PACKAGES = ["ttyreel", "libttyreel0", "libttyreel-dev"]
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


def fits_a_screen(text):
    return text.count("\n") < 24 and max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("tool", TOOLS)
def test_help_fits_a_screen_and_has_two_examples(tool):
    short, whole = run(tool, "--help").out, run(tool, "--help-all").out
    assert fits_a_screen(short) and short.count(f"\n  reel-{tool}") == 2
    assert "--version" in whole and max(map(len, whole.splitlines())) <= 80


def test_the_help_of_every_verb_fits_a_screen():
    verbs = re.findall(r"^  (\w+)(?: |$)", ctl("--help-all"), re.M)
    assert len(verbs) > 25 and [verb for verb in verbs if not fits_a_screen(ctl(verb, "--help"))] == []


def test_the_examples_of_the_help_run(monkeypatch):
    monkeypatch.setenv("SHELL", "true")
    Path("docs").mkdir()
    for name, text in {"Makefile": "test:\n\t@echo error: no; false", "job-log.txt": "error: boom\n", "README.md": "",
                       "docs/a.md": "", "tour.reel": "run ls"}.items():
        Path(name).write_text(text)
    subprocess.run("git init -q && git -c user.name=a -c user.email=a@b commit -qm a --allow-empty", shell=True)
    run("record", "--name", "bug", "echo", "shown")
    for name, program in ("shell", "bash --norc"), ("py", "python3"):
        run("record", "-d", "--name", name, "--", *program.split())
        ctl("wait", name, "--prompt")
    for tool in TOOLS[:-1]:
        for line in re.findall(r"^  (reel-.*)", run(tool, "--help").out, re.M):
            done = subprocess.run(line, shell=True, stdin=subprocess.DEVNULL, capture_output=True, text=True)
            assert done.returncode == (2 if "make test" in line else 0), line + done.stderr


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
def test_the_package_passes_lintian(monkeypatch):
    monkeypatch.setenv("DPKG_DEB_COMPRESSOR_LEVEL", "0")
    done = make("-C", ROOT, "deb", f"BUILD={os.path.relpath(BUILD, ROOT)}", f"DIST_DIR={os.getcwd()}")
    assert done.returncode == 0, done.stderr
    (package,), (shared,), (dev,) = (list(Path().glob(f"{name}_*.deb")) for name in PACKAGES)
    subprocess.run(["lintian", "--fail-on", "error", package, shared, dev], check=True)
    assert b"/libttyreel.so.0" in subprocess.check_output(["dpkg-deb", "--contents", shared])
    assert len(re.findall(rb"/(ttyreel\.h|ttyreel\.pc|libttyreel\.a|libttyreel\.so)\s",
                          subprocess.check_output(["dpkg-deb", "--contents", dev]))) == 4
    fields = subprocess.check_output(["dpkg-deb", "--field", package, "Depends", "Recommends"], text=True)
    assert "libvterm0" in fields and "Recommends: ffmpeg" in fields


@pytest.mark.skipif(SANITIZED or not shutil.which("patchelf"), reason="needs patchelf and a plain build")
def test_the_portable_archive_needs_only_the_c_library():
    done = make("-C", ROOT, "portable", f"BUILD={os.path.relpath(BUILD, ROOT)}", f"DIST_DIR={os.getcwd()}")
    assert done.returncode == 0, done.stderr
    root = Path("any folder").resolve()
    root.mkdir()
    subprocess.run(["tar", "-C", root, "--strip-components=1", "-xzf", *Path().glob("*.tar.gz")], check=True)
    loaded = subprocess.check_output(["ldd", *root.glob("bin/*"), root / "lib/libttyreel.so"], text=True)
    assert {name for name, path in re.findall(r"(\S+) => (.*)", loaded) if str(root) not in path} == {
        "libc.so.6", "libm.so.6"}
    licences = dict(re.findall(r"^(lib\S+): .*, (licenses/\S+)", (root / "BUNDLED").read_text(), re.M))
    assert set(licences) == set(os.listdir(root / "lib/ttyreel"))
    assert all((root / name).stat().st_size > 100 for name in licences.values())

    bare = {"PATH": f"{root}/bin:/usr/bin:/bin", "FONTCONFIG_FILE": "/nowhere"}
    follow_guide(root / "README.md", root / "docs/examples", **bare)
    assert "Fontconfig" not in run("snap", cast("漢"), "-o", "a.png", env=os.environ | bare).err
