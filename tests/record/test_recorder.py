"""The recorder, with and without a terminal, and the store."""

import json
import os
import re
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from tools import (DEADLINE, SANITIZED, ctl, events_of, eventually, is_running, json_lines, limited, output_of, refusal,
                   replay, replay_json, run, screen)


def record(script, *options, **more):
    return run("record", "-o", "out.cast", "--overwrite", *options, "--", "sh", "-c", script, **more)


def start(script, **streams):
    process = subprocess.Popen(["reel-record", "--name", "job", "-o", "out.cast", "--", "sh", "-c", script],
                               **{"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, **streams})
    eventually(lambda: Path("out.cast").exists() and "ready" in Path("out.cast").read_text().split("\n", 1)[-1])
    return process


def log():
    return json_lines(Path("out.jsonl").read_text())


def test_files():
    assert record("echo hello; exit 3", "--title", "A title", status=3).out == "hello\r\n"
    assert {Path(name).stat().st_mode & 0o777 for name in ("out.cast", "out.jsonl")} == {0o600}
    first, last = log()[0], log()[-1]
    assert (first["type"], first["argv"], first["cols"], first["rows"]) == (
        "start", ["sh", "-c", "echo hello; exit 3"], 120, 30)
    assert (last["type"], last["exitCode"], last["signal"]) == ("exit", 3, None)
    assert screen("out.cast", "--info")["title"] == "A title"
    played = run("record", "-o", "-", "--", "asciinema", "cat", "out.cast")
    assert replay("-", stdin=played.stdout) == "hello\n"


def test_statuses():
    record("kill -TERM $$", status=143)
    assert log()[-1]["signal"] == "SIGTERM"
    before = Path("out.cast").read_bytes()
    Path("plain").write_text("")
    keep = ["-o", "out.cast", "--overwrite", "--"]
    assert "no-such" in refusal("record", *keep, "no-such", status=127)
    assert "plain" in refusal("record", *keep, "./plain", status=126)
    assert "gone" in refusal("record", "--cwd", "gone", *keep, "true", status=125)
    assert "--overwrite" in refusal("record", "-o", "out.cast", "true", status=125)
    assert "no/x.cast" in refusal("record", "-o", "no/x.cast", "true", status=125)
    assert "--bogus" in refusal("record", "--bogus", status=125)
    assert "../up" in refusal("record", "--name", "../up", "true", status=125)
    assert Path("out.cast").read_bytes() == before
    run("record", "no-such", status=127)
    assert [entry["name"] for entry in replay_json("--list")] == ["sh"]


def test_bytes():
    record(r"printf 'ab\342\224'; sleep 0.2; printf '\200c\000\377d\342'")
    assert output_of("out.cast") == "ab─c\0\ufffdd\ufffd"


def test_last_output_is_never_lost():
    for _ in range(200):
        recorded = run("record", "-o", "-", "seq", 20000).out
        assert "".join(event[2] for event in json_lines(recorded)[-3:] if isinstance(event, list)).endswith(
            "20000\r\n")


def test_background_grandchild_does_not_hold_the_recorder():
    record("trap '' HUP; sleep 600 & echo $! >pid")
    pid = int(Path("pid").read_text())
    assert is_running(pid)
    os.kill(pid, signal.SIGKILL)


def test_environment(monkeypatch):
    for name in ("TERM", "LANG", "LC_CTYPE"):
        monkeypatch.delenv(name, raising=False)
    shown = record("echo $TERM $COLORTERM $LANG $TTYREEL_SESSION $A $(stty size) $PWD",
                   "--env", "A=b=c", "--size", "50x7", "--cwd", "/").out
    assert shown.split() == ["xterm-256color", "truecolor", "C.UTF-8", "sh", "b=c", "7", "50", "/"]


def test_piped_input_ends_and_only_its_size_is_logged():
    data = b"hunter2 " * 2000 + b"no newline"
    record("cat >first; cat >second", stdin=data)
    assert (Path("first").read_bytes(), Path("second").read_bytes()) == (data, b"")
    assert sum(entry["bytes"] for entry in log() if entry["type"] == "stdin") == len(data)
    assert "hunter2" not in Path("out.jsonl").read_text()
    assert {event[1] for event in events_of("out.cast")} == {"o"}


def test_piped_input_ends_a_line_editor():
    assert "42" in run("record", "--env", "HISTFILE=", "bash", "--norc", stdin=b"echo $((6*7))\n").out


@pytest.mark.parametrize("query, answer", [
    ("\x1b[c", "\x1b[?1;2c"), ("ab\x1b[6n", "\x1b[1;3R"), ("\x1b[18t", "\x1b[8;30;120t"),
    ("\x1b]11;?\a", "\x1b]11;rgb:1616/1818/1d1d\x1b\\"), ("\x1b[?2026$p", "\x1b[?2026;2$y"),
])
def test_queries_are_answered(query, answer):
    Path("query").write_text(query)
    record(f"stty raw -echo; cat query; head -c {len(answer)} >answer", "--headless")
    assert Path("answer").read_text() == answer


def test_queries_are_left_to_a_real_terminal(tmux):
    Path("ask").write_text(r"stty raw -echo; printf '\033[5n'; head -c 4 >answer; printf asked; head -c 1 >next")
    tmux.start()
    tmux.enter("reel-record sh ask; echo over$?")
    tmux.wait_for("asked")
    tmux("send-keys", ".")
    tmux.wait_for("over0")
    assert (Path("answer").read_text(), Path("next").read_text()) == ("\x1b[0n", ".")


def test_timeout_ends_on_the_screen_as_it_stood():
    record("trap 'echo farewell; exit' TERM; (trap '' TERM HUP; exec sleep 600) & echo $!; wait",
           "--timeout", "1s", status=124)
    pid = int(replay("out.cast"))
    eventually(lambda: not is_running(pid))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1])
