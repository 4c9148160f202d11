"""The layers of configuration, and their faults."""

import json
from pathlib import Path

import pytest
from sessions import logged, reply
from tools import BG, TOKEN, cast, ctl, refusal, run, snap


def write(path, value):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(value if isinstance(value, str) else json.dumps(value))
    return path


def user(value):
    write("config/ttyreel/config.json", value)


def rule(name, text="x"):
    return {"name": name, "match": "Name", "action": "send", "text": text}


def test_layers():
    user({"rules": [rule("a", "user"), rule("b")], "dangerWords": ["one"], "onUnanswered": {"afterSec": 5}})
    write(".ttyreel.json", {"rules": [rule("c"), {"name": "yes-no", "disabled": True}], "dangerWords": ["two"]})
    write("p.json", {"rules": [rule("a", TOKEN)], "onUnanswered": {"do": "wait"}})
    merged = json.loads(ctl("config", "show", "--policy", "p.json"))
    assert [entry["name"] for entry in merged["rules"]] == "a c b shell repl password press-enter".split()
    assert (merged["rules"][0]["from"], merged["rules"][0]["text"]) == ("p.json", "*" * 40)
    assert (merged["dangerWords"], merged["onUnanswered"]) == (["one", "two"], {"afterSec": 5, "do": "wait"})
    assert reply("config", "show", "--no-config")["onUnanswered"] == {"afterSec": 30, "do": "cancel"}
    assert len(reply("config", "check")["files"]) == 2


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_file_as_people_save_it(ending):
    text = '\ufeff// mine\n{ /* "a\n */ "rules": [\n{"match": "//[,]/*\\"", "action": "enter",}, // why\n],\n}'
    Path("p.json").write_bytes(text.replace("\n", ending).encode())
    assert reply("config", "show", "--policy", "p.json")["rules"][0]["match"] == '//[,]/*"'
    Path("p.json").write_bytes(text.replace("enter", "jump").replace("\n", ending).encode())
    assert "p.json, line 4" in refusal("ctl", "config", "check", "--policy", "p.json")


@pytest.mark.parametrize("line, cause", [
    ('"rules": [} ', "invalid JSON"), ('"rules": [{"match": "\\s"}]', "invalid JSON"), ("/* open", "not closed"),
    ('"rule": []', '"rule"'), ('"rules": {}', "an array"), ('"rules": [5]', "an object"), ('"look": {}', "twice"),
    ('"rules": [{"match": "(", "action": "enter"}]', "regular expression"), ('"dangerWords": ["["]', "regular"),
    ('"rules": [{"action": "enter"}]', '"match"'), ('"rules": [{"match": "a", "action": "send"}]', '"text"'),
    ('"rules": [{"match": "a", "action": "send", "text": "a\\nb"}]', "one line"),
    ('"rules": [{"match": "a", "action": "keys", "keys": ["bogus"]}]', "bogus"),
    ('"rules": [{"match": "a", "action": "decider", "decider": "none"}]', "no decider"),
    ('"rules": [{"match": "a", "action": "enter", "max": 0.5}]', "whole number"),
    ('"onDanger": "yes"', "human|decider"), ('"onUnanswered": {"afterSec": -1}', "above 0"),
    ('"deciders": {"default": {}}', '"command"'), ('"rules": ' + "[" * 50 + "]" * 50, "nested"),
])
def test_fault_is_refused_before_the_command_starts(line, cause):
    write("p.json", '{"look": {"window": true},\n// a comment\n' + line + "}")
    message = refusal("record", "--policy", "p.json", "touch", "ran", status=125)
    assert "p.json, line 3: " in message and cause in message and not Path("ran").exists()


@pytest.mark.parametrize("value", [
    {"deciders": {"default": {"command": "touch ran"}}}, {"onDanger": "decider"},
    {"rules": [{"match": "a", "action": "credential", "ref": "env:HOME"}]},
    {"rules": [{"name": "password", "disabled": True}]}, {"rules": [rule("shell")]},
    {"look": {"no-redact-secrets": True}},
])
def test_project_cannot_take_liberties(value):
    write(".ttyreel.json", value)
    assert ".ttyreel.json, line 1" in refusal("record", "--auto", "true", status=125)
    run("record", "--auto", "--no-config", "true")
    run("record", "true")


@pytest.mark.parametrize("script, match", [
    ("printf 'Deploy? '; read a", "Deploy"), ("printf 'Delete? '; read a", "Delete"),
    ("stty -echo; printf 'Password: '; read a", "Password"), ("seq 100 | less", ":"), ("sh -i", "."),
])
def test_project_rule_does_not_outrank_safety(script, match):
    user({"rules": [{"match": "Deploy", "action": "forbid"}]})
    write(".ttyreel.json", {"rules": [{"match": match, "action": "send", "text": "q"}], "dangerWords": []})
    run("record", "--auto", "--step", "wait --prompt", "--step", "sleep 0.3", "--", "sh", "-c", script)
    assert not logged("answer")


def test_project_rule_answers_a_plain_question():
    write("app/.ttyreel.json", {"rules": [rule("a", "demo")]})
    assert "got demo" in run("record", "--auto", "--cwd", "app", "sh", "-c", "printf Name:; read a; echo got $a").out


def test_look_defaults():
    recording = cast("hi")
    light, plain = snap(recording, "--theme", "light", "--font-size", 20), snap(recording)
    user({"look": {"theme": "dracula", "font-size": 20, "window": True}})
    write(".ttyreel.json", {"look": {"theme": "light", "window": False}})
    assert snap(recording) == light and snap(recording, "--no-config") == plain
    assert snap(recording, "--theme", "dark").getpixel((100, 100)) == BG
    write(".ttyreel.json", '{"look": {\n"padding": -1}}')
    assert "line 2" in refusal("export", recording, "-o", "a.gif")
    write(".ttyreel.json", {"look": {"theme": "no-such"}})
    assert "no-such" in refusal("ctl", "config", "check")
    write(".ttyreel.json", {"look": {"theme": "auto:github-light,nord"}})
    assert ".ttyreel.json: ok" in run("ctl", "config", "check").out
    write(".ttyreel.json", {"look": {"theme": "auto:github-light,no-such"}})
    assert "named no-such" in refusal("ctl", "config", "check")
