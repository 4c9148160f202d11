"""Recordings as people have them, and files that are something else."""

import gzip
import json
import resource
from pathlib import Path

import pytest
from tools import cast, limited, measures_memory, refusal, replay, replay_json, run, screen

HEADER = b'{"version": 2, "width": 20, "height": 3}\n'
CLEAN = HEADER + b'[0.5, "o", "caf\xc3\xa9 "]\n[1, "o", "ok"]\n'


def saved(content):
    Path("in.cast").write_bytes(content)
    return "in.cast"


@pytest.mark.parametrize("content", [
    b"\xef\xbb\xbf" + CLEAN,
    CLEAN.replace(b"\n", b"\r\n"),
    b"\n" + CLEAN.replace(b"\n", b"\n \n"),
    CLEAN.rstrip(),
    gzip.compress(CLEAN, mtime=0),
    CLEAN.replace(b"3}", b'3, "theme": {}, "env": {"EDITOR": null}, "new": [1]}'),
    CLEAN.replace(b'[1,', b'[0.7, "z", {"a": [1]}]\n[0.8, "i", "typed"]\n[ 1e0 ,'),
    CLEAN.replace(b"\xc3\xa9", b"\\u00E9\\u0000"),
], ids=["bom", "crlf", "blank", "unended", "gzip", "keys", "codes", "escapes"])
def test_same_as_clean(content):
    want = screen(saved(CLEAN))
    done = run("replay", "--format", "json", saved(content))
    assert (json.loads(done.out), done.err) == (want, "")
    assert replay("-", "--at", "100%", stdin=content) == "café ok\n"


@pytest.mark.parametrize("content, warning", [
    (CLEAN + b'[2, "o", "to', "line 4"),
    (CLEAN + b"\0" * 5000, "NUL"),
    (CLEAN + b'[2, "o", "to' + b"\0" * 5000, "line 4"),
    (CLEAN.replace(b"[1,", b"[0.7, oops\n[1,"), "line 3"),
    (CLEAN.replace(b"[1,", b'[0.7, "r", "0x0"]\n[1,'), "line 3"),
    (CLEAN.replace(b"20", b"0").replace(b"3}", b"0}"), "80x24"),
    (gzip.compress(CLEAN, mtime=0)[:-6], "cut short"),
], ids=["torn", "nul", "torn-nul", "damaged", "resize", "size", "gzip"])
def test_what_is_whole_is_used_with_one_warning(content, warning):
    done = run("replay", saved(content), "--at", "100%")
    assert done.out == "café ok\n"
    assert warning in done.err and len(done.err.splitlines()) == 1


def test_times_that_step_back():
    recording = cast((2, "a"), (1, "b"), (3, "c"))
    assert (replay(recording, "--at", 1.5), replay(recording, "--at", 2)) == ("", "ab\n")


def test_lone_surrogate():
    assert replay(saved(HEADER + b'[0, "o", "a\\ud83db\\ud83d\\ude80"]')) == "a\ufffdb🚀\n"


def test_v3():
    recording = saved(b'{"version": 3, "term": {"cols": 9, "rows": 2}}\n[1, "o", "a"]\n# note\n'
                      b'[0.5, "q", ""]\n[0.5, "o", "b"]\n[1, "o", "c"]\n[0, "x", "3"]\n')
    assert [replay(recording, "--at", at) for at in (1.9, 2.5)] == ["a\n", "ab\n"]
    assert screen(recording, "--info")["exitCode"] == 3


@pytest.mark.parametrize("indent", [None, 2])
def test_v1(indent):
    document = {"stdout": [[0.5, "a\0]"], [0.5, "b"]], "version": 1, "width": 9, "height": 2}
    recording = saved(json.dumps(document, indent=indent).encode())
    assert [replay(recording, "--at", at) for at in (0.4, 0.5, 1)] == ["", "a]\n", "a]b\n"]


def test_raw_log():
    log = b"one\n\x1b[31mtwo\x1b[m wraps here\n"
    assert replay("--raw", "--size", "9x5", "-", stdin=log) == "one\ntwo wraps\n here\n"


@pytest.mark.parametrize("content, cause", [
    (b"", "empty"), (CLEAN.decode().encode("utf-16-le"), "UTF-16"), (b"GIF89a\1\0\1\0", "binary"),
    (b"text\n", "no header"), (b'{"name": "x"}', "no asciicast version"),
    (b'{"ts":"2026-01-31T09:05:00.123Z","t":0,"type":"start","version":1}\n', "event log"),
], ids=["empty", "utf-16-le", "gif", "text", "json", "event-log"])
def test_not_a_recording(content, cause):
    message = refusal("replay", saved(content))
    assert "in.cast" in message and cause in message


def test_limits():
    assert "1000" in refusal("replay", cast(size=(1001, 5)))
    assert "line 2" in refusal("replay", cast((0, "r", "5x99999999999")))
    assert "64 MB" in refusal("replay", cast("x" * 65_000_000))


@pytest.mark.parametrize("tool", ["replay", "snap", "export"])
def test_bad_command_lines(tool):
    output = {"replay": [], "snap": ["-o", "kept.svg"], "export": ["-o", "kept.svg"]}[tool]
    Path("kept.svg").write_text("old")
    assert "gone.cast" in refusal(tool, "gone.cast", *output)
    assert "directory" in refusal(tool, ".", *output)
    assert "--bogus" in refusal(tool, cast("a"), "--bogus", *output)
    assert "'tiff'" in refusal(tool, cast("a"), "--format=tiff", *output)
    assert "(" in refusal(tool, cast("a"), "--redact", "(", *output)
    assert Path("kept.svg").read_text() == "old"


@measures_memory
@pytest.mark.parametrize("view", [[], ["--transcript"], ["--grep", "line"], ["--info"]])
def test_memory_does_not_grow_with_length(view):
    recording = cast(*("".join(f"line {i} {j} {'x' * 60}\r\n" for j in range(100)) for i in range(4000)),
                     size=(120, 40))
    assert "line 3999 99" in replay(recording, *view, **limited(resource.RLIMIT_DATA, 20_000_000))


@measures_memory
@pytest.mark.parametrize("tool, output", [("replay", []), ("snap", ["-o", "x.png"]),
                                          ("export", ["-o", "x.gif"]), ("export", ["-o", "x.svg"])])
def test_huge_numbers_cost_little(tool, output):
    huge = "".join(f"a\x1b[{'9' * 30}{final}" for final in "@ABCDEFGILMPSTXZbd")
    recording = cast(huge * 50, "e" + "\u0301" * 200_000, "\x1b[" + "1;" * 100_000 + "m", (1e300, "\r\n\nend"))
    run(tool, recording, *output, **limited(resource.RLIMIT_AS, 400_000_000))
    assert replay_json(recording, "--grep", "^end")[0]["first"] == 1e9


@pytest.mark.parametrize("lead", range(4))
def test_long_text_is_written_as_it_was_read(lead):
    text = "x" * lead + '😀"é\\' * 3000
    assert replay_json(cast(text), "--transcript")[0]["text"] == text
