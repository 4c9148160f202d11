"""Edits of a hand recording: --drop-command, --retype, --tidy, --replace, and the script of it."""

import json
import os
import random
import re
from pathlib import Path

import pytest
from browser import page_text
from real_shells import RC, STARTS, SUGGESTIONS, home, press  # noqa: F401 (fixture)
from recordings import PROMPT, osc, shell_cast
from tools import (REAL, TOKEN, cast, ctl, events_of, export, gif_frames, refusal, replay, replay_json, run, screen,
                   snap)


def edited(recording, *options):
    return export(recording, *options, to="out.cast")


def texts_of(recording):
    return [command["command"] for command in replay_json(recording, "--commands")]


def ever_shows(recording, text):
    return text in Path(recording).read_text() or run("replay", recording, "--grep", text, status=None).returncode == 0


def session(*commands):
    return shell_cast(*((line, output, status, 1) for line, output, status in commands), size=(60, 12))


def test_a_dropped_command_is_gone_and_the_rest_moves_up():
    session(("one", "1\n", 0), ("second", "gone\n", 1), ("three", "3\n", 0), ("fourth", "gone too\n", 2))
    assert replay(edited("in.cast", "--drop-command", 2)) == "$ one\n1\n$ three\n3\n$ fourth\ngone too\n$\n"
    assert replay(edited("in.cast", "--drop-command", "failed")) == "$ one\n1\n$ three\n3\n$\n"
    assert not re.search("second|fourth|gone", Path("out.cast").read_text())
    assert texts_of("out.cast") == ["one", "three"]


@pytest.mark.parametrize("ending", ["gif", "svg", "html"])
def test_each_format_is_made_of_the_edited_recording(ending):
    session(("one", "1\n", 0), ("second", "gone\n", 1), ("three", "/home/ann\n", 0))
    edits = ["--drop-command", 2, "--replace", "/home/ann", "~"]
    if ending == "gif":
        last = list(gif_frames(export("in.cast", *edits)))[-1][2]
        assert last.tobytes() == snap(edited("in.cast", *edits), "--antialias", 6).tobytes()
    else:
        run("export", "in.cast", *edits, "-o", f"out.{ending}")
        text = page_text("out.html") if ending == "html" else Path("out.svg").read_text()
        assert "three" in text and not re.search(r"[\"> ](\$ second|gone)[\"<]|/home/ann", text)


def test_positions_and_numbers_are_those_of_the_original():
    session(("one", "1\n", 0), ("two", "2\n", 0), ("three", "3\n", 0))
    assert replay(edited("in.cast", "--drop-command", 1, "--to", 12.5)).startswith("$ two\n2\n")
    assert "three" not in Path("out.cast").read_text()
    assert "3" in replay(edited("in.cast", "--drop-command", 1, "--command", 3))
    assert "dropped" in run("export", "in.cast", "--drop-command", 1, "--command", 1, "-o", "a.gif", status=2).err


def test_what_cannot_be_dropped_is_refused_by_name():
    assert "invalid --drop-command" in refusal("export", session(("a", "", 0)), "--drop-command", "x", "-o", "a.gif")
    assert "whole run" in refusal("export", cast("a", command="make"), "--drop-command", 1, "-o", "a.gif")
    assert "no shell's prompt" in refusal("export", "in.cast", "--retype", "-o", "a.gif")
    assert "is the input" in refusal("export", "in.cast", "--tidy", "-o", "in.cast")


def test_a_dropped_line_that_other_output_repeats_is_told():
    session(("login ann", "ok\n", 0), ("history", "1 login ann\n", 0))
    assert "other output shows it too" in run("export", "in.cast", "--drop-command", 1, "-o", "a.cast").err


@pytest.mark.parametrize("first, output, status, later, is_dropped", [
    ("sl", "bash: sl: command not found\n", 127, "ls", True),
    ("git stauts", "git: 'stauts' is not a git command.\n", 1, "git log", True),
    ("cat ntoes.txt", "cat: ntoes.txt: No such file or directory\n", 1, "cat notes.txt -n", True),
    ("ls --colr", "ls: unrecognized option '--colr'\n", 2, "ls --color", True),
    ("make test", "2 tests failed\n", 2, "make tests", False),
    ("cat gone.txt", "cat: gone.txt: No such file or directory\n", 1, "ls", False),
    ("jq .", "bash: jq: command not found\n", 127, "jq --version", False),
])
def test_tidy_drops_slips_but_not_failures(first, output, status, later, is_dropped):
    session((first, output, status), (later, "fine\n", 0))
    said = run("export", "in.cast", "--tidy", "-o", "out.cast").err
    assert texts_of("out.cast") == ([later] if is_dropped else [first, later])
    assert (f"dropped command 1 ({first})" in said) == is_dropped


