"""Recordings that others wrote, and logs."""

import gzip
import struct
import subprocess
from pathlib import Path

import pytest
from tools import ROOT, cast, gif_frames, output_of, refusal, replay, replay_json, run, snap

SAMPLES = ROOT / "tests/data/formats"
SCREEN = (SAMPLES / "expected-screen.txt").read_text()
CLASSIC = [SAMPLES / "script-classic.typescript", "--timing", SAMPLES / "script-classic.timing"]
LOGS = sorted(SAMPLES.glob("synth-*.log"))


def info(*args):
    return replay_json(*args, "--info")[0]


def check_demo(args, status):
    assert replay(*args) == SCREEN
    assert "FULLSCREEN" in replay(*args, "--at", "alt")
    assert info(*args)["duration"] >= 1.9 and info(*args)["exitCode"] == status


@pytest.mark.parametrize("args, status", [
    (CLASSIC, 3), ([SAMPLES / "script-adv-O.timing"], 3), ([SAMPLES / "sudo-a"], None),
    ([SAMPLES / "synth-tlog.json"], None), ([SAMPLES / "demo.ttyrec", "--size", "40x8"], None),
    ([SAMPLES / "synth-bsd-script-r.bin", "--size", "40x8"], None)])
def test_timed_formats_in_every_tool(args, status):
    check_demo(args, status)
    assert replay(*args, "--at", 1.25).strip() == "FULLSCREEN"
    run("export", *args, "-o", "out.cast")
    assert replay("out.cast") == SCREEN
    assert snap(args[0], *args[1:]).tobytes() == snap("out.cast").tobytes()
    run("export", *args, "-o", "out.gif")
    assert len(list(gif_frames("out.gif"))) >= 4


def test_typescripts_without_timing():
    assert replay(SAMPLES / "script-classic.typescript") == SCREEN
    assert replay(SAMPLES / "synth-bsd-script.typescript", "--size", "40x8") == SCREEN


@pytest.mark.parametrize("name", ["script-adv-B.timing", "script-adv-IO.timing", "sudo-b"])
def test_resizes_are_kept_and_input_is_not(name):
    assert replay(SAMPLES / name) == "name? bob\nhi bob 10 50\n"
    assert [(e["cols"], e["rows"]) for e in replay_json(SAMPLES / name, "--events") if e["type"] == "resize"] == [
        (50, 10)]
    run("export", SAMPLES / name, "-o", "out.cast")
    assert Path("out.cast").read_text().count("bob") == 2 == output_of("out.cast").count("bob")


@pytest.mark.parametrize("options, args", [
    ("-t -O data 2>timing", ["data", "--timing", "timing"]), ("-O data -T timing -m advanced", ["timing"]),
    ("-B data -T timing", ["timing"])])
def test_the_real_script(options, args):
    run("record", "--headless", "--size", "40x8", "-o", "outer.cast", "--", "sh", "-c",
        f"script -q -c 'sh {SAMPLES}/demo.sh' {options}")
    check_demo(args, 3)


def test_the_real_ttyrec():
    run("record", "--headless", "--size", "40x8", "-o", "outer.cast", "--", "ttyrec", "-e", f"sh {SAMPLES}/demo.sh",
        "a.ttyrec", status=None)
    check_demo(["a.ttyrec", "--size", "40x8"], None)


@pytest.mark.parametrize("packer", ["gzip", "zstd"])
@pytest.mark.parametrize("name", ["synth-tlog.json", "synth-github.log", "script-classic.typescript"])
def test_compressed_and_piped(packer, name):
    packed = subprocess.run([packer, "-c", SAMPLES / name], capture_output=True, check=True).stdout
    assert replay("-", "--transcript", stdin=packed) == replay(SAMPLES / name, "--transcript")


@pytest.mark.parametrize("log", LOGS, ids=lambda path: path.name)
def test_ci_logs(log):
    sections = replay_json(log, "--commands")
    assert [(s["kind"], s["command"].lower()) for s in sections] == [("section", "build"), ("section", "test")]
    assert [marker["label"].lower() for marker in info(log)["markers"]][-2:] == ["build", "test"]
    assert {"compiling a.c", "built"} <= set(replay(log, "--command", 1).splitlines())
    output = replay(log, "--command", 2).splitlines()
    assert {"progress 100%", "error: boom"} <= set(output) and "built" not in output
    assert info(log)["firstError"]["line"] == "error: boom"
    if "consoleText" not in log.name or "[20" in log.read_text():
        assert 99 <= info(log)["duration"] <= 100 and 40 <= sections[0]["duration"] <= 42


@pytest.mark.parametrize("log", LOGS, ids=lambda path: path.name)
def test_a_log_as_saved_on_windows(log):
    lines = log.read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    Path("saved.txt").write_bytes(b"\xef\xbb\xbf" + lines)
    for view in ("--transcript", "--commands"):
        assert replay("saved.txt", view) == replay(log, view)


def test_the_failed_step_of_a_job():
    for name in ("synth-github.log", "synth-gitlab.log"):
        assert info(SAMPLES / name)["exitCode"] == 3
        assert "error: boom" in replay(SAMPLES / name, "--command", "failed")