def test_signals_are_forwarded(number):
    process = start(f"trap 'exit 7' {int(number)}; echo ready; while :; do sleep 0.05; done",
                    preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    process.send_signal(number)
    assert process.wait(DEADLINE) == 7


def test_by_hand_in_a_terminal(tmux):
    tmux.start()
    tmux.enter("stty -g >before; reel-record --name edit -- vim -u NONE -n -i NONE notes; stty -g >after; "
               "echo over$?")
    tmux.wait_for("[New")
    tmux("send-keys", "ihello", "Escape")
    tmux.wait_for("hello")
    tmux("resize-window", "-x", "60", "-y", "15")
    eventually(lambda: screen("edit")["cols"] == 60)
    tmux.enter(":wq")
    tmux.wait_for("over0")
    assert Path("notes").read_text() == "hello\n"
    assert Path("before").read_text() == Path("after").read_text()
    assert replay("edit", "--at", "match:hello").startswith("hello\n~")


def test_terminal_is_restored_after_a_killed_program(tmux):
    tmux.start()
    tmux.enter(r"""reel-record sh -c 'printf "\033[?1049h\033[?25l"; kill -9 $$'; echo over$?""")
    tmux.wait_for("over137")
    assert tmux.state("#{alternate_on}#{cursor_flag}") == "01"


def test_kept_session_ends_on_ctrl_c(tmux):
    tmux.start()
    tmux.enter("reel-record --keep --name job true; echo over$?")
    eventually(lambda: "ended" in ctl("list"))
    tmux("send-keys", "C-c")
    tmux.wait_for("over0")


def test_stopped_and_continued(tmux):
    tmux.start()
    tmux.enter("""reel-record --name job sh -c 'echo $PPID >pid; echo up$?; read a; echo "got $a"'""")
    tmux.wait_for("up0")
    os.kill(int(Path("pid").read_text()), signal.SIGTSTP)
    tmux.wait_for("Stopped")
    tmux.enter("fg")
    eventually(lambda: "-icanon" in subprocess.getoutput(f"stty -a <{tmux.state('#{pane_tty}')}"))
    tmux.enter("it")
    ctl("wait", "job", "--exit")
    assert replay("job").endswith("got it\n")


def test_terminal_hangs_up(tmux):
    tmux.start()
    tmux.enter("reel-record --name job sh -c 'echo up$?; sleep 600'")
    tmux.wait_for("up0")
    tmux("kill-server")
    assert eventually(lambda: screen("job", "--info")["signal"]) == "SIGHUP"


def test_killed_recorder():
    process = start("echo ready; sleep 600")
    assert screen("job", "--info")["live"]
    process.kill()
    process.wait()
    assert replay("out.cast") == "ready\n"
    assert screen("out.cast", "--info")["complete"] is False
    assert "never ended" in replay("out.cast", "--info")
    assert ctl("list") == "" and os.listdir("store/run") == []


def test_cast_cannot_grow():
    done = record("seq 50000; exit 5", status=5, **limited(resource.RLIMIT_FSIZE, 20000))
    assert done.out.endswith("50000\r\n") and "out.cast" in done.err
    kept = run("replay", "out.cast", "--transcript")
    assert kept.out.startswith("1\n2\n") and "ends early" in kept.err and "line" not in kept.err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_disk_is_full():
    done = run("record", "-o", "/dev/full", "echo", "through")
    assert done.out == "through\r\n" and "No space" in done.err


def test_reader_stalls_and_then_reads():
    process = start("echo ready; seq 300000", stdout=subprocess.PIPE)
    assert json.loads(ctl("wait", "job", "--idle", "300ms", "--json"))["alive"]
    assert process.stdout.read().split() == [b"ready"] + [b"%d" % i for i in range(1, 300001)]
    assert process.wait(DEADLINE) == 0


def test_reader_closes():
    process = start("echo ready; seq 300000", stdout=subprocess.PIPE)
    process.stdout.close()
    assert process.wait(DEADLINE) == 0
    assert replay("out.cast").endswith("300000\n")


def test_timeout_holds_while_the_reader_stalls():
    with subprocess.Popen(["reel-record", "--timeout", "0.5", "yes"], stdout=subprocess.PIPE) as process:
        assert process.wait(DEADLINE) == 124


def test_a_flood_of_random_bytes():
    size = 10**7 if SANITIZED else 10**8
    noise = f"import random, sys; random.seed(1); sys.stdout.buffer.write(random.randbytes({size}))"
    record(f"stty raw -echo; {sys.executable} -c '{noise}'; printf '\\030\\033cend'", "--headless")
    done = run("replay", "out.cast")
    assert done.out == "end\n" and re.fullmatch(r".*: \d+ lines never showed, [^\n]*\n", done.err)
    os.remove("out.cast")


def test_one_name_has_one_winner():
    starts = [subprocess.Popen(["reel-record", "-d", "--name", "same", "cat"]) for _ in range(8)]
    assert sorted(process.wait(DEADLINE) for process in starts) == [0] + [125] * 7


def test_names():
    assert [run("record", "-d", "cat").out for _ in range(2)] == ["cat\n", "cat-2\n"]
    for name, text in [("edit", "old"), ("edit", "new\x1b[m"), ("edit-2", "other")]:
        run("record", "--name", name, "echo", text)
    assert (replay("edit"), replay()) == ("new\n", "other\n")
    assert "edi" in refusal("replay", "edi")
    assert [(r["name"], r["live"], r["exitCode"]) for r in replay_json("--list")][1:3] == [
        ("cat-2", True, None), ("edit", False, 0)]
    assert "\x1b" not in replay("--list")
