"""Unattended runs: rules, danger, deciders and giving up."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from sessions import BASH, ask, connect, logged, reply, session, stored
from tools import TOKEN, ctl, eventually, is_running, replay, run, screen


def asks(*questions):
    """A shell script that notes each answer in the file `got`."""
    return "; ".join(f"printf '{question}'; read a; echo \"$a\" >>got" for question in questions)


def unattended(script, *options, status=0, patience=60, **policy):
    Path("p.json").write_text(json.dumps(policy))
    done = run("record", "--policy", "p.json", "--prompt-timeout", patience, *options, "--", "sh", "-c", script,
               status=status)
    done.got = Path("got").read_text().split("\n")[:-1] if Path("got").exists() else []
    return done


def left_alone(script, *options, **policy):
    assert unattended(script, *options, status=130, patience=0.5, **policy).got == []
    assert not logged("answer", "send", "keys")
    return logged("noAnswer")[0]["reason"]


def send(match, text, **more):
    return {"match": match, "action": "send", "text": text, **more}


@pytest.mark.parametrize("question, answer", [
    ("0 upgraded, 1 newly installed, 0 to remove.\\nDo you want to continue? [Y/n] ", "y"),
    ("Sure? (yes/no) [yes]: ", "yes"), ("Is this OK? (yes) ", "yes"),
    ("Proceed ([y]/n)? ", "y"), ("Install? [Y/n]\\n", "y"), ("Press ENTER to continue...", ""),
])
def test_built_in_rules(question, answer):
    assert unattended(asks(question)).got == [answer]


@pytest.mark.parametrize("read", ["read -n 1", "read -e"])
def test_yes_in_raw_mode_leaves_no_stray_enter(read):
    script = f"bash -c '{read} -p \"Go on? [Y/n] \" a; echo; echo $a >>got'; " + asks("Name: ")
    assert unattended(script, rules=[send("Name", "x")]).got == ["y", "x"]


def test_single_keys_on_one_line():
    script = 'for q in One Two; do read -s -n 1 -p "$q? [Y/n] " a; echo $a >>got; done'
    assert unattended(f"bash -c '{script}'", patience=10).got == ["y", "y"]


def test_rules_log_and_info():
    done = unattended(asks("Project name: ", "Project name: ", "Licence: ", "a) one\\nb) two\\nPick: ", "Go? [Y/n] "),
                      "--decider", "echo SEND:MIT",
                      rules=[send("name:\\s*$", "demo", name="project", max=1), send("name: $", "second"),
                             {"name": "menu", "match": "b\\) two\nPick:$", "scope": "screen", "action": "keys",
                              "keys": ["b", "enter"]}])
    assert done.got == ["demo", "second", "MIT", "b", "y"]
    assert {entry["source"] for entry in logged("prompt", "answer")} == {"autopilot"}
    assert [(q["line"], q["class"], q["by"], q["text"]) for q in screen("--info")["questions"]] == [
        ("Project name:", "text", "rule:project", "demo"), ("Project name:", "text", "rule:p.json:1", "second"),
        ("Licence:", "text", "decider", "MIT"), ("Pick:", "text", "rule:menu", "b enter"),
        ("Go? [Y/n]", "yes-no", "rule:yes-no", "y")]
    assert "decider answered: MIT" in replay("--info")


@pytest.mark.skipif(not shutil.which("npm"), reason="Node.js is not installed")
def test_npm_init(monkeypatch):
    monkeypatch.setenv("npm_config_update_notifier", "false")
    unattended("npm init", "--decider", "echo ENTER", rules=[send("^package name:", "demo")])
    assert json.loads(Path("package.json").read_text())["name"] == "demo"


@pytest.mark.parametrize("question", [
    "Delete 3 files? [y/N] ", "a exists.\\nOverwrite (y/n)? ", "This cannot be undone.\\n\\nContinue? [y/N] ",
    "0 upgraded, 10 to remove.\\nContinue? [Y/n] ", "Press Enter to erase the disk", "Name of the table to drop: ",
    "Continue connecting (yes/no/[fingerprint])? ",
])
def test_danger_is_left_to_a_person(question):
    assert "dangerous" in left_alone(asks(question), "--decider", "touch asked", rules=[send(".", "y")])
    assert not Path("asked").exists()


def test_rule_with_allow_danger_answers_it_and_the_danger_passes():
    rules = [send("^Overwrite a", "n", allowDanger=True)]
    assert unattended(asks("Overwrite a? ", "Go on? [Y/n] "), rules=rules).got == ["n", "y"]


@pytest.mark.parametrize("question, rule", [
    ("This will reset the database.\\nApply preset? ", {"match": "Apply preset", "action": "yes"}),
    ("Overwrite a? ", send("^Overwrite a", "y")),
    ("Really delete it? [y/N] ", {"match": r"^(?!.*delete).*\[y/N\]", "action": "yes"}),
    ("Enter passphrase for key: ", send("^(?!.*password).*: $", "x")), ("Password: ", send("Password", "x")),
    ("Password: ", send("Password", "x", allowDanger=True)),
    ("Erasing the disk.\\nPassword: ", send("Password", "x", allowPassword=True))])
def test_the_words_of_a_rule_grant_nothing(question, rule):
    left_alone(asks(question), rules=[rule])


def test_a_credential_rule_needs_no_other_power(monkeypatch):
    monkeypatch.setenv("PW", "hunter2")
    assert unattended("stty -echo; " + asks("Erasing the disk.\\nPassword: "),
                      rules=[{"match": "Password", "action": "credential", "ref": "env:PW"}]).got == ["hunter2"]


@pytest.mark.parametrize("power", ["allowDanger", "allowPassword"])
def test_a_project_cannot_give_a_rule_power(power):
    Path(".ttyreel.json").write_text(json.dumps({"rules": [send("x", "y", **{power: True})]}))
    assert power in run("ctl", "config", "check", status=2).err


def test_danger_counts_up_to_a_screen_above():
    assert "dangerous" in left_alone("echo Would remove:; seq 25; " + asks("Proceed (Y/n)? "))
    assert unattended("echo Would remove:; seq 40; " + asks("Proceed (Y/n)? ")).got == ["y"]


@pytest.mark.parametrize("read, got", [("read -n 1", "n"), ("read -e", "no"), ("read", "no")])
def test_the_rest_of_an_answer_never_meets_the_next_question(read, got):
    script = f"bash -c '{read} -p \"Keep it? [y/N] \" a; echo; echo $a >>got'; " + asks("Name: ")
    assert unattended(script, rules=[send("Keep", "no"), send("Name", "x")]).got == [got, "x"]


def test_danger_can_go_to_the_decider():
    assert unattended(asks("Delete? [y/N] "), "--decider", "cat >input; echo SEND:n", onDanger="decider").got == ["n"]
    assert "WARNING" in Path("input").read_text()


@pytest.mark.parametrize("script", ["stty -echo; " + asks("Password: "), "stty -echo; " + asks("Go on: "),
                                    "stty raw -echo; " + asks("Enter your API token: "),
                                    "stty raw -echo; " + asks("? Password "), asks("password> "),
                                    "stty -echo; " + asks("Passphrase (press Enter for none): ")])
@pytest.mark.parametrize("rule", [send(".", "x"), {"match": "(?i)password|token|:", "action": "decider"},
                                  {"name": "password", "disabled": True}])
def test_password_is_not_answered_by_a_general_rule(script, rule):
    left_alone(script, "--decider", "touch asked; echo ENTER", rules=[rule], onDanger="decider")
    assert not Path("asked").exists()


def test_password_from_a_rule_with_allow_password_is_not_logged():
    rules = [send("Password", "hunter2", allowPassword=True)]
    assert unattended("stty -echo; " + asks("Password: ") + "; echo $a", rules=rules).got == ["hunter2"]
    assert "hunter2" not in stored("jsonl") + stored("cast")


def test_giving_up():
    done = unattended("trap 'touch interrupted' INT; while :; do printf 'Name: '; read a; done", status=130,
                      patience=0.3)
    assert Path("interrupted").exists() and "Name:" in done.err
    assert [(e["type"], e["reason"]) for e in logged("cancel", "kill")] == [("cancel", "unanswered"),
                                                                            ("kill", "unanswered")]
    assert "autopilot gave up" in replay("--info") and "not answered" in replay("--info")


def test_fourth_time_running():
    assert unattended(f"while :; do {asks('Again? [Y/n] ')}; done", status=130).got == ["y"] * 3
    assert logged("cancel")[0]["reason"] == "repeated"


def test_work_and_idle_prompts_are_not_questions():
    unattended("printf 'Continue? [y/N] '; sleep 1", patience=0.1)
    for command in (BASH, ["--", sys.executable]):
        run("record", "--auto", "--prompt-timeout", 0.1, "--step", "wait --prompt", "--step", "sleep 0.5", *command)
        assert screen("--info")["questions"] == []


def test_waiting_on_for_a_person():
    Path("p.json").write_text('{"onUnanswered": {"afterSec": 0.1, "do": "wait"}}')
    session(asks("Name: "), "--policy", "p.json")
    eventually(lambda: logged("noAnswer"))
    ctl("sleep", 0.5)
    ctl("send", "s", "me")
    assert reply("wait", "s", "--exit")["exitCode"] == 0
    assert [(q["by"], q["text"]) for q in screen("s", "--info")["questions"]] == [("cli", "me")]


def test_switch():
    session(asks("One? [Y/n] ") + "; while [ ! -e go ]; do sleep 0.05; done; " + asks("Two? [Y/n] "))
    ctl("wait", "s", "--prompt")
    ctl("auto", "s", "on")
    eventually(Path("got").exists)
    assert reply("info", "s")["auto"]
    ctl("auto", "s", "off")
    Path("go").touch()
    ctl("wait", "s", "--exit", "--timeout", 0.7, status=1)
    assert Path("got").read_text() == "y\n"


def test_hands_off_a_line_that_a_person_has_begun():
    session("while [ ! -e go ]; do sleep 0.05; done; " + asks("Go on? [Y/n] "), "--auto")
    person = connect()
    ask(person, {"op": "attach"})
    person.write(b"n")
    person.flush()
    ctl("wait", "s", "--for", "n")
    Path("go").touch()
    eventually(lambda: logged("noAnswer", "answer"))
    person.write(b"o\r")
    person.flush()
    ctl("wait", "s", "--exit")
    assert Path("got").read_text() == "no\n" and screen("s", "--info")["questions"][0]["by"] == "person"


def test_hands_off_while_a_person_types():
    session("read a; " + asks("Go on? [Y/n] "))
    person = connect()
    ask(person, {"op": "attach"})
    person.write(b"\r")
    person.flush()
    ctl("wait", "s", "--for", "Go on")
    ctl("auto", "s", "on")
    ctl("wait", "s", "--exit")
    typed, answered = logged("stdin", "answer")
    assert answered["t"] - typed["t"] > 1.9


def test_pager_of_a_person_is_left_open():
    run("record", "-d", "--name", "s", "--auto", "--prompt-timeout", 0.1, *BASH)
    person = connect()
    ask(person, {"op": "attach"})
    person.write(b"seq 100 | less\r")
    person.flush()
    ctl("wait", "s", "--for", "^:")
    ctl("wait", "s", "--exit", "--timeout", 2.6, status=1)
    assert not logged("prompt", "cancel")
    ctl("keys", "s", "down")
    ctl("wait", "s", "--exit")


def test_decider_gets_the_masked_screen_as_text(monkeypatch):
    monkeypatch.setenv("PW", "hunter2")
    Path("shown").write_text(f"{TOKEN} $(touch ran) `touch ran`\n")
    unattended("cat shown; " + asks("Name: "), "--decider", "cat >input; env >env; echo 'SEND:$(touch ran)'",
               rules=[{"match": "Password", "action": "credential", "ref": "env:PW"}])
    shown = Path("input").read_text()
    assert "*" * 40 + " $(touch ran)" in shown and TOKEN[4:12] not in shown and shown.endswith("Name:\n")
    assert not Path("ran").exists() and "hunter2" not in Path("env").read_text()


@pytest.mark.parametrize("decider", [
    "echo ENTER; exit 3", "kill -9 $$", "no-such-program", "echo Sure thing", "true", "echo WAIT",
    "printf 'SEND:a\\nSEND:b\\n'", "printf 'SEND:a\\rb'", "printf 'SEND:\\033[A'", "printf 'SEND:\\302\\233A'",
    "printf 'SEND:\\377'", "printf 'SEND:a\\0b'", "yes", "sleep 600",
])
def test_bad_decider_is_no_answer(decider):
    Path("p.json").write_text(json.dumps({"deciders": {"default": {"command": decider, "timeoutSec": 1}}}))
    session(asks("Name: "), "--policy", "p.json")
    assert "decider" in eventually(lambda: logged("noAnswer"))[0]["reason"]
    assert ctl("read", "s") == "Name:\n" and not logged("answer")


def test_decider_that_hangs_is_ended_with_the_command():
    unattended(asks("Name: "), "--decider", "sleep 600 & echo $! >pid; wait", status=130, patience=1)
    eventually(lambda: not is_running(Path("pid").read_text().strip()))


def test_decider_can_cancel():
    unattended(asks("Name: "), "--decider", "echo CANCEL", status=130)
    assert logged("cancel")[0]["reason"] == "decider"


@pytest.mark.parametrize("change", ["\\nOther: ", "\\0337\\033[Hnews\\0338"])
def test_answer_is_dropped_if_the_screen_changed(change):
    Path("program").write_text(f"""import os, select
