"""Every way in which a step of a CI job can end, in the words of each service's runner."""

from pathlib import Path

import pytest
from tools import ROOT, replay, replay_json, run

SAMPLES = ROOT / "tests/data/formats"


def read(log):
    """The job's outcome and status, and those of each step."""
    info = replay_json(log, "--info")[0]
    steps = replay_json(log, "--commands") if info["commandCount"] else []
    return (info["outcome"], info["exitCode"]), [(s["command"], s["outcome"], s["exitCode"]) for s in steps]


def log(*lines):
    Path("job.log").write_text("".join(line + "\n" for line in lines))
    return "job.log"


def stamped(*lines):
    return log(*(f"2026-06-24T04:15:{i:02}.1234567Z {line}" for i, line in enumerate(lines)))


@pytest.mark.parametrize("name, job, steps", [
    ("github-action-fails", ("failed", None), [("Run actions/setup-node@v4", "failed", None)]),
    ("github-nested", ("failed", 1), [("Run ./ci.sh", "failed", 1)]),
    ("github-continue", ("passed", 0), [("Run ./.github/actions/check", "passed", None),
                                        ("Run make lint", "tolerated", 2), ("Run make test", "passed", None)]),
    ("buildkite-signal", ("killed", None), [("Running commands", "killed", None)]),
    ("gitlab-shell", ("failed", 42), [("step_script", "failed", 42)]),
    ("jenkins-parallel", ("failed", 2), [("Checks", None, None), ("Lint", "failed", 2), ("Unit", None, None)])])
def test_samples(name, job, steps):
    assert read(SAMPLES / f"outcome-{name}.log") == (job, steps)
    run("export", SAMPLES / f"outcome-{name}.log", "-o", "out.cast")
    assert read("out.cast")[1] == steps and read("out.cast")[0][0] == job[0]


def test_what_the_samples_show():
    assert "FAILED test_a" in replay(SAMPLES / "outcome-github-nested.log", "--command", "failed")
    assert "-action" not in replay(SAMPLES / "outcome-github-continue.log", "--transcript")
    assert replay(SAMPLES / "outcome-github-continue.log", "--info").startswith("Outcome:  passed\n")
    assert [c["parent"] for c in replay_json(SAMPLES / "outcome-jenkins-parallel.log", "--commands")] == [None, 1, 1]


SCRIPT = ["Current runner version: '2.325.0'", "##[group]Operating System", "##[endgroup]", "##[group]Run make",
          "\x1b[36;1mmake\x1b[0m", "shell: /usr/bin/bash -e {0}", "##[endgroup]"]
END = ["Post job cleanup.", "##[group]Post cache", "##[endgroup]", "Cleaning up orphan processes"]


@pytest.mark.parametrize("lines, outcome, status", [
    ([], "passed", None), (["##[error]a.c:1: an annotation"], "passed", None),
    (["##[group]Run tests", "ok", "##[endgroup]", "##[error]Process completed with exit code 137."], "failed", 137),
    (["##[error]The operation was canceled."], "cancelled", None),
    (["##[error]The action 'Test' has timed out after 5 minutes."], "timeout", None),
    (["##[error]The job running on runner X has exceeded the maximum execution time of 1 minutes.",
      "##[error]The operation was canceled."], "timeout", None),
    (["##[error]The runner has received a shutdown signal. This can happen when"], "killed", None)])
def test_github(lines, outcome, status):
    assert read(stamped(*SCRIPT, *lines, *END)) == (
        (outcome, 0 if outcome == "passed" else status), [("Run make", outcome, status)])


def test_github_cut_short_skipped_and_failing_outside_a_step():
    assert read(stamped(*SCRIPT, "compiling")) == ((None, None), [("Run make", None, None)])
    assert read(stamped(*SCRIPT, END[0], "##[error]Cache upload failed", END[-1])) == (
        ("failed", None), [("Run make", "passed", None)])
    assert read(stamped(SCRIPT[0], "##[start-action display=Lint;id=a]",
                        "##[end-action id=a;outcome=skipped;conclusion=skipped;duration_ms=0]"))[1] == [
        ("Lint", "skipped", None)]


@pytest.mark.parametrize("lines, outcome, status", [
    ([], "passed", None), (["Task         : Bash", "##[error]only an issue"], "passed", None),
    (["##[error]Bash exited with code '3'."], "failed", 3), (["##[error]Cmd.exe exited with code '1'."], "failed", 1),
    (["##[error]Error: The process '/usr/bin/dotnet' failed with exit code 2"], "failed", 2),
    (["##[error]No files were found"], "failed", None), (["##[error]The task has timed out."], "timeout", None),
    (["##[error]The Operation will be canceled. The next steps may not contain expected logs."], "cancelled", None),
    (["Skipping step due to condition evaluation."], "skipped", None)])
