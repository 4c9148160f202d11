"""--why: which output is judged, what is compared with, and how the answer is given."""

import re
from pathlib import Path

import pytest
from recordings import four_commands, shell_cast
from sessions import tool_text
from tools import ROOT, TOKEN, cast, refusal, replay, replay_json, run, typed

ERROR = "src/ledger.c:214:17: error: 'acct' undeclared"


def record(script, name="t"):
    run("record", "--name", name, "--", "sh", "-c", script, status=None)
    return name


def log(text, name="job.log"):
    Path(name).write_text(text)
    return name


def headlines(*args):
    return [cause["headline"] for cause in replay_json(*args, "--why")]


def test_a_step_that_was_allowed_to_fail_has_a_cause_when_it_is_asked_for():
    lines = ["[Pipeline] { (Lint)", ERROR, "ERROR: script returned exit code 2", "[Pipeline] }", "Finished: SUCCESS"]
    name = log("\n".join(lines) + "\n")
    assert headlines(name) == [] and headlines(name, "--command", 1) == [ERROR]


def test_the_answer_as_text_and_as_json():
    Path("build").write_text("echo cc\n")
    record("sh build")
    Path("build").write_text(f'echo cc; echo "{ERROR}"; echo "  214 | x"; echo "src/ledger.c:215:1: error: b"\n'
                             'echo "make: *** [all] Error 2"; exit 2')
    record("sh build")
    assert replay("t", "--why") == (
        f"{ERROR}\n  214 | x\nsrc/ledger.c:215:1: error: b\nIn `sh -c 'sh build'`, status 2, at 0:00. "
        "Not in the last good run (t~1). 1 more error follows from it.\n")
    cause, = replay_json("t", "--why")
    assert cause | {"time": 0, "pos": ""} == {
        "headline": ERROR, "lines": [ERROR, "  214 | x", "src/ledger.c:215:1: error: b"], "kind": "compile",
        "file": "src/ledger.c", "line": 214, "test": None, "command": 1, "time": 0, "pos": "", "count": 2, "new": True,
        "sure": True, "linesLeftOut": 0}
    assert ERROR in replay("t", "--at", cause["pos"])
    assert replay("t", "--info").startswith(ERROR) and replay_json("t", "--info")[0]["causes"] == [cause]
    assert tool_text("why", name="t", lines=1).startswith(ERROR + "\n")


@pytest.mark.parametrize("count", [1, 2, 5, 10, 19, 20, 40])
def test_no_more_lines_than_asked_for(count):
    done = run("replay", ROOT / "tests/data/causes/vitest.cast", "--why", "--lines", count)
    assert 0 < len([line for line in done.out.splitlines() if line]) <= count
    assert "expected 2 to be 3" in done.out and "In `vitest run`" in done.out + done.err


def test_a_run_that_passed_has_no_cause():
    done = run("replay", record("echo 'sh: 1: bc: command not found'; echo 'error: x'"), "--why")
    assert done.out == "" and "passed" in done.err
    assert replay_json("t", "--info")[0]["firstError"] is None
    assert "no cause" in refusal("snap", "t", "--why", status=1)


@pytest.mark.parametrize("text", ["hello\n", "error: flaky\nBUILD SUCCESSFUL\n", "Compiling thiserror\n0 errors\n"])
def test_a_log_without_signs_of_failure(text):
    done = run("replay", "--why", stdin=text.encode())
    assert done.out == "" and "nothing in stdin looks like a failure" in done.err


def test_a_log_without_a_status_gets_a_guess():
    answer = replay("--why", stdin=f"cc\n{ERROR}\n".encode())
    assert answer == f"{ERROR}\nA guess, in this run, status unknown, at line:2.\n"


@pytest.mark.parametrize("decoy", [
    "    except UnicodeError:", '$ export MSG="Error! it broke"', "b0f0b5b Fix error: failed to load",
    "test_error_paths PASSED", "curl: (7) Connection refused, retrying", "a.c:1:1: warning: error-prone call"])