def test_tidy_leaves_time_to_read_trims_and_opens_on_output():
    cast((5, PROMPT), (30, "a\r\n" + osc("133;C") + "x\r\n" + osc("133;D;0") + PROMPT),
         (60, "b\r\n" + osc("133;C") + "many words here\r\n" * 12 + osc("133;D;0") + PROMPT),
         (90, "c\r\n" + osc("133;C") + osc("133;D;0") + PROMPT), size=(100, 40))
    times = [event[0] for event in events_of(edited("in.cast", "--tidy"))]
    pauses = [round(b - a, 1) for a, b in zip(times, times[1:]) if b - a > 0.5]
    assert times[0] == 0 and pauses[-2] < 1 and 2 < pauses[-1] < 3.6
    frames = [frame for _, _, frame in gif_frames(export("in.cast", "--tidy"))]
    assert frames[0].tobytes() == frames[-1].tobytes() and frames[0].height < snap("in.cast").height / 2


PROMPTS = {
    "two lines": ("bash", r"PS1='\w\n$ '"),
    "right-hand, with suggestions": ("zsh", f"RPS1='right'; source {SUGGESTIONS}"),
    "transient": ("zsh", "precmd() { PS1=$'top\\n> ' }; zle-line-finish() { PS1='$ '; zle reset-prompt }\n"
                         "zle -N zle-line-finish"),
    "fish": ("fish", ""),
}


@pytest.mark.parametrize("marks", [[], ["--no-shell-marks"]], ids=["marked", "inferred"])
@pytest.mark.parametrize("prompt", PROMPTS)
def test_a_session_by_hand(prompt, marks):
    shell, rc = PROMPTS[prompt]
    long_line = "echo " + " ".join(["wraps"] * 12)
    Path("notes.txt").write_text("hello\n")
    Path(RC[shell]).write_text(f"{STARTS[shell]}\n{rc}\n")
    run("record", "-d", "--name", "s", "--size", "60x24", *marks, "--", shell)
    ctl("wait", "s", "--for", r"[$>]( +right)? *$")
    press("caat notes.txt", ["enter"], ["up"], ["ctrl-u"], "cat nitz", ["backspace"] * 3, "ot", ["tab"], ["enter"],
          "less -+F notes.txt", ["enter"])
    ctl("wait", "s", "--for", "END")
    press("q", long_line, ["enter"], "exit")
    ctl("keys", "s", "enter")
    ctl("wait", "s", "--exit")
    said = run("export", "s", "--tidy", "-o", "out.cast").err
    assert "warning" not in said and "(caat notes.txt)" in said and "(exit)" in said
    assert [text.strip() for text in texts_of("out.cast")] == ["cat notes.txt", "less -+F notes.txt", long_line]
    assert not any(ever_shows("out.cast", text) for text in ("caat", "nitz", "exit"))
    assert ever_shows("out.cast", "END") and "\nhello\n" in replay("out.cast")
    keys = [event for event in events_of("out.cast") if re.sub(r"\x1b\[[\d;]*m", "", event[2]) in set("wraps")]
    gaps = [round(b[0] - a[0], 3) for a, b in zip(keys[-5:], keys[-4:])]
    assert len(set(gaps)) == 1


def test_replace_follows_typing_colours_and_wrapping():
    cast(PROMPT, *"cd /home/ann/x", "\r\n", "\x1b[31m/home\x1b[32m/ann\x1b[m ok\r\n", "." * 35 + "/home/ann/y\r\n",
         osc("2;in /home/ann") + "\x1b]8;;file:///home/ann/z\alink\x1b]8;;\a", (30, "m", "at /home/ann"),
         title="/home/ann")
    edited("in.cast", "--replace", "/home/ann", "~")
    assert replay("out.cast") == "$ cd ~/x\n~ ok\n" + "." * 35 + "~/y\nlink\n"
    assert screen("out.cast")["title"] == "in ~" and not ever_shows("out.cast", "/ho")
    assert "ann" not in Path("out.cast").read_text()


def test_replace_keeps_columns_on_a_full_screen_and_changes_marks():
    cast(osc("7;file://h/home/ann/src") + PROMPT + "top -u ann\r\n" + osc("133;C"),
         "\x1b[?1049h\x1b[Hann   12\r\nroot  34")
    edited("in.cast", "--replace", "/home/ann", "~", "--replace", "ann", "a")
    assert replay("out.cast") == "a     12\nroot  34\n"
    assert [(c["command"], c["cwd"]) for c in replay_json("out.cast", "--commands")] == [("top -u a", "~/src")]