print("\\nName: ", end="", flush=True)
while not os.path.exists("thinking"): select.select([0], [], [], 0.05)
print("{change}", end="", flush=True)
open("changed", "w")
open("got", "w").write(input() + "\\n")""")
    decider = ("if [ -e thinking ]; then echo SEND:fresh; else touch thinking; "
               "until [ -e changed ]; do sleep 0.05; done; echo SEND:stale; fi")
    assert unattended(f"{sys.executable} program", "--decider", decider).got == ["fresh"]


def test_answer_is_dropped_if_the_program_stopped_asking():
    script = "bash -c \"until [ -e thinking ]; do read -t 0.2 -p ''; done\"; touch stopped; sleep 600"
    session("printf 'Name: '; " + script, "--decider",
            "touch thinking; until [ -e stopped ]; do sleep 0.05; done; sleep 0.2; echo SEND:late")
    assert eventually(lambda: logged("noAnswer", "answer"))[0]["type"] == "noAnswer"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_idle_autopilot_sleeps():
    run("record", "-d", "--name", "s", "--auto", *BASH)
    pid = ctl("run", "s", "echo $PPID").strip()

    def wakings():
        return Path(f"/proc/{pid}/status").read_text().split("\nvoluntary_ctxt_switches:")[1].split()[0]

    def sleeps():
        before = wakings()
        ctl("sleep", 1)
        return wakings() == before

    assert sleeps() or sleeps()
