"""The installed library: its examples, its symbols, and hosts that differ from our tools."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from tools import BIN, BUILD, DEADLINE, ROOT, SANITIZED, cast, make, replay, run

LOG = ROOT / "tests/data/formats/synth-github.log"


@pytest.fixture
def prefix(monkeypatch):
    """With only the installed copy in sight, and its tools not on the PATH."""
    if SANITIZED:
        pytest.skip("a program that links it would need the sanitizers too")
    prefix = Path("prefix").resolve()
    done = make("-C", ROOT, "install", f"BUILD={os.path.relpath(BUILD, ROOT)}", f"PREFIX={prefix}", "LDCONFIG=true")
    assert done.returncode == 0, done.stderr
    monkeypatch.setenv("PKG_CONFIG_PATH", f"{prefix}/lib/pkgconfig")
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{prefix}/lib")
    monkeypatch.setenv("PATH", os.environ["PATH"].replace(f"{BIN}:", ""))
    return prefix


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=DEADLINE, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("libraries", ["$(pkg-config --libs ttyreel)",
                                       "$(pkg-config --libs --static ttyreel | sed s/-lttyreel/-l:libttyreel.a/)"],
                         ids=["shared", "static"])
def test_the_example_in_c(prefix, libraries):
    output_of("sh", "-c", f"cc -std=c99 -Wall -Wextra -pedantic -o why {ROOT}/docs/examples/why.c "
              f"$(pkg-config --cflags ttyreel) {libraries}")
    assert ("libttyreel.so.0" in output_of("ldd", "why")) == ("static" not in libraries)
    answer = output_of("./why", LOG)
    assert "error: boom" in answer and answer == output_of(prefix / "bin/reel-replay", LOG, "--why", "--lines", "10")
    failed = subprocess.run(["./why", "missing.log"], capture_output=True, text=True)
    assert failed.returncode == 2 and "missing.log" in failed.stderr


def test_the_example_in_python(prefix):
    assert output_of(sys.executable, ROOT / "docs/examples/drive.py").startswith(">>> 6 * 7\n42")


def test_only_the_names_of_the_header_are_exported(prefix):
    header = re.sub(r"/\*.*?\*/", "", (prefix / "include/ttyreel/ttyreel.h").read_text(), flags=re.S)
    declared = set(re.findall(r"\b(ttyreel_\w+)\(", header))
    assert 10 < len(declared) < 30
    for options in (["-D", prefix / "lib/libttyreel.so"], ["-g", prefix / "lib/libttyreel.a"]):
        assert set(re.findall(r"^\w+ \w (\S+)", output_of("nm", "--defined-only", *options), re.M)) == declared
    needed = output_of("nm", "-D", "--undefined-only", prefix / "lib/libttyreel.so")
    assert not re.search(r" (stdout|printf|puts|sigaction|atexit|setlocale)@", needed)


HOST = """import ctypes, locale, sys
locale.setlocale(locale.LC_ALL, "")
assert locale.localeconv()["decimal_point"] == ","
lib = ctypes.CDLL("libttyreel.so.0")
lib.ttyreel_open.restype = ctypes.c_void_p
lib.ttyreel_render.restype = lib.ttyreel_query_text.restype = ctypes.c_char_p
recording = ctypes.c_void_p(lib.ttyreel_open(b"in.cast", None))
assert lib.ttyreel_seek(recording, b"1.75") == 0
sys.stdout.buffer.write(lib.ttyreel_render(recording, b"svg", b'{"line-height": 1.5}', None)
                        + lib.ttyreel_query_text(recording, b"grep", b'{"pattern": "late"}'))
assert locale.localeconv()["decimal_point"] == ","
"""


@pytest.mark.skipif(not Path("/usr/share/i18n/locales/de_DE").exists(), reason="needs the package locales")
def test_the_locale_of_the_host_changes_nothing(prefix, monkeypatch):
    # It is long enough for a second thread to read its end.
    cast((1.5, "early"), *[(2.25, "\0" * 9000)] * 9, (2.5, "\r\nlate"))
    subprocess.run([shutil.which("localedef"), "-i", "de_DE", "-f", "ISO-8859-1", "./comma"], check=True)
    ours = output_of(sys.executable, "-c", HOST, env=os.environ | {"LOCPATH": os.getcwd(), "LC_ALL": "comma"})
    monkeypatch.setenv("PATH", f"{BIN}:{os.environ['PATH']}")
    picture = run("snap", "in.cast", "--at", 1.75, "--line-height", 1.5, "--format", "svg", "-o", "-").out
    assert ours == picture + replay("in.cast", "--grep", "late")


ADAPTER_HOST = """import ctypes
lib = ctypes.CDLL("libttyreel.so.0")
lib.ttyreel_open.restype = ctypes.c_void_p
lib.ttyreel_query_text.restype = lib.ttyreel_error.restype = ctypes.c_char_p
recording = ctypes.c_void_p(lib.ttyreel_open(b"in.cast", None))
print((lib.ttyreel_query_text(recording, b"states", b'{"adapter": "a.lua"}') or lib.ttyreel_error()).decode())
"""


@pytest.mark.parametrize("body, wanted", [
    ("return {state = 'ready'}", "ready"), ("error('boom')", "a.lua:2: boom"), ("while true do end", "it was stopped")])
def test_an_adapter_runs_apart_from_the_host(prefix, body, wanted):
    cast("text")
    Path("a.lua").write_text(f"return {{states = {{'ready'}}, classify = function()\n{body}\nend}}")
    assert wanted in output_of(sys.executable, "-c", ADAPTER_HOST)
