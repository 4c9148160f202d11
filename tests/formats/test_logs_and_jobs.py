"""Plain text, encodings, files of several jobs, and positions in logs."""

import gzip
import json
import os
import resource
import subprocess
import zipfile
from pathlib import Path

import pytest
from tools import ROOT, cast, limited, measures_memory, refusal, replay, replay_json, run

SAMPLES = ROOT / "tests/data/formats"
TEXT = "cc héllo.c\n\nerror: 漢 😀\n"


def saved(content, name="log.txt"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


@pytest.mark.parametrize("text", [
    TEXT, '{"level":"info","version":2}\n{"level":"error"}\n', "{\n  broken\n", "1 2\n3 4\n", "[1, 2]\n", "x\n"])
def test_plain_text_needs_no_option(text):
    assert replay(saved(text), "--transcript") == replay("--transcript", stdin=text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_as_windows_saves_it(encoding):
    def encode(text):
        return (("\ufeff" if encoding.endswith("be") else "") + text.replace("\n", "\r\n")).encode(encoding)
    assert replay(saved(encode(TEXT * 9000)), "--transcript") == TEXT * 9000
    assert replay("--transcript", stdin=gzip.compress(encode(TEXT))) == TEXT
    log = SAMPLES / "synth-github.log"
    assert replay(saved(encode(log.read_text("utf-8-sig"))), "--commands") == replay(log, "--commands")


def test_damaged_text_shows_where():
    assert replay(saved("ab".encode("utf-16") + b"\x00\xd8c\x00\n"), "--transcript") == "ab\ufffdc\ufffd\n"
    done = run("replay", saved("héllo world\n".encode("latin-1")))
    assert done.out == "h\ufffdllo world\n" and "not UTF-8" in done.err


@pytest.mark.parametrize("name, content, cause", [
    ("a", b"", "empty"), ("a", b"\x7fELF\2\1\1\0\0\0", "binary"), ("a", "text\n".encode("utf-16-le"), "UTF-16"),
    ("a", b'{"version": 2, "width": 80, "hei\n', "not a whole header"), ("a.cast", b"garbage\n", "no header"),
    ("a", b'lost"]\n[1.5, "o", "x"]\n', "no header")])
def test_what_is_no_log_is_refused(name, content, cause):
    assert cause in refusal("replay", saved(content, name))


def test_colours_that_were_saved_as_two_characters():
    for stamp in ("", "2026-01-01T00:00:00.0Z "):
        name = saved(f"{stamp}^[[31mred^[[0m a^b ^[[A\n")
        assert replay(name) == "red a^b ^[[A\n" and replay_json(name)[0]["spans"][0]["fg"] == 1
    assert "^[[31m" in replay(name, "--raw")


def job(name, status=0, hour=10):
    lines = [f"##[group]Run {name}", "##[endgroup]", f"output of {name}",
             *([f"##[error]Process completed with exit code {status}."] if status else []),
             "Cleaning up orphan processes"]
    return [f"2026-03-01T{hour}:00:0{i}.0000000Z {line}\n" for i, line in enumerate(lines)]


JOBS = {"lint": job("lint", hour=11), "test (3.12)": job("test", 2), "docs": job("docs", 1)}


def from_gh():
    return "".join(f"{name}\tUNKNOWN STEP\t{line}" for name, lines in JOBS.items() for line in lines).encode()


def zipped(whole=True, steps=True, top="", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("logs.zip", "w", method) as archive:
        for number, (name, lines) in reversed(list(enumerate(JOBS.items()))):
            archive.writestr(f"{top}{name}/system.txt", "Waiting for a runner\n")
            if steps:
                archive.writestr(f"{top}{name}/10_Complete job.txt", "".join(lines[3:]))
                archive.writestr(f"{top}{name}/2_Step.txt", "\ufeff" + "".join(lines[:3]).rstrip())
            if whole:
                archive.writestr(f"{top}{number}_{name}.txt", "\ufeff" + "".join(lines))
    return Path("logs.zip").read_bytes()


@pytest.mark.parametrize("make", [
    from_gh, lambda: gzip.compress(from_gh()), lambda: from_gh().decode().encode("utf-16"), zipped,
    lambda: zipped(steps=False, method=zipfile.ZIP_STORED), lambda: zipped(top="logs/")])
def test_the_first_job_that_failed_and_any_other(make):
    name = saved(make())
    done = run("replay", name, "--command", "failed")
    assert done.out.startswith("output of test\n")
    assert "3 jobs, and this is 'test (3.12)', the first that failed; --job takes lint, test (3.12), docs" in done.err
    assert replay("--command", "failed", stdin=make()) == done.out
    info = replay_json(name, "--info", "--job", "LINT")[0]
    assert (info["job"], info["outcome"], info["duration"], info["startedAt"][:13]) == (
        "lint", "passed", 3, "2026-03-01T11")
    assert info["jobs"] == list(JOBS) and "docs" not in replay(name, "--transcript", "--job", 2)
    assert run("replay", name, "--job", "docs").err == ""
    assert "no job 'x', but lint" in refusal("replay", name, "--job", "x")
    assert "is the input" in run("export", name, "-o", name, "--format", "cast", status=2).err


def test_a_zip_with_only_the_steps():
    name = saved(zipped(whole=False))
    assert replay(name, "--transcript", "--job", "docs") == replay(saved("".join(JOBS["docs"]), "b"), "--transcript")


def test_a_damaged_zip_and_a_job_of_a_single_log():
    whole = zipped(steps=False, method=zipfile.ZIP_STORED)
    assert "zip is damaged" in refusal("replay", saved(whole[:-30]))
    assert "zip is damaged" in refusal("replay", saved(whole.replace(b"of lint", b"of lynt")), "--job", "lint")
    assert "--job goes with" in refusal("replay", saved(TEXT), "--job", "a")


@measures_memory
def test_a_zip_is_read_as_a_stream():
    with zipfile.ZipFile("big.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a.txt", ("x" * 99 + "\n") * 1_000_000 + "end\n")
    assert replay("big.zip", **limited(resource.RLIMIT_DATA, 60 << 20)).endswith("\nend\n")


def test_sessions_of_script_and_of_tlog():
    for line in ("echo first", "echo second; exit 3", "head -1 data; echo third"):
        subprocess.run(["script", "-a", "-T", "timing", "-c", line, "data"], capture_output=True,
                       stdin=subprocess.DEVNULL)
    done = run("replay", "data")
    assert done.out == "second\n" and "3 sessions" in done.err
    assert replay("data", "--job", 1) == "first\n"
    assert replay("data", "--timing", "timing") == replay("data", "--job", 3)
    records = [{"rec": rec, "pos": 0, "timing": timing} | ({"out_txt": text} if text else {})
               for rec, timing, text in (("a", ">1", "1"), ("b", ">1", "2"), ("a", "=50x5", ""), ("a", ">1", "3"))]
    name = saved("".join(json.dumps(record) + "\n" for record in records))
    done = run("replay", name)
    assert (done.out, replay(name, "--job", "b")) == ("13\n", "2\n") and "warning" not in done.err


@pytest.mark.parametrize("stamp", ["", "2026-01-01T00:00:00.0Z "])
def test_a_line_as_a_position(stamp):
    name = saved("\n" + "".join(f"{stamp}text {i} {'x' * (i % 150)}\n" for i in range(2, 3001)))
    assert replay(name, "--at", "line:2000").split()[-3:-1] == ["text", "2000"]
    lines = replay(name, "--transcript", "--from", "line:449", "--to", "line:451").splitlines()
    assert [line.split()[1] for line in lines] == ["449", "450", "451"]
    assert [hit["logLine"] for hit in replay_json(name, "--grep", "text 1.99 ", "--from", "line:1800")] == [1899, 1999]
    assert "has 3000 lines" in run("replay", name, "--at", "line:3001").err
    assert "is none" in refusal("replay", cast("x"), "--at", "line:1")


def test_a_log_without_times_shows_line_numbers():
    assert replay(saved(TEXT), "--grep", "error") == "      line:3  error: 漢 😀\n"
    assert replay("log.txt", "--transcript", "--timestamps").split()[::3] == ["line:1", "line:3", "😀"]
    assert "needs a date" in refusal("replay", "log.txt", "--transcript", "--clock")


def test_dates_and_times_of_day():
    name = cast((0, "a\r\n"), (7200, "b\r\n"), (7210, "c\r\n"), timestamp=1772402400)  # 2026-03-01T22:00:00Z
    options = {"env": os.environ | {"TZ": "CET-1"}}
    for position in ("2026-03-02T00:00:05Z", "2026-03-02T02:00:05+02:00", "clock:01:00:05", "clock:1:00",
                     "-5s:clock:01:00:10"):
        assert replay(name, "--at", position, **options) == "a\nb\n"
    assert replay(name, "--grep", "[ac]", "--clock", **options).split() == ["23:00:00.000", "a", "01:00:10.000", "c"]
    assert "before the start" in run("replay", name, "--at", "clock:22:50", **options).err
    assert "past the end" in run("replay", name, "--at", "clock:03:00", **options).err
    assert "clock:" in run("replay", name, "--at", "3:07:18").err
    assert "when it was made" in refusal("replay", cast("x"), "--at", "clock:10:00")
    assert "invalid position" in refusal("replay", name, "--at", "clock:25:00")
