"""What the recorder must never lose, and what it must never keep."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from tools import DEADLINE, cast, ctl, eventually, is_running, limited, replay, replay_json, run, screen

PASSWORD = "correct9horse"
RAW = f"stty raw -echo; head -c {len(PASSWORD) + 1} >got; stty sane"


def session(*command):
    run("record", "-d", "--name", "s", "--", *command)


def stored_log():
    return next(Path("store/logs").glob("*.jsonl")).read_text()


def test_kills_lose_nothing_that_was_shown():
    rng = random.Random(1)
    for _ in range(int(os.environ.get("KILLS", 100))):
        with subprocess.Popen(["reel-record", "-o", "out.cast", "--overwrite", "seq", "100000000"],
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
            shown = process.stdout.read(rng.randrange(1, 100_000))
            time.sleep(rng.random() / 500)
            process.kill()
            shown += process.stdout.read()
        whole_lines = Path("out.cast").read_text().split("\n")[1:-1]
        assert "".join(json.loads(line)[2] for line in whole_lines).encode().startswith(shown)


@pytest.mark.parametrize("verb", ["send", "type", "paste"])
@pytest.mark.parametrize("command", [
    ["bash", "-c", f"printf 'ready '; read -s -n {len(PASSWORD)} a; echo $a >got"],
    ["sh", "-c", f"stty raw -echo; printf 'ready '; {RAW}; printf '*************'"],
    ["sh", "-c", "printf 'ready. Password: '; read a; echo $a >got"],
    ["sh", "-c", "dialog --insecure --passwordbox ready 8 40 2>got"],
    ["tmux", "-S", "socket", "-f", "/dev/null", "new", "stty -echo; printf 'ready '; read a; echo $a >got"],
], ids=["read -s", "raw", "shown but asked for", "dialog", "behind tmux"])
def test_password_is_not_logged(command, verb):
    session(*command)
    ctl("wait", "s", "--for", "ready", "--idle", "100ms", "--all")
    run("ctl", verb, "s", PASSWORD, *(["--delay", "1ms"] if verb == "type" else []), status=None)
    run("ctl", "keys", "s", "enter", status=None)
    run("ctl", "wait", "s", "--exit")
    assert Path("got").read_text().strip() == PASSWORD
    assert PASSWORD not in stored_log()
    assert [entry["secret"] for entry in replay_json("s", "--events") if entry["type"] == "send"] == [True]


def test_password_sent_key_by_key_is_not_logged():
    session("sh", "-c", f"stty raw -echo; printf 'ready '; {RAW}")
    ctl("wait", "s", "--for", "ready")
    ctl("keys", "s", *PASSWORD, "enter")
    ctl("wait", "s", "--exit")
    assert '"h"' not in stored_log()


def test_text_that_a_raw_program_shows_is_logged_in_order():
    session("vim", "-u", "NONE", "-i", "NONE", "-n")
    ctl("wait", "s", "--for", "^~")
    ctl("keys", "s", "i")
    ctl("paste", "s", "two words")
    ctl("mark", "s", "typed")
    ctl("wait", "s", "--for", "two words")
    ctl("kill", "s")
    entries = replay_json("s", "--events")
    assert [entry["text"] for entry in entries if entry["type"] == "send"] == ["two words"]
    assert [entry["t"] for entry in entries] == sorted(entry["t"] for entry in entries)


def test_pause_and_resume_repeat_no_line():
    session("sh", "-c", "echo before; read a; echo during; read a; echo after")
    ctl("wait", "s", "--for", "before")
    ctl("pause", "s")
    ctl("keys", "s", "enter")
    ctl("wait", "s", "--for", "during")
    ctl("resume", "s")
    ctl("keys", "s", "enter")
    ctl("wait", "s", "--exit")
    assert replay("s", "--transcript").split() == ["before", "during", "after"]


def test_name_means_the_newest_run_wherever_it_was_written():
    run("record", "--name", "job", "echo", "old")
    run("record", "-d", "--name", "job", "-o", "new.cast", "sh", "-c", "echo new; exit 3")
    eventually(lambda: ctl("list") == "")
    reply = json.loads(ctl("wait", "job", "--exit", "--json"))
    assert (reply["exitCode"], reply["lines"][0], replay("job")) == (3, "new", "new\n")
    run("record", "--name", "job", "echo", "newer")
    assert replay("job") == "newer\n"


def test_cast_that_ends_early_says_so():
    run("record", "-d", "--name", "s", "sh", "-c", "seq 50000; read a", **limited(resource.RLIMIT_FSIZE, 20000))
    assert "ends early" in run("ctl", "wait", "s", "--for", "^50000$").err
    ctl("keys", "s", "enter")
    ctl("wait", "s", "--exit")
    info = screen("s", "--info")
    assert info["complete"] is False and "too large" in info["castError"]
    assert "ends early" in replay("s", "--info")
    assert "ends early" in run("replay", "s", "--grep", "^50000$", status=1).err
    assert "ends early" in run("ctl", "read", "s").err


def test_a_cast_that_ends_early_while_it_is_followed_says_so():
    run("record", "-d", "--name", "s", "sh", "-c", "echo ready; read a; seq 50000",
        **limited(resource.RLIMIT_FSIZE, 20000))
    with subprocess.Popen(["reel-replay", "s", "--transcript", "--follow"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as follower:
        assert follower.stdout.readline() == "ready\n"
        ctl("keys", "s", "enter")
        assert "ends early" in follower.communicate(timeout=DEADLINE)[1]


def test_log_of_another_cast_is_ignored():
    run("record", "-o", "old.cast", "sh", "-c", "exit 3", status=3)
    assert screen("old.cast", "--info")["exitCode"] == 3
    run("export", cast("new"), "-o", "old.cast")
    assert screen("old.cast", "--info")["exitCode"] is None
    run("record", "-o", "other.cast", "--size", "33x9", "true")
    shutil.copy("other.cast", "old.cast")
    assert screen("old.cast", "--info")["exitCode"] is None


@pytest.mark.parametrize("tool, args", [("record", ["true"]), ("snap", ["in.cast", "--format", "svg"])])
def test_dangling_symlink_is_written_through(tool, args):
    cast("x")
    Path("link").symlink_to("target")
    run(tool, "-o", "link", *args)
    assert Path("link").is_symlink() and Path("target").stat().st_size > 0


def test_session_ends_itself_when_its_store_is_removed():
    run("record", "-d", "--name", "s", "-o", "out.cast", "sh", "-c", "echo $$; exec cat")
    pid = int(ctl("wait", "s", "--for", "[0-9]"))
    shutil.rmtree("store")
    eventually(lambda: not is_running(pid) and '"exit"' in Path("out.jsonl").read_text())
    assert "store removed" in Path("out.jsonl").read_text()


def test_stopped_recorder_holds_nobody_up():
    session("sh", "-c", "echo $PPID; exec cat")
    recorder = int(ctl("wait", "s", "--for", "[0-9]"))
    os.kill(recorder, signal.SIGSTOP)
    try:
        assert "may be stopped" in run("ctl", "wait", "s", "--for", "never", "--timeout", "200ms", status=None).err
        assert "may be stopped" in run("ctl", "list").err
    finally:
        os.kill(recorder, signal.SIGCONT)


def test_end_of_input_passes_through_nested_recorders():
    for _ in range(15):
        assert "hi" in run("record", *["--", "reel-record"] * 2, "--", "cat", stdin=b"hi\n").out
