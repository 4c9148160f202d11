"""Many runs: naming, searching and comparing them."""

import sys
from pathlib import Path

import pytest
from recordings import shell_cast
from tools import TOKEN, cast, json_lines, refusal, replay, replay_json, run


def stem(name, number):
    return f"{name}-2026-01-01T00-{number // 60:02}-{number % 60:02}-000Z"


def store(name, number, *events):
    Path("store/logs").mkdir(parents=True, exist_ok=True)
    return cast(*events, name=f"store/logs/{stem(name, number)}.cast", size=(80, 6))


@pytest.fixture
def three():
    for number in range(3):
        store("nightly", number, f"run {number}\r\n")
    store("other", 3, "run 1\r\n")


def test_earlier_runs_and_stems(three):
    assert [replay(which) for which in ("nightly", "nightly~0", "nightly~2", stem("nightly", 1))] == [
        "run 2\n", "run 2\n", "run 0\n", "run 1\n"]
    assert "has 3 runs named nightly" in refusal("snap", "nightly~3", "-o", "a.png")
    assert replay(cast("a file", name="nightly~1")) == "a file\n"
    assert [entry["run"] for entry in replay_json("--list", "nightly")] == [stem("nightly", i) for i in range(3)]
    assert "no run named" in refusal("replay", "--list", "nobody")


def test_a_run_that_lies_elsewhere_counts_as_the_newest(three):
    run("record", "--name", "nightly", "-o", "out.cast", "--", "echo", "run 3")
    assert [replay(which) for which in ("nightly", "nightly~1")] == ["run 3\n", "run 2\n"]
    assert len(replay_json("--grep", "run", "--all", "nightly")) == 4


def test_searching_several(three):
    assert [hit["run"] for hit in replay_json("--grep", "run 1", "--all")] == [stem("nightly", 1), stem("other", 3)]
    assert replay("--grep", "run 1", "--all", "nightly") == f"{stem('nightly', 1)}       0.000  run 1\n"
    assert [(hit["run"], hit["text"]) for hit in replay_json("--grep", "run", "other", "nightly~2")] == [
        ("other", "run 1"), ("nightly~2", "run 0")]
    assert "in 4 runs" in refusal("replay", "--grep", "none", "--all", status=1)
    assert "cannot open" in refusal("replay", "--grep", "run", "other", "./missing.cast")
    assert "invalid position" in refusal("replay", "--grep", "run", "--all", "--from", "x")


def test_the_newest_run_tells_of_older_ones(three):
    assert "--all nightly also searches the 2 older" in refusal("replay", "nightly", "--grep", "run 0", status=1)
    assert "the 3 older" in refusal("replay", "--grep", "run 0", status=1)
    assert "older" not in refusal("replay", "other", "--grep", "run 0", status=1)


def test_many_runs_come_in_order_and_damage_is_a_warning():
    for number in range(700):
        store("job", number, f"same\r\nrun {number} {TOKEN * (number == 5)}\r\n")
    Path(store("job", 300)).write_bytes(b"\0\1\2")
    done = run("replay", "--grep", "run|same", "--all", "--format", "json", "--redact-secrets")
    assert [(hit["run"], hit["text"].split()[0]) for hit in json_lines(done.out)] == [
        (stem("job", i), word) for i in range(700) if i != 300 for word in ("same", "run")]
    assert done.err.count("warning") == 1 and stem("job", 300) in done.err and TOKEN not in done.out


def test_a_run_with_very_many_hits_among_others():
    store("job", 0, "hit first\r\n")
    store("job", 1, "".join(f"hit {i:070}\r\n" for i in range(40000)))
    store("job", 2, "hit last\r\n")
    lines = replay("--grep", "hit", "--all").splitlines()
    assert len(lines) == 40002 and lines[0].endswith("first") and lines[-1].endswith("last")


def differences(a, b):
    for name, text in (("a.cast", a), ("b.cast", b)):
        cast(text.replace("\n", "\r\n") + "\r\n", name=name, size=(100, 6))
    done = run("replay", "a.cast", "--diff", "b.cast", "--format", "json", status=None)
    found = [(line["only"], line["text"]) for line in json_lines(done.out)]
    assert done.returncode == bool(found)
    return found


@pytest.mark.parametrize("a, b", [
    ("2026-01-02T03:04:05.678Z up", "2026-11-12T13:14:15.000Z up"),
    ("Mon Jan  5 09:05:01 UTC 2026", "Tue Feb 17 19:15:11 UTC 2026"),
    ("[02/Jan/2026:03:04:05 +0000] GET", "[12/Feb/2026:13:14:15 +0000] GET"),
    ("Jan  5 09:05:01 host sshd[123]: up", "Feb 15 10:00:00 host sshd[45678]: up"),
    ("===== 5 passed in 9.12s =====", "==== 5 passed in 10.50s ===="),
    ("real 0m1.203s", "real 1m12.000s"), ("took 980 ms", "took 1.2 seconds"), ("done in 5µs", "done in 1m 3s"),
    ("wrote /tmp/tmp.a8Xk/out.txt", "wrote /tmp/tmp.ZZ31/out.txt"), ("as -o /tmp/ccAb1.o", "as -o /tmp/ccXyz.o"),
    ("/tmp/pytest-of-u/pytest-1/test_a0", "/tmp/pytest-of-u/pytest-22/test_a0"),
    ("<A at 0x7f3a2c001d90>", "<A at 0x55d0c0ffee00>"), ("on 127.0.0.1:41234", "on 10.0.0.7:5001"),
    ("id 123e4567-e89b-12d3-a456-426614174000", "id 00000000-e89b-42d3-a456-42661417ffff"),
    ("commit 3fa9c1e", "commit b27d00f"), ("pid 12", "pid 34567"), ("==12== done", "==345== done"),
    ("seed=1234", "seed=9"), ("at 1767225600", "at 1767229999"), ("12.5 MB/s", "900 kB/s"),
    ("[ 10%] cc a\n[100%] cc b", "[ 10%] cc b\n[100%] cc a"), ("[1/20] a\n[2/20] b", "[1/20] b\n[2/20] a"),
    ("[gw0] PASSED a", "[gw3] PASSED a"), ("..s.x [100%]", "x...s [100%]"), ("got 10%\ngot 60%\ngot 99%", "got 50%")])