def test_replace_tells_of_a_bad_or_unused_pattern_and_still_masks():
    cast(f"{TOKEN} x", size=(60, 3))
    assert "(" in refusal("export", "in.cast", "--replace", "(", "x", "-o", "a.cast")
    assert "nowhere" in run("export", "in.cast", "--replace", "nowhere", "x", "-o", "a.cast").err
    assert TOKEN[8:16] not in Path("a.cast").read_text()


@pytest.mark.parametrize("path", REAL[::3], ids=lambda path: path.stem)
def test_replace_changes_nothing_else_in_real_programs(path):
    run("export", path, "--replace", "nowhere at all", "x", "-o", "out.cast")
    for moment in (screen(path)["time"] / 2, "end"):
        view = ["--at", moment, "--format", "ansi"]
        assert replay("out.cast", *view) == replay(path, *view)


def random_session(rng):
    """Writes one, and gives each command's word, which its line, output, title and log entry have, and its lines."""
    events, entries, commands, now = [], [], [], 0.0
    prompt = rng.choice([PROMPT, osc("133;A") + "top\r\n$ " + osc("133;B")])

    def show(text, pieces=3):
        nonlocal now
        cuts = sorted(rng.sample(range(len(text) + 1), min(pieces, len(text))))
        for start, end in zip([0, *cuts], [*cuts, len(text)]):
            now = round(now + rng.choice([0.01, 0.2, 1.5]), 2)
            events.append((now, text[start:end]))

    for number in range(rng.randint(3, 7)):
        word = f"cmd{number}" + "".join(rng.choices("klmnp", k=5))
        line = f"{word} {'x' * rng.choice([1, 40])} Hostname7"
        lines = [f"{word} {'y' * rng.randint(0, 50)} Hostname7 {i}" for i in range(rng.choice([0, 1, 3, 12]))]
        show(prompt)
        show(line[:3] + "zz\b \b\b \b" + line[3:], 30)
        entries.append({"t": now, "type": "send", "text": line})
        show("\r\n" + osc("133;C") + osc(f"2;{word} on Hostname7"))
        if rng.random() < 0.3:
            show(f"\x1b[?1049h\x1b[H{word}\x1b[3;3HHostname7")
            show("\x1b[?1049l")
        for text in lines:
            show(text.replace("name", rng.choice(["name", "\x1b[35mname\x1b[m"])) + "\r\n")
        show(osc("133;D;0") + osc("2;shell"))
        commands.append((word, ["top"] * ("top" in prompt) + [f"$ {line}", *lines]))
    show(prompt)
    cast(*(event for event in events if event[1]), size=(rng.choice([30, 80]), 8))
    Path("in.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    return commands, ["top"] * ("top" in prompt) + ["$"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 12))))
def test_what_is_edited_out_is_nowhere_and_all_else_stays(seed):
    rng = random.Random(seed)
    commands, ending = random_session(rng)
    dropped = rng.sample(range(len(commands)), rng.randint(0, 2))
    replaces = not dropped or rng.random() < 0.5
    options = [word for index in dropped for word in ("--drop-command", index + 1)]
    options += ["--replace", r"Hostname\d", "box"] * replaces + ["--retype"] * rng.randint(0, 1)
    run("export", "in.cast", *options, "-o", "out.cast", "-o", "out.html")
    kept = [line for index, (_, lines) in enumerate(commands) if index not in dropped for line in lines]
    want = "\n".join(kept + ending) + "\n"
    assert replay("out.cast", "--transcript") == (want.replace("Hostname7", "box") if replaces else want)
    page = page_text("out.html")
    for gone in [commands[index][0] for index in dropped] + ["Hostn"] * replaces:
        assert not ever_shows("out.cast", gone) and gone not in page
    assert all(word in page for index, (word, _) in enumerate(commands) if index not in dropped)


def test_the_script_does_the_same_commands_again():
    session(("sl", "bash: sl: command not found\n", 127), ("echo 'a \"b\"' $HOME >made", "", 0),
            (f"login {TOKEN}", "", 0), ("touch -- -dash", "", 0))
    said = run("export", "in.cast", "--tidy", "-o", "again.reel").err
    assert "masked secret" in said and TOKEN[8:16] not in Path("again.reel").read_text()
    run("demo", "again.reel")
    assert Path("made").read_text().startswith('a "b" /') and Path("-dash").exists() and Path("again.gif").exists()
    assert "gives no script" in refusal("export", cast("a"), "-o", "none.reel")


def test_a_mostly_empty_clip_suggests_an_edit():
    assert "--trim" in run("export", cast("$ a", "b", size=(120, 40)), "-o", "a.gif").err
    assert "hint" not in run("export", "in.cast", "--trim", "-o", "a.gif").err
    assert "hint" not in run("export", cast(("x" * 110 + "\r\n") * 40, "b", size=(120, 40)), "-o", "a.gif").err