def test_azure(lines, outcome, status):
    job, steps = read(stamped("##[section]Starting: Test", *lines, "##[section]Finishing: Test"))
    assert steps == [("Test", outcome, status)]
    assert job == (("passed", 0) if outcome in ("passed", "skipped") else (outcome, status))


def timer(name, command, *lines):
    return [f"travis_time:start:{name}\r\x1b[0K$ {command}", *lines,
            f"travis_time:end:{name}:start=1500000000000000000,finish=1500000002000000000,duration=2\r\x1b[0K"]


@pytest.mark.parametrize("lines, job, step", [
    ([*timer("a", "make"), 'The command "make" exited with 0.', "Done. Your build exited with 0."],
     ("passed", 0), ("passed", 0)),
    ([*timer("a", "make", *timer("b", "inner")), '\x1b[31;1mThe command "make" exited with 2.\x1b[0m',
      "Done. Your build exited with 1."], ("failed", 1), ("failed", 2)),
    ([*timer("a", "make", 'The command "make" failed. Retrying, 2 of 3.'),
      'The command "make" failed and exited with 5 during install.', "Your build has been stopped."],
     ("failed", 5), ("failed", 5)),
    ([*timer("a", "make", "all"), 'The command "make', 'all" exited with 4.'], ("failed", None), ("failed", 4)),
    ([timer("a", "make")[0], "No output has been received in the last 10m0s, this"], ("timeout", None),
     ("timeout", None)),
    ([timer("a", "make")[0], "Done: Job Cancelled"], ("cancelled", None), ("cancelled", None)),
    ([timer("a", "make")[0], "The job exceeded the maximum log length, and has been terminated."], ("killed", None),
     ("killed", None)),
    (["Using worker: old", "$ make", 'The command "make" exited with 2.'], ("failed", None), ("failed", 2)),
    (timer("a", "make"), (None, None), (None, None))])
def test_travis(lines, job, step):
    assert read(log(*lines)) == (job, [("make", *step)])
    assert "travis_" not in replay("job.log", "--transcript")


@pytest.mark.parametrize("ending, outcome, status", [
    ("ERROR: Job failed: exit code 137", "failed", 137), ("ERROR: Job failed: run exit (exit code: 2)", "failed", 2),
    ("ERROR: Job failed: command terminated with exit code 3", "failed", 3),
    ("ERROR: Job failed: execution took longer than 1h0m0s seconds", "timeout", None),
    ("ERROR: Job failed: canceled", "cancelled", None), ("ERROR: Job failed: signal: killed", "killed", None),
    ("ERROR: Job failed (system failure): no such image", "failed", None)])
def test_gitlab(ending, outcome, status):
    lines = [f"section_{verb}:1:{name}\r\x1b[0K" for name in ("step_script", "after_script")
             for verb in ("start", "end")]
    lines.insert(3, "WARNING: after_script failed, but job will continue unaffected: exit code 1")
    assert read(log(*lines, ending)) == (
        (outcome, status), [("step_script", outcome, status), ("after_script", "tolerated", None)])


@pytest.mark.parametrize("ending, outcome, status", [
    ("🚨 Error: The command exited with status 2", "failed", 2), ("done", None, None),
    ("🚨 Error: The command exited with status -1", "failed", None),
    ("🚨 Error: the global pre-command hook exited with status 7", "failed", 7),
    ("\x1b[90m# Received cancellation signal, interrupting", "cancelled", None)])
def test_buildkite(ending, outcome, status):
    assert read(log("\x1b_bk;t=1000\a~~~ Test", ending)) == ((outcome, status), [("Test", outcome, status)])


@pytest.mark.parametrize("inside, after, job, step", [
    ([], ["Finished: FAILURE"], ("failed", None), ("failed", None)),
    (["ERROR: script returned exit code 2"], ["Finished: SUCCESS"], ("passed", 0), ("tolerated", 2)),
    ([], ["Timeout has been exceeded", "Finished: ABORTED"], ("timeout", None), ("timeout", None)),
    ([], ["Finished: ABORTED"], ("cancelled", None), ("cancelled", None)),
    ([], ["Finished: UNSTABLE"], ("failed", None), (None, None)),
    (['Stage "Test" skipped due to when conditional'], ["Finished: SUCCESS"], ("passed", 0), ("skipped", None))])
def test_jenkins(inside, after, job, step):
    assert read(log("[Pipeline] { (Test)", *inside, "[Pipeline] }", *after)) == (job, [("Test", *step)])


def test_jenkins_without_a_pipeline():
    assert read(log("Started by timer", "[a] $ mvn test", "[a] $ /bin/sh -xe /tmp/jenkins1.sh", "boom",
                    "Build step 'Execute shell' marked build as failure", "Archiving", "Finished: FAILURE")) == (
        ("failed", None), [("mvn test", None, None), ("Execute shell", "failed", None)])
    assert "Archiving" not in replay("job.log", "--command", "failed")
