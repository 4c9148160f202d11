"""The unit programs, the layers, the manuals and the make targets."""

import graphlib
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from guides import follow_guide
from tools import BUILD, DEADLINE, ROOT, SANITIZED, make, run

FLOORS = ["formats", "replay", "record", "snap", "export"]
MANUALS = {path.stem[5:]: path for folder in FLOORS for path in (ROOT / folder).rglob("reel-*.1")}
TOOLS = ["record", "replay", "snap", "export", "ctl", "demo", "web"]


@pytest.mark.parametrize("source", [
    pytest.param(path, id=path.stem, marks=[pytest.mark.threads] * (path.stem == "library"))
    for path in sorted((ROOT / "tests/unit").glob("*.c"))])
def test_unit(source, monkeypatch):
    # These share their tables through atomics, which ThreadSanitizer cannot see in a system's library.
    Path("suppressions").write_text("called_from_lib:libfontconfig.so.1\ncalled_from_lib:libharfbuzz.so.0\n")
    monkeypatch.setenv("TSAN_OPTIONS", f"halt_on_error=1:suppressions={Path.cwd()}/suppressions")
    done = subprocess.run([BUILD / "tests/unit" / source.stem], capture_output=True, text=True, errors="replace",
                          cwd=ROOT if source.stem == "cause_rules" else None)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("folder", FLOORS)
def test_includes_point_down(folder):
    for path in (ROOT / folder).rglob("*.[ch]"):
        text = path.read_text()
        assert set(re.findall(r'#include "(\w+)/', text)) <= set(FLOORS[:FLOORS.index(folder) + 1]), path
        assert not re.search(r'#include "\w+/cli/', text) or path.parent.name == "cli", path
        assert not re.search(r'__linux__|__APPLE__|"/proc|<linux/', text) or path.parent.name == "os", path
        assert not re.search(r"<vterm|\bVTerm|\bvterm_", text) or path.name == "vt.c", path


def object_symbols():
    """Each global symbol of each object file, as (file, name, kind)."""
    sources = [path for folder in FLOORS for path in (ROOT / folder).rglob("*.c") if path.name != "portable.c"]
    objects = [path.relative_to(ROOT).with_suffix(".o") for path in sources]
    listing = subprocess.check_output(["nm", "-APg", *objects], text=True, cwd=BUILD / "obj")
    return [line.replace(":", "", 1).split()[:3] for line in listing.splitlines()]


def test_only_cli_prints_exits_or_handles_signals():
    forbidden = ("stdout|stderr|v?printf|puts|putchar|perror|exit|atexit|abort|raise|signal|sysv_signal|sigaction|"
                 "sigprocmask")
    uses = {(file, name) for file, name, kind in object_symbols()
            if kind == "U" and re.fullmatch(f"(__)?({forbidden})(_chk)?", name) and "/cli/" not in file}
    # Running out of memory ends the program, and a child that has been forked resets its own signals.
    assert uses == {("formats/base/mem.o", "stderr"), ("formats/base/mem.o", "exit"),
                    ("formats/base/process.o", "signal")}


def test_only_the_system_layer_polls():
    assert {file for file, name, _ in object_symbols() if name in ("poll", "__poll_chk")} == {"formats/os/linux.o"}


def test_no_files_call_one_another_in_a_circle():
    symbols = object_symbols()
    homes = {name: file for file, name, kind in symbols if kind == "T"}
    calls = graphlib.TopologicalSorter()
    for file, name, kind in symbols:
        if kind == "U" and name in homes:
            calls.add(file, homes[name])
    assert len(list(calls.static_order())) > 100


@pytest.mark.parametrize("tool", TOOLS)
def test_manual_names_every_option(tool):
    usage = run(tool, "--help-all").out
    if tool == "ctl":
        verbs = re.findall(r"^  (\w+)(?: |$)", usage, re.M)
        usage += "".join(run(tool, verb, "--help-all").out for verb in verbs)
    manual = MANUALS[tool].read_text().replace("\\-", "-")
    shared = MANUALS["snap"].read_text().replace("\\-", "-") if tool in ("export", "demo") else ""
    named = set(re.findall(r"--[\w-]+", manual + shared))
    assert set(re.findall(r"^ +(?:-\w, )?(--[\w-]+)", usage, re.M)) - named == set()
    assert run(tool, "--version").out.startswith(f"reel-{tool} (ttyreel) ")


@pytest.mark.parametrize("tool", TOOLS)
def test_manual_examples_run(tool):
    run("record", "--name", "build", "sh", "-c", "echo one; reel-ctl mark build tests; echo error: two")
    examples = MANUALS[tool].read_text().split(".SH EXAMPLES")[1]
    script = "".join(re.findall(r"^\.EX\n(.*?)^\.EE", examples, re.M | re.S))
    script = script.replace("\\-", "-").replace("\\(aq", "'").replace("\\(ha", "^").replace("\\e", "\\")
    assert f"reel-{tool}" in script
    subprocess.run(["sh", "-e", "-c", script], stdin=subprocess.DEVNULL, check=True, timeout=DEADLINE)


def test_missing_package_is_named():
    done = make("-C", ROOT, "needs", "JETBRAINS_DIR=/nowhere", "PKG_CONFIG=false")
    assert done.returncode != 0 and "fonts-jetbrains-mono" in done.stderr and "libvterm-dev" in done.stderr


@pytest.mark.skipif(SANITIZED, reason="needs a plain build")
def test_dist_builds_demos_installs_and_uninstalls():
    here = Path.cwd()
    assert make("-C", ROOT, "dist", f"DIST_DIR={here}", f"BUILD={here}/staging").returncode == 0
    subprocess.run(["tar", "xzf", next(here.glob("ttyreel-*.tar.gz"))], check=True)
    tree = next(path for path in here.glob("ttyreel-*") if path.is_dir())
    # These spare most of the compiling. Make still compiles an object whose header is missing from the archive.
    shutil.copytree(BUILD / "obj", tree / "build/obj", copy_function=shutil.copyfile,
                    ignore=shutil.ignore_patterns("cli", "tests", "libttyreel.o"))
    places = [f"DESTDIR={here}/root", "PREFIX=/opt/t"]
    done = make("-C", tree, "-j2", "CFLAGS=-O0", "demo", "install", *places)
    assert done.returncode == 0, done.stderr
    assert "Makefile" in (tree / "build/demo/demo.txt").read_text()
    assert {path.suffix for path in (tree / "build/demo").iterdir()} >= {".png", ".svg", ".gif"}
    installed = {path.name for path in Path("root/opt/t").rglob("*") if path.is_file()}
    assert installed == {"LICENSE", "JetBrainsMono.txt", "DejaVu.txt", "FontAwesome.txt", "_ttyreel", "ttyreel.h",
                         "ttyreel.pc", "libttyreel.a", "libttyreel.so", "libttyreel.so.0",
                         *(f"reel-{tool}{ending}" for tool in TOOLS for ending in ("", ".1", ".fish"))}
    follow_guide(tree / "README.md", tree / "docs/examples", PATH=f"{here}/root/opt/t/bin:/usr/bin:/bin")
    make("-C", tree, "uninstall", *places)
    assert not any(path.is_file() for path in Path("root").rglob("*"))