def test_what_only_looks_like_an_error(decoy):
    Path("out").write_text(f"the ledger does not balance\n{decoy}\n")
    assert headlines(record("cat out; exit 1"))[0] == "the ledger does not balance"


def test_what_a_good_run_also_printed_is_no_cause():
    noise = "echo \"run.sh: line 3: bc: command not found after $$ ms\"; "
    record(noise + "echo ok")
    record(noise + "echo 'the ledger is off'; exit 1")
    record(noise + "echo 'the ledger is off'; exit 1")
    assert headlines("t") == headlines("t~1") == ["the ledger is off"]
    assert "(t~2)" in replay("t", "--why") and replay("t~good").endswith("ok\n")
    bad = log(replay("t", "--transcript") + "Error: x\n")
    assert "command not found" in headlines(bad)[0] and headlines(bad, "--good", "t~2")[0] == "Error: x"
    assert "--good" in refusal("replay", "t", "--why", "--good", "missing.log")
    assert "no run named u passed" in refusal("replay", record("false", "u") + "~good")


def test_the_colour_that_the_program_chose():
    coloured = record(r"printf 'a plain line\n\033[31mthe red line\033[m\nthe last line\n'; false")
    assert headlines(coloured)[0] == "the red line"


def test_only_the_step_that_failed():
    lines = ["##[group]Run make lint", "##[endgroup]", "a.c:1:1: error: tolerated by the script",
             "##[group]Run make test", "##[endgroup]", "2 cases did not pass",
             "##[error]Process completed with exit code 1.", "Post job cleanup.",
             "fatal: not a git repository", "Cleaning up orphan processes"]
    name = log("".join(f"2026-06-24T04:15:{i:02}.0Z {line}\n" for i, line in enumerate(lines)))
    assert [(c["headline"], c["command"]) for c in replay_json(name, "--why")][0] == ("2 cases did not pass", 2)
    report = replay(name, "--info")
    assert report.startswith("2 cases") and "Cleaning" not in report and "Markers" not in report
    assert "passed" in run("replay", name, "--why", "--command", 1).err


def test_each_failed_command_of_a_session():
    assert [(c["headline"], c["command"]) for c in replay_json(four_commands(), "--why")] == [
        ("2 failed", 3), ("a.c:1: error: no", 1)]
    for part in (["--command", 1], ["--to", 15]):
        assert headlines(four_commands(), *part) == ["a.c:1: error: no"]
        info = replay_json(four_commands(), "--info", *part)[0]
        assert (info["failedCount"], len(info["causes"]), info["lastError"]["line"]) == (1, 1, "a.c:1: error: no")
    assert headlines(four_commands(), "--from", 15) == ["2 failed"]
    assert "no command failed" in run("replay", shell_cast(("make", "error: no\n", 0, 1)), "--why").err


def test_commands_without_a_status_are_judged_by_their_output():
    events = []
    for i, (line, output) in enumerate([("cat gone", "cat: gone: No such file or directory"), ("ls", "a.c"),
                                        ("cat old.log", "Error: long ago"), ("make", ERROR)]):
        events += [(10 * i, "me@far:~$ "), *typed(line, 10 * i + 1), (10 * i + 5, f"\r\n{output}\r\n")]
    assert [(c["command"], c["sure"]) for c in replay_json(cast(*events, size=(60, 9)), "--why")] == [
        (4, False), (1, False)]


def test_a_hang_and_a_silent_failure():
    run("record", "--name", "t", "--timeout", "1s", "--", "sh", "-c", "echo connecting; sleep 99", status=124)
    cause, = replay_json("t", "--why")
    assert cause["headline"].startswith("timed out; `sleep` had been sleeping") and cause["kind"] == "timeout"
    assert cause["lines"][1:] == ["connecting"]
    assert headlines(record("exit 3", "u")) == ["status 3, with no output"]