def test_githubs_cleanup_is_no_part_of_the_last_step():
    lines = ["##[group]Test", "passed", "Post job cleanup.", "tidying"]
    Path("job.log").write_text("".join(f"2026-12-25T14:30:0{i}.0000000Z {line}\n" for i, line in enumerate(lines)))
    assert replay("job.log", "--command", "last") == "passed\n"


def raw(text, *args):
    Path("log").write_text(text)
    return run("replay", "log", "--raw", "--transcript", *args)


def numbered(first, end):
    return "".join(f"line {i}\n" for i in range(first, end))


def test_a_log_loses_no_lines():
    assert raw("".join(f"\x1b_bk;t=1\aline {i}\n" for i in range(50))).out == numbered(0, 50)
    assert raw("\x1b]0;title\n" + numbered(0, 5000)).out == numbered(0, 5000)
    jumps = numbered(0, 40) + "\x1b[1;24r\x1b[H" + numbered(40, 100)
    assert raw(jumps).out == numbered(0, 100)
    assert raw(jumps, "--size", "120x30").out != numbered(0, 100)
    assert raw("before\n" + "x" * 150 + "\n\x1b[1A\x1b[2Knew\nafter\n").out == "before\nnew\nafter\n"


def test_a_log_loses_nothing_to_the_alternate_screen():
    assert raw("before\n\x1b[?1049hin\n\x1b[?1049lafter\n\x1b[?1049h" + numbered(0, 50)).out.split() == (
        "before in after " + numbered(0, 50)).split()


def test_a_log_that_redraws_more_than_a_screen():
    text = numbered(0, 50) + "\x1b[50A" + numbered(0, 50)
    assert "--size 200x200" in raw(text).err
    assert (raw(text, "--size", "200x200").out, raw(numbered(0, 50) + "\x1b[5A").err) == (numbered(0, 50), "")


def test_raw_interprets_no_stamps():
    assert replay(SAMPLES / "synth-github.log", "--raw", "--transcript").startswith("2026-")


def test_lines_lost_in_a_cast_are_told():
    Path("a.cast").write_text('{"version":2,"width":9,"height":3}\n[0,"o","\\u001b]0;x' + "a\\r\\n" * 5000 + '"]\n')
    assert "lines never showed" in run("replay", "a.cast", "--transcript").err


def test_other_binary_files_are_not_advised_raw():
    Path("binary").write_bytes(bytes(range(256)))
    assert "--raw" not in refusal("replay", "binary")
    assert "not in the format tlog" in refusal("replay", "binary", "--input-format", "tlog")


@pytest.mark.parametrize("name", ["demo.ttyrec", "synth-bsd-script-r.bin"])
def test_a_torn_file_gives_what_is_whole(name):
    Path(name).write_bytes((SAMPLES / name).read_bytes()[:-30])
    done = run("replay", name, "--transcript")
    assert done.out.startswith("start ok héllo\nprogress 100%\n") and "warning" in done.err


def test_a_torn_typescript_and_a_torn_archive():
    Path("data").write_bytes((SAMPLES / "script-classic.typescript").read_bytes()[:190])
    Path("log.gz").write_bytes(gzip.compress((SAMPLES / "synth-github.log").read_bytes())[:-30])
    for args, text in ((["data", *CLASSIC[1:]], "start ok"), (["log.gz"], "compiling a.c")):
        done = run("replay", *args, "--transcript")
        assert text in done.out and "warning" in done.err


def test_lengths_and_sizes_are_bounded():
    Path("a.ttyrec").write_bytes(struct.pack("<III", 1, 0, 2) + b"hi" + struct.pack("<III", 1, 0, 0xfffffff0))
    done = run("replay", "a.ttyrec")
    assert done.out == "hi\n" and "warning" in done.err
    Path("data").write_text('Script started on 2026-01-01 00:00:00+00:00 [TTY="x" COLUMNS="99999" LINES="9"]\nhi\n')
    assert "over the limit" in refusal("replay", "data")


@pytest.mark.parametrize("name", ["synth-github.log", "synth-buildkite.log", "synth-jenkins-consoleText.log"])
def test_log_whose_lines_end_in_cr_alone(name):
    lines = (SAMPLES / name).read_bytes().splitlines()
    Path("cr.log").write_bytes(b"\r".join(lines) + b"\r")
    Path("lf.log").write_bytes(b"\n".join(lines) + b"\n")
    for view in ("--transcript", "--commands"):
        assert replay("cr.log", view) == replay("lf.log", view) != ""


def test_plain_text_and_a_theme_whose_lines_end_in_cr_alone():
    Path("cr.log").write_bytes(b"a long line\rshort\r" * 100_000)
    assert replay("--raw", "cr.log", "--grep", "^short$", "-c", "--redact-secrets") == "100000\n"
    assert replay("--raw", "-", "--size", "9x2", stdin=b"1%\r50%\rdone") == "done\n"
    Path("theme.conf").write_bytes(b"# mine\rforeground #00ff00\rbackground #ff0000\r")
    assert snap(cast(""), "--theme", "theme.conf", "--no-cursor").getpixel((50, 50)) == (255, 0, 0)