def test_diff_looks_past_what_varies(a, b):
    assert differences(a, b) == []


@pytest.mark.parametrize("a, b", [
    ("3 failed in 1s", "4 failed in 1s"), ("status 500", "status 200"), ("a.c:12:34: error", "a.c:13:34: error"),
    ("v1.2.3", "v1.2.4"), ("/tmp/x/a.txt", "/tmp/x/b.txt"), ("/src/tmp/a", "/src/tmp/b"), ("code 0x1f", "code 0x20"),
    ("5 modules", "6 modules"), ("..F. [100%]", ".... [100%]"), ("1234567 rows", "1234568 rows"),
    ("test_5s ok", "test_6m ok x"), ("0% packet loss, time 3ms", "100% packet loss, time 4ms"), ("(10/10)", "(3/10)"),
    ("passed (10/10)", "passed (3/10)"), ("coverage 91%", "coverage 12%"), ("[ 40%] done", "[100%] done"),
    ("100%|####| 2.5 MB/s", " 30%|####| 2.5 MB/s"), ("/dev/sda1 41% /", "/dev/sda1 99% /")])
def test_diff_sees_what_matters(a, b):
    assert differences(f"same\n{a}", f"{b}\nsame") == [("a", a), ("b", b)]


def test_diff_sees_results_among_progress():
    steps = "[ 50%] cc a\n[100%] cc b\n"
    assert differences(steps + "a (3/3)\nb (5/5)", steps + "a (2/3)\nb (5/5)") == [("a", "a (3/3)"), ("b", "a (2/3)")]
    assert differences("loss 9%\nloss 0%\nloss 5%", "loss 9%\nloss 0%\nloss 7%") == [("a", "loss 5%"), ("b", "loss 7%")]


def test_diff_tells_how_many_lines_it_looked_past():
    differences("took 1s\n[1/2] a\n[2/2] b\nat 10:00\nsame", "took 2s\n[1/2] b\n[2/2] a\nat 10:00\nsame")
    assert "the same, but for 3 lines that differ only" in run("replay", "a.cast", "--diff", "b.cast").err
    assert run("replay", "a.cast", "--diff", "a.cast").err == "reel-replay: the runs printed the same\n"


def test_diff_counts_repeated_lines():
    assert differences("retry\nretry\nok", "retry\nok") == [("a", "retry")]


def test_diff_of_commands():
    shell_cast(("make", "ok\n", 0, 8), ("ls", "", 0, 1.1), name="a.cast")
    shell_cast(("make", "ok\n", 0, 2), ("ls", "", 0, 1), name="b.cast")
    assert replay("a.cast", "--diff", "b.cast") == "Slower 8.0s, was 2.0s: make\n"
    assert replay("b.cast", "--diff", "a.cast") == ""
    shell_cast(("make", "bad\n", 2, 2), ("ls", "", 0, 1), name="a.cast")
    assert replay("a.cast", "--diff", "b.cast", status=1).splitlines() == [
        "Only in a.cast:", "+      1.000  bad", "", "Only in b.cast:", "-      1.000  ok", "", "Status 2, was 0: make"]


@pytest.mark.parametrize("was, now, is_slower", [(0.1, 0.5, False), (0.1, 0.7, True), (6, 7, False), (6, 8, True)])
def test_slower_takes_half_a_second_and_a_quarter(was, now, is_slower):
    shell_cast(("make", "ok\n", 0, now), name="a.cast")
    shell_cast(("make", "ok\n", 0, was), name="b.cast")
    assert ("Slower" in replay("a.cast", "--diff", "b.cast")) == is_slower


def record_twice(*command):
    for _ in range(2):
        run("record", "--name", "job", "--headless", "--", *command)


def test_two_good_runs_of_make_differ_in_nothing():
    Path("Makefile").write_text(
        "all: $(addprefix t,1 2 3 4 5 6 7 8)\n\t@date; mktemp -u\n"
        "t%:\n\t@sleep 0.0$$(od -An -N1 -tu1 /dev/urandom | tr -d ' '); echo built $@\n")
    record_twice("env", "-u", "MAKEFLAGS", "make", "-j8")
    assert replay("job", "--transcript") != replay("job~1", "--transcript")
    run("replay", "job", "--diff", "job~1")
    run("record", "--name", "job", "--headless", "--", "make", "nothing", status=2)
    assert "Status 2, was 0: the whole run" in replay("job", "--diff", "job~1", status=1)


def test_two_good_runs_of_pytest_differ_in_nothing():
    Path("test_a.py").write_text("def test_a(tmp_path):\n    print(object(), tmp_path)\n")
    record_twice("env", "-u", "PYTEST_ADDOPTS", "TMPDIR=/tmp", sys.executable, "-m", "pytest", "-sv", "test_a.py")
    assert replay("job", "--transcript") != replay("job~1", "--transcript")
    run("replay", "job", "--diff", "job~1")