def test_output_inside_tmux():
    run("record", "--name", "t", "--headless", "--", "tmux", "-S", "socket", "-f", "/dev/null", "new",
        f'sleep 0.5; echo "{ERROR}"; sleep 0.5')
    assert ERROR in replay("t", "--command", 1) and headlines("t") == [ERROR]


def test_runs_that_share_a_cause():
    order = "echo \"FAILED t.py::test_order - assert $$ == 1\"; false"
    for script in (order, "true", order, f'echo "{ERROR}"; false', order, "true"):
        record(script, "nightly")
    groups = replay_json("--why", "--all", "nightly")
    assert [(g["test"], len(g["runs"]), g["flaky"]) for g in groups] == [("test_order", 3, True), (None, 1, False)]
    assert re.match(r"4 of 6 runs failed.\n\n   3 in test_order, flaky: FAILED", replay("--why", "--all", "nightly"))
    assert [g["runs"] for g in replay_json("--why", "nightly~3", "nightly~1")] == [["nightly~3", "nightly~1"]]


@pytest.mark.parametrize("view", [["--why"], ["--info"], ["--command", 1]])
def test_markdown_is_masked_and_stays_text(view):
    Path("out").write_text(f"Error: token {TOKEN}\n````\n<script>\n")
    text = replay(record("cat out; exit 1 # `x` <b>"), *view, "--format", "markdown")
    assert TOKEN[4:] not in text and "Error: token ***" in text
    outside = re.sub(r"(?ms)^(`{3,})\n.*?^\1$", "", text)
    assert "<" not in re.sub(r"``.*?``", "", outside) and "<b>" in text
    assert TOKEN in replay("t", *view, "--format", "markdown", "--no-redact-secrets")


def test_a_picture_of_the_cause():
    Path("out").write_text(f"earlier\n{ERROR} {TOKEN}\n  214 | x\n" + "later\n" * 50)
    done = run("snap", record("cat out; false"), "--why", "-o", "why.svg")
    picture = Path("why.svg").read_text()
    assert "undeclared" in picture and "214 | x" in picture and "matches nothing" not in done.err
    assert not any(text in picture for text in ("earlier", "later", TOKEN[4:]))


def test_a_difference_that_is_a_cause_comes_first():
    record("echo same")
    record(f'echo one; echo same; echo "{ERROR}"; false')
    lines = replay("t", "--diff", "t~1", "--format", "json", status=1).splitlines()
    assert "undeclared" in lines[0] and '"one"' in lines[1] and sum("undeclared" in line for line in lines) == 1


def test_a_page_leads_with_the_cause_unless_it_is_cut():
    name = cast((0, "start\r\n"), (2, f"{ERROR}\r\n  214 | x\r\n"), (5, "\x1b[2J"), (9, "end"), size=(60, 9))
    run("export", name, "-o", "a.html")
    assert re.search(r"(?s)>Guess<.*undeclared.*tr-cause.*214 \| x", Path("a.html").read_text())
    run("export", name, "--cut", 1, 6, "-o", "b.html")
    assert "undeclared" not in Path("b.html").read_text()


def test_a_cause_far_from_the_end_of_a_long_log(monkeypatch):
    filler = "".join(f"[ 10%] Building C object src/file_{i:040}.o\n" for i in range(130_000))
    traceback = "Traceback (most recent call last):\n  File \"a.py\", line 3\nKeyError: 'x'\n"
    Path("out").write_text(filler + traceback + filler)
    record("cat out; false")
    answers = [replay("t", "--why") for _ in range(2)]
    assert any(Path("store/index").iterdir())
    monkeypatch.setenv("TTYREEL_INDEX", "0")
    assert answers == [replay("t", "--why")] * 2 and "KeyError: 'x'" in answers[0].splitlines()[:5]


def test_an_indented_error_is_no_part_of_the_diff_above_it():
    name = record("printf '%s\\n' '--- prices' '+++ prices' '@@ -1 +1 @@' -1 +2 '  error: it does not apply'; exit 1")
    assert headlines(name)[0] == "error: it does not apply"
