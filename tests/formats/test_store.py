"""Which run a name or no name leads to, and which runs the store keeps."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from tools import BIN, DEADLINE, cast, ctl, eventually, json_lines, refusal, replay, replay_json, run, screen

LOGS = Path("store/logs")


def stamp(days_ago):
    return time.strftime("%Y-%m-%dT%H-%M-%S-000Z", time.gmtime(time.time() - days_ago * 86400))


def old_run(name, began, ended=None, size=1000):
    """Its times are in days ago."""
    LOGS.mkdir(parents=True, exist_ok=True)
    path = LOGS / f"{name}-{stamp(began)}.cast"
    cast(name, name=path)
    os.truncate(path, size)
    os.utime(path, (0, time.time() - (began if ended is None else ended) * 86400))


def start(*options, **settings):
    """What a new run says on stderr, and the names of the others that are then in the store."""
    err = run("record", "--name", "new", *options, "true", env=os.environ | settings).err
    return err, "".join(sorted(path.name.split("-")[0] for path in LOGS.glob("*.cast") if path.name[:3] != "new"))


@pytest.mark.parametrize("settings, kept", [
    ({"TTYREEL_KEEP_DAYS": "30"}, "bcd"), ({"TTYREEL_KEEP_DAYS": "0"}, "abcd"), ({"TTYREEL_KEEP_DAYS": "3"}, "cd"),
    ({"TTYREEL_KEEP_SIZE": "25KB"}, "cd"), ({"TTYREEL_KEEP_SIZE": "1"}, "d")])
@pytest.mark.parametrize("options", [[], ["-d"]])
def test_bounds_and_one_line_for_each_removal(settings, kept, options):
    for name, days in zip("abcd", (40, 10, 2, 0.5)):
        old_run(name, days, size=10_000)
    err, left = start(*options, **settings)
    assert left == kept
    assert "".join(line.split()[2][0] for line in err.splitlines() if "removed" in line) + kept == "abcd"


def test_live_runs_and_files_of_others_stay_and_quiet_is_quiet():
    run("record", "-d", "--name", "live", "cat")
    for path in (next(LOGS.glob("live*.cast")).rename(LOGS / f"live-{stamp(99)}.cast"), LOGS / "notes.cast"):
        path.touch()
        os.utime(path, (0, 0))
    old_run("a", 50)
    assert start("-q", TTYREEL_KEEP_DAYS="1") == ("", "livenotes.cast")


def test_small_runs_do_not_go_for_a_large_one():
    for name, days in zip("abcde", range(6, 1, -1)):
        old_run(name, days)
    old_run("z", 0.1, size=1_100_000_000)
    err, left = start()
    assert left == "abcdez" and "z-" in err and "1.1 GB" in err and "removed" not in err
    next(LOGS.glob("z*")).unlink()
    old_run("z", 1.5, size=1_100_000_000)
    assert start()[1] == "abcde"


def test_large_runs_do_not_pile_up_behind_a_recent_one():
    for name, days in zip("abc", (2.5, 1.5, 0.5)):
        old_run(name, days, size=1_100_000_000)
    assert start()[1] == "c"


def test_age_counts_from_the_end():
    old_run("a", 35, ended=33)
    old_run("b", 35, ended=2)
    assert start(TTYREEL_KEEP_DAYS="30")[1] == "b"


def test_age_alone_spares_the_newest_twenty():
    for number, name in enumerate("ABCDEFGHIJKLMNOPQRSTUVW"):
        old_run(name, 70 - number)
    assert start()[1] == "DEFGHIJKLMNOPQRSTUVW"


@pytest.mark.parametrize("options", [[], ["-o", "later.cast"]])
def test_the_later_run_is_the_newest_after_the_clock_stepped_back(options):
    old_run("job", 1)
    for number in (1, 2):
        cast(f"ahead {number}", name=LOGS / f"job-{stamp(-number)}.cast")
    run("record", "--name", "job", *options, "echo", "later")
    assert [replay(*which) for which in ([], ["job"], ["job~1"], ["job~2"])] == [
        "later\n", "later\n", "ahead 2\n", "ahead 1\n"]


def test_runs_elsewhere_are_listed_and_searched():
    for number in (1, 2):
        run("record", "--name", "t", "-o", f"{number}.cast", "echo", f"run {number}")
    run("record", "-o", "-", "echo", "run 3")
    listed = replay_json("--list")
    assert [(entry["name"], Path(entry["path"]).name) for entry in listed] == [("t", "1.cast"), ("t", "2.cast")]
    assert [(hit["run"], hit["text"]) for hit in replay_json("--grep", "run", "--all")] == [
        (listed[0]["run"], "run 1"), (listed[1]["run"], "run 2")]
    assert [replay(*which) for which in ([listed[0]["run"]], ["t~1"], [])] == ["run 1\n", "run 1\n", "run 2\n"]


def test_a_name_never_leads_to_another_run():
    run("record", "--name", "one", "echo", "older")
    run("record", "--name", "one", "-o", "same.cast", "echo", "one")
    run("record", "--name", "two", "--overwrite", "-o", "same.cast", "echo", "two")
    assert "overwritten" in refusal("replay", "one") and "overwritten" in refusal("ctl", "read", "one")
    assert (replay("two"), replay("one~1")) == ("two\n", "older\n")
    assert [entry["name"] for entry in replay_json("--list")] == ["one", "two"]
    Path("same.cast").unlink()
    assert "gone" in refusal("replay", "two")


def test_a_link_that_has_only_the_name():
    old_run("job", 3)
    Path("store/names").mkdir()
    Path("store/names/job").symlink_to(Path(cast("linked", timestamp=1_700_000_000)).resolve())
    assert (replay("job"), len(replay_json("--list"))) == ("linked\n", 2)
    run("record", "--name", "job", "echo", "new")
    assert (replay("job"), replay("job~1")) == ("new\n", "linked\n")


@pytest.mark.parametrize("removal, is_in_place", [
    ("rm out/a.cast out/a.jsonl", True), ("rm out/a.jsonl", True), ("rm -r out", False),
    ("rm out/a.cast; echo theirs >out/a.cast", False)])
def test_a_recording_that_its_command_removes_is_saved(removal, is_in_place):
    Path("out").mkdir()
    done = run("record", "--name", "r", "-o", "out/a.cast", "sh", "-c", f"echo one; {removal}; echo two; exit 3",
               status=3)
    assert "was removed" in done.err
    info = screen("out/a.cast" if is_in_place else "r", "--info")
    assert (info["lastLines"], info["exitCode"]) == (["one", "two"], 3)
    assert "theirs" not in removal or Path("out/a.cast").read_text() == "theirs\n"


def test_a_shell_that_misses_a_hangup_gets_another():
    shell = ("from signal import *; signal(SIGHUP, lambda *_: signal(SIGHUP, SIG_DFL));"
             "print('\\x1b]133;A\\a$ \\x1b]133;B\\a', end='', flush=True); pause(); pause()")
    recorder = subprocess.Popen([BIN / "reel-record", "--headless", "--name", "s", "--", "python3", "-c", shell],
                                start_new_session=True)
    eventually(lambda: ctl("list"))
    ctl("wait", "s", "--for", r"\$")
    recorder.send_signal(signal.SIGHUP)
    assert recorder.wait(DEADLINE) == 129


def test_the_first_shell_of_a_store_logs_its_exit_after_a_hangup():
    recorder = subprocess.Popen([BIN / "reel-record", "--headless", "--name", "s", "bash", "--norc"],
                                start_new_session=True, env=os.environ | {"HISTFILE": ""})
    eventually(lambda: ctl("list"))
    ctl("run", "s", "true")
    recorder.send_signal(signal.SIGHUP)
    assert recorder.wait(DEADLINE) == screen("s", "--info")["exitCode"] == 129


@pytest.fixture
def private():
    run("record", "--name", "private", "echo", "my own business")


def test_what_is_piped_is_the_recording(private):
    piped = b"\n  indented\n\x1b[31mred\x1b[m\n"
    assert replay(stdin=piped) == "\n  indented\nred\n"
    assert replay("--grep", "red", "--redact-secrets", "-c", stdin=piped) == "1\n"
    assert replay(stdin=Path(cast("a cast")).read_bytes()) == "a cast\n"
    with open("in.cast") as file:
        assert subprocess.check_output([BIN / "reel-replay"], stdin=file) == b"a cast\n"
    for tool, output in (("snap", "a.html"), ("export", "a.cast")):
        assert "newest" not in run(tool, "-o", output, stdin=piped).err
        assert "indented" in Path(output).read_text() and "business" not in Path(output).read_text()
    assert "binary" in refusal("replay", stdin=b"\x7fELF\0\0\0")


@pytest.mark.parametrize("tool, options", [("replay", []), ("snap", ["-o", "a.png"]), ("export", ["-o", "a.gif"])])
def test_an_empty_pipe_is_an_error_and_no_pipe_is_the_newest_run(private, tool, options):
    assert "name a recording" in refusal(tool, *options, stdin=b"")
    done = run(tool, *options)
    assert "business" in done.out or f"the newest run, {replay_json('--list')[0]['run']}" in done.err


def test_every_tool_warns_of_a_cast_that_ends_early_and_an_export_keeps_the_fact():
    cast("so far")
    Path("in.jsonl").write_text(json.dumps({"t": 1, "type": "castError", "castError": "No space left"}) + "\n")
    shutil.copy("in.cast", "whole.cast")
    for command in (["replay"], ["replay", "--transcript"], ["replay", "--diff", "whole.cast"], ["snap", "-o", "a.png"],
                    ["export", "-o", "a.gif"], ["export", "-o", "a.cast"], ["export", "whole.cast", "-o", "b.cast"]):
        assert run(command[0], "in.cast", *command[1:]).err.count("ends early") == 1, command
    run("export", "whole.cast", "in.cast", "-o", "c.cast")
    for exported in ("a.cast", "b.cast", "c.cast"):
        done = run("replay", exported, "--info", "--format", "json")
        assert "No space left" in done.err and json_lines(done.out)[0]["complete"] is False


def test_a_position_past_the_end_warns():
    cast("a", "b")
    for command in (["replay", "--at"], ["snap", "-o", "a.png", "--at"], ["export", "-o", "a.gif", "--to"],
                    ["replay", "--grep", "a", "--from"]):
        assert "'02:07:18' is past the end" in run(command[0], "in.cast", *command[1:], "02:07:18", status=None).err
    Path("in.jsonl").write_text('{"t":9,"type":"exit","exitCode":0}\n')
    assert run("replay", "in.cast", "--at", 8).err == ""
